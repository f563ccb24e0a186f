#include "engine/inputs/turns.h"

#include "engine/inputs/block_families.h"
#include "engine/inputs/families.h"

const lb_families *lb_families_of(const lb_op *op) {
    return lb_quantizes(op->scheme)          ? &lb_quantizer_families
           : op->scheme == LB_DEQUANTIZER    ? &lb_dequantizer_families
           : op->scheme == LB_SCALED_PRODUCT ? &lb_scaled_product_families
           : lb_op_has_families(op)          ? &lb_row_families
                                             : NULL;
}

lb_turn lb_find_turn(const lb_calls *calls, lb_measure_of_calls measure, uint64_t at) {
    lb_turn turn = {0};
    at = at < calls->total[measure] ? at : calls->total[measure] - 1;
    for (const lb_call_group *it = calls->group;; it++) {
        uint64_t count = (uint64_t)__builtin_popcount(it->families),
                 before = (at - turn.start[measure]) / it->each[measure];
        for (int i = 0; i < LB_MEASURES; i++)
            turn.start[i] += (before < count ? before : count) * it->each[i];
        if (before >= count)
            continue;
        unsigned left = it->families;
        for (turn.stands_out = before == (uint64_t)(it - calls->group) % count; before; before--)
            left &= left - 1;
        turn.group = (size_t)(it - calls->group);
        turn.family = __builtin_ctz(left);
        turn.name = calls->families->names[turn.family];
        turn.sizes = it->sizes;
        return turn;
    }
}

lb_turn_text lb_describe_turn(const lb_turn *turn) {
    lb_turn_text out = {""};
    lb_append(out.text, sizeof out.text, "the family %s with %s", turn->name, turn->sizes);
    return out;
}
