#include "reports/findings/locate.h"

#include <strings.h>

#include "engine/tally/slices.h"
#include "reports/findings/locate_pairs.h"

static void mark(lb_worsening *it, lb_turn_for_worse how, lb_ends x) {
    lb_add_place(it, (lb_worse_place){how, .x = x});
}

static void read_types(lb_worsening *it) {
    const lb_op *op;
    lb_params params;
    if (lb_row_is_over_tensors(it->new, it->now) ||
        !lb_report_params(it->new, it->now, &op, &params))
        return;
    it->has_others = strchr(lb_report_cell(it->new, it->now, "worst_input"), ' ');
    for (int i = 0; i <= it->has_others; i++) {
        lb_type type = params.in[i < params.inputs ? i : 0];
        it->type[i] = lb_part_count(type) == 1 ? &lb_types[type] : NULL;
    }
}

/* `bits` are those of all its inputs. */
static void add_result(lb_worsening *it, lb_new_result result, const char *bits) {
    char *end;
    double *values[] = {&result.x, &result.y};
    result.y = NAN;
    for (size_t i = 0; i < LB_COUNT(values) && it->type[i] && *bits; i++, bits = end)
        *values[i] =
            (double)lb_to_real(it->type[i], strtoull(bits, &end, 16) & it->type[i]->all_ones);
    long double before = lb_error_bound(&it->old_profile, (lb_ends){result.x, result.x});
    result.is_worse = before >= 0 && result.error > before;
    lb_new_result *grown = lb_arena_grow(&it->arena, it->result, it->result_count, sizeof result);
    if (!(it->is_out_of_memory |= !grown))
        (it->result = grown)[it->result_count++] = result;
}

static bool was_listed(const lb_worsening *it, size_t line) {
    const lb_table *old = &it->old->part[LB_WORST], *new = &it->new->part[LB_WORST];
    for (size_t k = it->before->part[LB_WORST].first; k < it->before->part[LB_WORST].end; k++)
        if (strcasecmp(lb_table_cell(old, k, "input"), lb_table_cell(new, line, "input")) == 0 &&
            strcasecmp(lb_table_cell(old, k, "got"), lb_table_cell(new, line, "got")) == 0)
            return true;
    return false;
}

static void gather_results(lb_worsening *it) {
    const lb_table *worst = &it->new->part[LB_WORST];
    const char *value = lb_row_is_over_tensors(it->new, it->now) ? "want_value" : "input_value";
    for (size_t i = it->now->part[LB_WORST].first; i < it->now->part[LB_WORST].end; i++) {
        const char *ulp = lb_table_cell(worst, i, "ulp");
        if ((strcmp(lb_table_cell(worst, i, "kind"), "right") != 0 ||
             strcasecmp(lb_table_cell(worst, i, "fails"), "true") == 0) &&
            !was_listed(it, i))
            add_result(it,
                       (lb_new_result){LB_WORST, i, lb_cell_number(worst, i, value),
                                       .error = *ulp ? strtold(ulp, NULL) : -1},
                       lb_table_cell(worst, i, "input"));
    }
    const lb_profile *new = &it->new_profile;
    for (const lb_profile_line *at = new->line; at < new->line + new->count; at++)
        if (!new->is_summary && at->misrounded > 0)
            add_result(it,
                       (lb_new_result){LB_PROFILE, at->line, at->worst_value, .error = at->max_ulp},
                       lb_table_cell(&it->new->part[LB_PROFILE], at->line, "worst_input"));
}

/* A slice got worse if its error is in a higher bin. Where a stretch's maximum rose within a bin,
 * any slice in that bin may have. */
static void mark_slices(lb_worsening *it, const lb_profile *old, const lb_profile_line *line) {
    long double most = lb_error_bound(old, line->x);
    int top = 0;
    for (int k = 0; k < line->slices; k++)
        top = line->grade[k] > top ? line->grade[k] : top;
    for (int k = 0; k < line->slices && line->misrounded > 0; k++) {
        int grade = line->grade[k];
        long double before = grade ? lb_error_bound(old, lb_slice_ends(line, k)) : -1;
        if ((before >= 0 && lb_bin_edges[LB_RIGHT_STEP + grade - 1] >= before) ||
            (most >= 0 && line->max_ulp > most && grade == top))
            mark(it, LB_NOW_LARGER, lb_slice_ends(line, k));
    }
}

static void mark_misrounded(lb_worsening *it, const lb_profile_line *line) {
    for (int k = 0; k < line->slices && line->misrounded > 0; k++)
        if (line->grade[k] || line->slices == 1)
            mark(it, LB_NOW_LARGER, lb_slice_ends(line, k));
}

/* The lines of the two reports that cover the same inputs. Either may have none. */
static void compare_lines(lb_worsening *it, const lb_profile *old, const lb_profile *new,
                          lb_ends x) {
    double had = 0, misrounded = 0, lost = 0;
    size_t marks = it->place_count;
    for (const lb_profile_line *at = old->line; at < old->line + old->count; at++)
        had += at->misrounded, lost += at->inputs;
    for (const lb_profile_line *at = new->line; at < new->line + new->count; at++) {
        misrounded += at->misrounded, lost -= at->inputs;
        if (old->count && had == 0 && at->misrounded == 1 &&
            at->max_ulp > lb_error_bound(old, at->x))
            mark(it, LB_NOW_LARGER, (lb_ends){at->worst_value, at->worst_value});
        else
            mark_slices(it, old, at);
    }
    /* What was special, and is now measured, is better. */
    bool was_special = lost < 0 && lb_report_figure(it->old, it->before, "special") >
                                       lb_report_figure(it->new, it->now, "special");
    bool only_count = misrounded > had && !was_special && marks == it->place_count;
    for (size_t i = 0; only_count && i < new->count; i++)
        mark_misrounded(it, &new->line[i]);
    if (lost <= 0 || it->old_profile.is_summary)
        return;
    if (lb_figure_rose(it, "allowed"))
        mark(it, LB_NOW_ALLOWED, x);
    else if (lb_figure_rose(it, "special") && !lb_has_part(it->now, LB_RANGES) && !it->has_y)
        mark(it, LB_NOW_SPECIAL, x);
}

/* A report may have one line where the other has several. */
static void locate_errors(lb_worsening *it) {
    const lb_profile all[] = {it->old_profile, it->new_profile};
    lb_profile part[] = {{.line = all[0].line}, {.line = all[1].line}};
    for (lb_ends x;; compare_lines(it, &part[0], &part[1], x)) {
        x.low = INFINITY;
        for (int k = 0; k < 2; k++) {
            part[k] = (lb_profile){.line = part[k].line + part[k].count};
            if (part[k].line < all[k].line + all[k].count)
                x.low = fmin(x.low, part[k].line->x.low);
        }
        x.high = x.low;
        for (int k = 0, idle = 0; idle < 2; k = !k) {
            const lb_profile_line *next = part[k].line + part[k].count;
            bool joins = next < all[k].line + all[k].count && next->x.low <= x.high;
            x.high = joins ? fmax(x.high, next->x.high) : x.high;
            part[k].count += joins;
            idle = joins ? 0 : idle + 1;
        }
        if (!part[0].count && !part[1].count)
            return;
    }
}

static lb_ends range_ends(const lb_table *table, size_t line) {
    return (lb_ends){lb_cell_number(table, line, "lo_value"),
                     lb_cell_number(table, line, "hi_value")};
}

static bool is_whole(const lb_table *table, size_t line) {
    return lb_cell_number(table, line, "failed") == lb_cell_number(table, line, "inputs");
}

/* Some reports have no kind of their own for a zero of the wrong sign. */
static bool is_as_bad(const char *old_kind, const char *kind) {
    return strcasecmp(old_kind, kind) == 0 ||
           (strcasecmp(old_kind, "sign") == 0 && strcasecmp(kind, "zero_sign") == 0);
}

/* A range is news if it has more failures than the baseline's of its kind there, or reaches
 * further. The inputs that all failed so before are then taken out. */
static void mark_range(lb_worsening *it, size_t line) {
    const lb_table *old = &it->old->part[LB_RANGES], *new = &it->new->part[LB_RANGES];
    const lb_lines before = it->before->part[LB_RANGES];
    const char *kind = lb_table_cell(new, line, "kind");
    lb_ends x = range_ends(new, line), rest = x, reach = {INFINITY, -INFINITY};
    double failed = 0;
    size_t marks = it->place_count;
    for (size_t k = before.first; k < before.end; k++) {
        lb_ends had = range_ends(old, k);
        if (!is_as_bad(lb_table_cell(old, k, "kind"), kind) ||
            !(isnan(x.low) ? isnan(had.low) : lb_ends_meet(x, had)))
            continue;
        failed += lb_cell_number(old, k, "failed");
        reach = (lb_ends){fmin(reach.low, had.low), fmax(reach.high, had.high)};
        if (!is_whole(old, k) || isnan(x.low))
            continue;
        if (rest.low < had.low)
            mark(it, lb_turn_of(kind), (lb_ends){rest.low, nextafter(had.low, -INFINITY)});
        rest.low = fmax(rest.low, nextafter(had.high, INFINITY));
        rest.high = had.high == INFINITY ? -INFINITY : rest.high;
    }
    if (!(rest.low > rest.high))
        mark(it, lb_turn_of(kind), rest);
    if (failed >= lb_cell_number(new, line, "failed") &&
        !(x.low < reach.low || x.high > reach.high))
        it->place_count = marks;
}

/* A range whose inputs all fail has truer ends than the slices that it takes. */
static void drop_slices(lb_worsening *it, size_t *slices, lb_ends x) {
    size_t kept = 0, count = *slices;
    for (size_t i = 0; i < it->place_count; i++) {
        bool drops =
            i < count && it->place[i].how == LB_NOW_LARGER && lb_ends_meet(it->place[i].x, x);
        *slices -= drops;
        it->place[kept] = it->place[i];
        kept += !drops;
    }
    it->place_count = kept;
}

/* Failing ranges of mere errors are used where they say more than the slices. A baseline that
 * failed may lack its ranges, and then only more specials are sure to be news. */
static void locate_failures(lb_worsening *it) {
    const lb_table *new = &it->new->part[LB_RANGES];
    size_t slices = it->place_count;
    bool is_sharp = true; /* or else a slice may hold the end of some scattered failures too */
    for (size_t i = it->now->part[LB_RANGES].first; i < it->now->part[LB_RANGES].end; i++)
        is_sharp &= is_whole(new, i) || lb_turn_of(lb_table_cell(new, i, "kind")) != LB_NOW_LARGER;
    bool had_slices = slices, is_known = lb_has_part(it->before, LB_RANGES) ||
                                         it->before->verdict == LB_PASS ||
                                         it->before->verdict == LB_FIXED;
    for (size_t i = it->now->part[LB_RANGES].first; i < it->now->part[LB_RANGES].end; i++) {
        lb_turn_for_worse how = lb_turn_of(lb_table_cell(new, i, "kind"));
        size_t marks = it->place_count;
        if (how == LB_NOW_LARGER ? !is_known || (had_slices && !is_whole(new, i))
                                 : !is_known && !lb_figure_rose(it, "special"))
            continue;
        mark_range(it, i);
        bool is_measured = how == LB_NOW_INFINITE || (how >= LB_NOW_ZERO && how <= LB_NOW_LARGER);
        for (size_t left = it->place_count - marks;
             left && is_measured && is_sharp && is_whole(new, i); left--)
            drop_slices(it, &slices, it->place[it->place_count - left].x);
    }
}

/* The slices between two inputs, or the inputs if there are fewer of those. */
static double slices_between(const lb_profile *profile, double low, double high) {
    double count = 0;
    for (const lb_profile_line *it = profile->line;
         it < profile->line + profile->count && it->x.low < high; it++) {
        if (it->x.high <= low)
            continue;
        double share = (fmin(high, it->x.high) - fmax(low, it->x.low)) / (it->x.high - it->x.low);
        count +=
            fmin(it->inputs, it->slices > 1 ? it->slices : LB_SLICES) * (isnan(share) ? 1 : share);
    }
    return count;
}

static int by_kind_and_input(const void *a, const void *b) {
    const lb_worse_place *x = a, *y = b;
    double p = isnan(x->x.low) ? INFINITY : x->x.low, q = isnan(y->x.low) ? INFINITY : y->x.low;
    return x->how != y->how ? (int)x->how - (int)y->how
           : p != q         ? (p > q) - (p < q)
                            : !!isnan(x->x.low) - !!isnan(y->x.low);
}

static int by_falling_size(const void *a, const void *b) {
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* Joins `count` marks of one kind into `out`, and returns the end of that. Scattered errors make
 * one place, unless a gap among them is too long for chance. */
static lb_worse_place *join(lb_worsening *it, const lb_worse_place *marks, size_t count,
                            lb_worse_place *out) {
    enum { BY_CHANCE = 16, MOST_PLACES = 4 };
    double *gap = lb_arena_alloc(&it->arena, 2 * count, sizeof *gap), *sorted = gap + count;
    if ((it->is_out_of_memory |= !gap))
        return out;
    double reach = marks->x.high;
    for (size_t i = 1; i < count; reach = fmax(reach, marks[i++].x.high))
        gap[i] = isnan(marks[i].x.low) ? INFINITY
                 : marks[i].x.low <= nextafter(reach, INFINITY)
                     ? 0
                     : 1e-9 + slices_between(&it->new_profile, reach, marks[i].x.low);
    qsort(memcpy(sorted, gap, count * sizeof *gap), count, sizeof *gap, by_falling_size);
    double longest = marks->how == LB_NOW_LARGER
                         ? BY_CHANCE * fmax(1, count > MOST_PLACES ? sorted[count / 2] : 0)
                         : 0;
    longest = fmax(longest, count > MOST_PLACES ? sorted[MOST_PLACES - 1] : 0);
    for (size_t i = 0; i < count; i++)
        if (i && gap[i] <= longest)
            out[-1].x.high = fmax(out[-1].x.high, marks[i].x.high);
        else
            *out++ = marks[i];
    return out;
}

static void join_marks(lb_worsening *it) {
    lb_worse_place *out = it->place;
    qsort(it->place, it->place_count, sizeof *it->place, by_kind_and_input);
    for (size_t first = 0, end = 0; first < it->place_count; first = end) {
        while (end < it->place_count && it->place[end].how == it->place[first].how)
            end++;
        out = join(it, it->place + first, end - first, out);
    }
    it->place_count = (size_t)(out - it->place);
    for (lb_worse_place *place = it->place; place < out; place++)
        place->before = place->now = INFINITY;
}

static int by_gravity(const void *a, const void *b) {
    const lb_worse_place *x = a, *y = b;
    return x->how == LB_NOW_LARGER && y->how == x->how && x->now != y->now
               ? (x->now < y->now) - (x->now > y->now)
               : by_kind_and_input(a, b);
}

static void find_places(lb_worsening *it) {
    if (!it->new_profile.is_summary)
        locate_errors(it);
    if (it->has_y) {
        lb_locate_pairs(it);
        return;
    }
    locate_failures(it);
    for (const lb_new_result *at = it->result; at < it->result + it->result_count; at++) {
        bool is_placed = !at->is_worse;
        for (size_t k = 0; k < it->place_count && !is_placed; k++)
            is_placed = lb_place_has(it, &it->place[k], at);
        if (!is_placed)
            mark(it, LB_NOW_LARGER, (lb_ends){at->x, at->x});
    }
    if (it->place_count)
        join_marks(it);
}

/* A search tries only a few inputs in most stretches, so the neighbours count too. */
static long double worst_around(const lb_profile *profile, size_t line) {
    enum { NEIGHBOURS = 2 }; /* on each side */
    long double most = 0.5;
    for (size_t i = line < NEIGHBOURS ? 0 : line - NEIGHBOURS;
         i <= line + NEIGHBOURS && i < profile->count; i++)
        most = fmaxl(most, profile->line[i].max_ulp);
    return most;
}

/* What a second search might find by chance: in each stretch, so many times the first one's worst
 * error around it. With no `margin`, it is the first one's worst error anywhere. */
static void allow_for_chance(lb_worsening *it, const lb_profile *old, double margin) {
    lb_profile_line *lines = lb_arena_alloc(&it->arena, old->count + 1, sizeof *lines);
    if ((it->is_out_of_memory |= !lines))
        return;
    for (size_t i = 0; i < old->count; i++)
        lines[i] = (lb_profile_line){
            {i ? old->line[i].x.low : -INFINITY,
             i + 1 < old->count ? nextafter(old->line[i + 1].x.low, -INFINITY) : INFINITY},
            .misrounded = INFINITY,
            .max_ulp = margin ? margin * worst_around(old, i)
                              : lb_report_figure(it->old, it->before, "max_ulp"),
            .slices = 1};
    it->old_profile.line = lines;
}

bool lb_locate_worsening(lb_worsening *it, bool compare) {
    lb_profile old;
    if (!lb_read_profile(it->old, it->before, LB_PROFILE, &it->arena, &old) ||
        !lb_read_profile(it->new, it->now, LB_PROFILE, &it->arena, &it->new_profile))
        return false;
    read_types(it);
    it->old_profile = old;
    it->has_y = lb_has_part(it->now, LB_HEAT);
    it->is_searched = strcasecmp(lb_report_cell(it->new, it->now, "searched"), "true") == 0;
    for (int pass = 0; pass <= it->is_searched && !it->place_count; pass++) {
        if (it->is_searched)
            allow_for_chance(it, &old, pass ? 0 : 1.5);
        it->result_count = 0;
        it->result = NULL;
        gather_results(it);
        if (compare)
            find_places(it);
    }
    for (lb_worse_place *place = it->place; place < it->place + it->place_count; place++) {
        place->before = fminl(place->before, lb_error_bound(&old, place->x));
        place->now = fminl(place->now, lb_error_bound(&it->new_profile, place->x));
        for (const lb_new_result *at = it->result; at < it->result + it->result_count; at++)
            place->is_reached |= at->error == place->now && lb_place_has(it, place, at);
    }
    if (it->place_count)
        qsort(it->place, it->place_count, sizeof *it->place, by_gravity);
    return !it->is_out_of_memory;
}
