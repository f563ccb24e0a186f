#include "reports/findings/worsening.h"

#include <strings.h>

lb_turn_for_worse lb_turn_of(const char *kind) {
    static const char *const kinds[] = {
        [LB_NOW_NAN] = "nan",       [LB_NOW_NUMBER] = "number",      [LB_NOW_INFINITE] = "inf",
        [LB_NOW_FINITE] = "finite", [LB_NOW_ZERO] = "zero",          [LB_NOW_WRONG_SIGN] = "sign",
        [LB_NOW_LARGER] = "error",  [LB_NOW_ZERO_SIGN] = "zero_sign"};
    lb_turn_for_worse how = 0;
    while (how < LB_COUNT(kinds) && (!kinds[how] || strcasecmp(kinds[how], kind) != 0))
        how++;
    return how;
}

void lb_add_place(lb_worsening *it, lb_worse_place place) {
    lb_worse_place *grown = lb_arena_grow(&it->arena, it->place, it->place_count, sizeof place);
    if (!(it->is_out_of_memory |= !grown))
        (it->place = grown)[it->place_count++] = place;
}
