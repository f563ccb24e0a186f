#include "reports/findings/gravest.h"

#include <float.h>

#include "reports/files/columns.h"

/* The nearest value of the type that is not beyond x. `way` is 1 to go up, and -1 to go down. */
static double value_from(const lb_type_info *type, double x, int way) {
    if (!type || type->kind != LB_FLOAT)
        return !type ? x : way > 0 ? ceil(x) : floor(x);
    uint64_t bits = lb_nearest_float(type, x);
    double near = (double)lb_to_real(type, bits);
    near = (near - x) * way < 0 ? (double)lb_to_real(type, lb_step_from(type, bits, way)) : near;
    return isnan(near) ? x : near;
}

/* Rounded the given way, so that no input is left out. */
static lb_numeral format_end(double x, int digits, int way) {
    if (isinf(x))
        return lb_print_numeral("%s∞", x < 0 ? "-" : "+");
    lb_numeral text = lb_print_numeral("%.*g", digits, x + 0.0);
    if ((strtod(text.text, NULL) - x) * way >= 0)
        return text;
    return lb_print_numeral("%.*Lg", digits,
                            x + way * 0.5L * powl(10, floorl(log10l(fabsl(x))) + 1 - digits));
}

static void describe_ends(const lb_type_info *type, lb_ends ends, bool is_named, char *text,
                          size_t size) {
    lb_ends in = {value_from(type, ends.low, 1), value_from(type, ends.high, -1)};
    if (in.low == in.high && isfinite(in.low)) {
        lb_append(text, size, "%s %.*g", is_named ? "=" : "at", type && type->size <= 4 ? 9 : 17,
                  in.low);
        return;
    }
    in = in.low <= in.high ? in : ends;
    double narrowness = fmax(fabs(in.low), fabs(in.high)) / (in.high - in.low);
    int digits = (int)fmin(DBL_DECIMAL_DIG, fmax(6, 4 + log10(narrowness)));
    lb_append(text, size, "from %s to %s", format_end(in.low, digits, -1).text,
              format_end(in.high, digits, 1).text);
}

static void describe_place(const lb_worsening *it, const lb_worse_place *place, char *text,
                           size_t size) {
    static const char *const words[] = {[LB_NOW_NAN] = "NaN",
                                        [LB_NOW_NUMBER] = "a number for NaN",
                                        [LB_NOW_INFINITE] = "infinite",
                                        [LB_NOW_FINITE] = "finite for an infinity",
                                        [LB_NOW_SPECIAL] = "special",
                                        [LB_NOW_ZERO] = "zero",
                                        [LB_NOW_WRONG_SIGN] = "of the wrong sign",
                                        [LB_NOW_LARGER] = "misrounded",
                                        [LB_NOW_ZERO_SIGN] = "a zero of the wrong sign",
                                        [LB_NOW_FAILING] = "failing",
                                        [LB_NOW_ALLOWED] = "allowed"};
    const char *name = isnan(place->x.low)                        ? "for NaN inputs"
                       : lb_row_is_over_tensors(it->new, it->now) ? "for a right result "
                       : it->has_y || it->has_others              ? "for x "
                                                                  : "";
    lb_append(text, size, "%s", name);
    if (!isnan(place->x.low))
        describe_ends(it->type[0], place->x, *name, text, size);
    if (it->has_y) {
        lb_append(text, size, " and y ");
        describe_ends(it->type[1], place->y, true, text, size);
    }
    lb_append(text, size, " (");
    if (place->before >= 0)
        lb_append(text, size, "at most %s ULP before, ",
                  lb_format_ulps(lb_ulps_near(place->before)).text);
    if (place->how == LB_NOW_LARGER && place->now >= 0)
        lb_append(text, size, "%s%s%s now)", place->is_reached ? "" : "up to ",
                  lb_format_ulps(lb_ulps_near(place->now)).text, place->before >= 0 ? "" : " ULP");
    else
        lb_append(text, size, "%s now)", words[place->how]);
}

const char *lb_describe_places(const lb_worsening *it, lb_arena *arena) {
    const char *all = "";
    for (size_t i = 0; all && i < it->place_count; i++) {
        char text[300] = "";
        describe_place(it, &it->place[i], text, sizeof text);
        all = lb_arena_print(arena, "%s%s%s", all, i ? "; " : "", text);
    }
    return all;
}

/* Of two results in a place: one that is known to be worse, and then the larger error. A special
 * shows a place that is not of mere errors, and comes first where there is no place. */
static bool is_graver(const lb_new_result *a, const lb_new_result *b) {
    return !b || ((a->error < 0) != (b->error < 0) ? a->error < 0
                  : a->is_worse != b->is_worse     ? a->is_worse
                                                   : a->error > b->error);
}

static const lb_new_result *gravest_in(const lb_worsening *it, const lb_worse_place *place) {
    const lb_new_result *best = NULL;
    for (const lb_new_result *at = it->result; at < it->result + it->result_count; at++) {
        bool is_special = at->error < 0;
        bool fits = !place                         ? at->part == LB_WORST
                    : place->how == LB_NOW_LARGER  ? !is_special
                    : place->how == LB_NOW_ALLOWED ? false
                    : place->how == LB_NOW_FAILING ? at->part == LB_WORST
                    : place->how == LB_NOW_INFINITE || place->how > LB_NOW_SPECIAL
                        ? is_special || at->is_worse
                        : is_special;
        if (fits && (!place || lb_place_has(it, place, at)) && is_graver(at, best))
            best = at;
    }
    return best;
}

/* The length of the command without its last words, if they are these. */
static int without(const char *command, int length, const char *flag, const char *value) {
    char words[400] = "";
    lb_append(words, sizeof words, "%s %s", flag, value);
    int rest = length - (int)strlen(words);
    return *value && rest > 0 && strncmp(command + rest, words, strlen(words)) == 0 ? rest : length;
}

/* A listed command ends with the result's position, its input, or both. This gives it others. Null
 * stands for a position that is not known. */
static const char *replay_at(const lb_worsening *it, const char *position, const char *input,
                             lb_arena *arena) {
    const lb_table *worst = &it->new->part[LB_WORST];
    for (size_t i = it->now->part[LB_WORST].first; i < it->now->part[LB_WORST].end; i++) {
        const char *command = lb_table_cell(worst, i, "replay");
        int whole = (int)strlen(command),
            placed = without(command, whole, "", lb_table_cell(worst, i, "input")),
            bare = without(command, placed, " --position", lb_table_cell(worst, i, "position"));
        if (!*lb_table_cell(worst, i, "call") && bare < whole && (bare == placed || *position))
            return lb_arena_print(arena, "%.*s%s%s%s%s", bare, command,
                                  bare < placed ? " --position " : "",
                                  bare < placed ? position : "", placed < whole ? " " : "",
                                  placed < whole ? input : "");
    }
    return "";
}

static const char *replay_in(const lb_worsening *it, const lb_worse_place *place, lb_arena *arena) {
    const lb_new_result *result = gravest_in(it, place);
    const lb_table *table = &it->new->part[result ? result->part : LB_RANGES];
    if (result)
        return result->part == LB_WORST
                   ? lb_table_cell(table, result->line, "replay")
                   : replay_at(it, lb_table_cell(table, result->line, "worst_position"),
                               lb_table_cell(table, result->line, "worst_input"), arena);
    for (size_t i = it->now->part[LB_RANGES].first; place && i < it->now->part[LB_RANGES].end;
         i++) {
        if (lb_cell_number(table, i, "lo_value") == place->x.low)
            return replay_at(it, "", lb_table_cell(table, i, "lo"), arena);
        if (lb_cell_number(table, i, "hi_value") == place->x.high)
            return replay_at(it, "", lb_table_cell(table, i, "hi"), arena);
    }
    return place ? "" : lb_failing_replay(it->new, it->now);
}

/* A call that is newly at fault comes before any value. Result files are the same for any --isa, so
 * their commands lack it. */
const char *lb_gravest_replay(const lb_worsening *it, lb_arena *arena) {
    static const char start[] = "lastbit explain";
    const lb_table *worst = &it->new->part[LB_WORST];
    const lb_new_result *first = it->result_count ? it->result : NULL;
    const char *command =
        first && first->part == LB_WORST && *lb_table_cell(worst, first->line, "call")
            ? lb_table_cell(worst, first->line, "replay")
            : replay_in(it, it->place_count ? it->place : NULL, arena);
    const char *isa = lb_report_fact(it->new, "isa");
    bool was_chosen = strstr(lb_report_fact(it->new, "rerun"), " --isa") && *isa &&
                      !isa[strspn(isa, "abcdefghijklmnopqrstuvwxyz0123456789")];
    return !command || !was_chosen || strncmp(command, start, strlen(start)) != 0
               ? command
               : lb_arena_print(arena, "%s --isa %s%s", start, isa, command + strlen(start));
}
