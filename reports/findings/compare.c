#include "reports/findings/compare.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "reports/findings/gravest.h"
#include "reports/findings/locate.h"
#include "reports/findings/loosened.h"
#include "reports/findings/slower.h"

const char *const lb_change_names[] = {"worse",        "missing",       "loosened", "new",
                                       "mended",       "better",        "drifted",  "slower",
                                       "other inputs", "other regions", NULL};

const char *lb_change_cell(lb_change_kind kind) {
    return kind == LB_MENDED ? "fixed" : lb_change_names[kind];
}

static lb_change_kind by_verdict(lb_verdict before, lb_verdict now) {
    if (before == now)
        return LB_UNCHANGED;
    if (now == LB_SKIP) /* skipping a faulty row does not mend it */
        return before < LB_SKIP ? LB_WORSE : LB_MISSING;
    if (before == LB_SKIP)
        return now < LB_SKIP ? LB_BETTER : LB_WORSE;
    if (now == LB_PASS || (now == LB_FIXED && before != LB_PASS))
        return LB_MENDED;
    return now > before || before == LB_FIXED ? LB_WORSE : LB_BETTER;
}

static bool same_inputs(const lb_comparison *all, const lb_change *change) {
    return strcasecmp(lb_report_cell(all->before, change->before, "inputs_id"),
                      lb_report_cell(all->now, change->now, "inputs_id")) == 0;
}

/* A line in each report: of the summary, or of regions.csv. */
typedef struct {
    const lb_table *old, *new;
    size_t before, now;
} line_pair;

static const char *old_cell(line_pair it, const char *column) {
    return lb_table_cell(it.old, it.before, column);
}

static const char *new_cell(line_pair it, const char *column) {
    return lb_table_cell(it.new, it.now, column);
}

static line_pair summary_lines(const lb_comparison *all, const lb_change *change) {
    return (line_pair){&all->before->summary, &all->now->summary, change->before->index,
                       change->now->index};
}

/* Whether a count or a mean has moved by no more than the slack. One that was zero gets none. */
static bool is_within_slack(lb_comparison *all, line_pair it, const char *name, bool is_count) {
    long double from = strtold(old_cell(it, name), NULL), to = strtold(new_cell(it, name), NULL);
    if (from == to || !(100 * fabsl(to - from) <= all->slack * (1 + 1e-15L) * from))
        return false;
    if (is_count && to < from) /* the lower one is the baseline from now on */
        return true;
    lb_slack_cell *grown = lb_arena_grow(&all->arena, all->moved, all->moved_count, sizeof *grown);
    if (!(all->is_out_of_memory |= !grown))
        (all->moved = grown)[all->moved_count++] = (lb_slack_cell){
            &it.new->lines[it.now + 1].cells[lb_table_column(it.new, name)], old_cell(it, name)};
    return true;
}

/* By more than the oracles may differ, or than a spreadsheet may round. */
static bool drifts(lb_comparison *all, line_pair row, char *what, size_t size) {
    const char *from = old_cell(row, "mean_ulp"), *to = new_cell(row, "mean_ulp");
    long double a = strtold(from, NULL), b = strtold(to, NULL);
    bool differs = *from && *to && !is_within_slack(all, row, "mean_ulp", false) &&
                   fabsl(a - b) > 2e-5L + 0.005L * fmaxl(a, b);
    if (differs)
        lb_append(what, size, "%smean_ulp %s to %s", *what ? "; " : "", from, to);
    return differs;
}

static bool same_standard(line_pair row) {
    const char *from = strstr(old_cell(row, "budget"), "standard="),
               *to = strstr(new_cell(row, "budget"), "standard=");
    const char *spec = from ? strstr(from, " spec=") : NULL;
    size_t length = spec ? (size_t)(spec - from) : from ? strlen(from) : 0;
    return from && to && strncmp(from, to, length) == 0 && (!to[length] || to[length] == ' ');
}

static bool standard_was_revised(const lb_comparison *all, line_pair row) {
    return same_standard(row) &&
           all->before->rows[row.before].standards_age > all->now->rows[row.now].standards_age;
}

/* Whether the same result may be misrounded in the baseline, and allowed now: a standard has
 * changed, or a budget covered it, and nothing says what the contract excused. */
static bool excuses_more(const lb_comparison *all, line_pair row) {
    const char *from = old_cell(row, "contract"), *to = new_cell(row, "contract");
    const char *budget = old_cell(row, "budget");
    return standard_was_revised(all, row) ||
           (strcmp(from, to) != 0 && (same_standard(row) || (!lb_is_recorded(from) && *to &&
                                                             *budget && lb_is_recorded(budget))));
}

/* The misrounded include the specials. */
static bool only_moved_to_allowed(line_pair it) {
    return strtold(new_cell(it, "allowed"), NULL) + strtold(new_cell(it, "misrounded"), NULL) <=
           strtold(old_cell(it, "allowed"), NULL) + strtold(old_cell(it, "misrounded"), NULL);
}

/* What has been found of one row so far. */
typedef struct {
    lb_change_kind kind;
    bool excuses_more;
    lb_phrase over; /* what its max_ulp is over */
    char what[800], uncompared[400];
} finding;

/* A figure that a report lacks has not changed. `place` starts the words for each that has. */
static void compare_figures(lb_comparison *all, line_pair it, bool absolute, const char *place,
                            finding *found) {
    static const struct {
        const char *name;
        enum { MAXIMUM, COUNT, IF_ABSOLUTE } kind;
    } figures[] = {{"max_ulp", MAXIMUM}, {"special", COUNT},       {"misrounded", COUNT},
                   {"allowed", COUNT},   {"max_abs", IF_ABSOLUTE}, {"max_rel", IF_ABSOLUTE}};
    for (size_t i = 0; i < LB_COUNT(figures); i++) {
        const char *name = figures[i].name, *from = old_cell(it, name), *to = new_cell(it, name);
        bool counts = *from && *to && (absolute || figures[i].kind != IF_ABSOLUTE);
        int rise = counts && strcmp(from, to) != 0 ? lb_rise(from, to) : 0;
        if (!rise || (figures[i].kind == COUNT && is_within_slack(all, it, name, true)))
            continue;
        lb_append(found->what, sizeof found->what, "%s%s%s %s to %s%s", *found->what ? "; " : "",
                  place, name, from, to, i || *place ? "" : found->over.text);
        if (rise < 0 && found->kind == LB_UNCHANGED)
            found->kind = LB_BETTER;
        if (rise > 0 &&
            !(strcmp(name, "allowed") == 0 && found->excuses_more && only_moved_to_allowed(it)))
            found->kind = LB_WORSE;
    }
}

/* A result has other bits only beside a plain call's, so it may start to count with no change of
 * its own. It is worse if the baseline had no error as large, in any call. */
static void compare_repeats(line_pair row, finding *found) {
    const char *from = old_cell(row, "repeat_ulp"), *to = new_cell(row, "repeat_ulp");
    if (!*from || !*to || lb_rise(from, to) <= 0 || lb_rise(old_cell(row, "max_ulp"), to) <= 0)
        return;
    lb_append(found->what, sizeof found->what, "%srepeat_ulp %s to %s", *found->what ? "; " : "",
              from, to);
    found->kind = LB_WORSE;
}

/* A share says nothing beside that of another band. */
static void compare_band(line_pair row, finding *found) {
    const char *from = old_cell(row, "band_used"), *to = new_cell(row, "band_used");
    int rise = *from && *to ? lb_rise(from, to) : 0;
    if (!rise || strcmp(old_cell(row, "budget"), new_cell(row, "budget")) != 0)
        return;
    lb_append(found->what, sizeof found->what, "%sband_used %s to %s", *found->what ? "; " : "",
              from, to);
    if (rise > 0 || found->kind == LB_UNCHANGED)
        found->kind = rise > 0 ? LB_WORSE : LB_BETTER;
}

static bool same_but_for_spaces(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* The regions before one take inputs from it, so its condition alone does not say what it has. */
static bool same_region(line_pair it) {
    return same_but_for_spaces(old_cell(it, "where"), new_cell(it, "where")) &&
           lb_rise(old_cell(it, "inputs"), new_cell(it, "inputs")) == 0;
}

static size_t count_measured(const lb_report *report, const lb_report_row *row) {
    size_t count = 0;
    for (size_t i = row->part[LB_REGIONS].first; i < row->part[LB_REGIONS].end; i++)
        count += *lb_table_cell(&report->part[LB_REGIONS], i, "max_ulp") != '\0';
    return count;
}

/* Where only one region measured anything, the row's own errors are that region's. */
static void compare_regions(lb_comparison *all, const lb_change *change, finding *found) {
    lb_lines before = change->before->part[LB_REGIONS], now = change->now->part[LB_REGIONS];
    line_pair row = summary_lines(all, change);
    line_pair it = {&all->before->part[LB_REGIONS], &all->now->part[LB_REGIONS], before.first, 0};
    bool needed =
        count_measured(all->before, change->before) > 1 && !standard_was_revised(all, row);
    if ((before.first == before.end || lb_table_column(it.old, "max_ulp") < 0) &&
        count_measured(all->now, change->now) > 1 && strstr(old_cell(row, "budget"), "spec="))
        lb_append(found->uncompared, sizeof found->uncompared,
                  "the baseline lacks its lines of regions.csv, so the regions are not compared");
    for (; it.before < before.end && before.end - before.first > 1; it.before++) {
        char place[64] = "";
        for (it.now = now.first; it.now < now.end && !same_region(it);)
            it.now++;
        if (it.now < now.end) {
            lb_append(place, sizeof place, "region %s: ", new_cell(it, "region"));
            compare_figures(all, it,
                            strstr(old_cell(it, "bound"), "max_abs") ||
                                strstr(new_cell(it, "bound"), "max_abs"),
                            place, found);
        } else if (needed && *old_cell(it, "max_ulp")) {
            lb_append(found->uncompared, sizeof found->uncompared,
                      "%sregion %s of the baseline (%s) is not compared, since no region has its "
                      "inputs now",
                      *found->uncompared ? "; " : "", old_cell(it, "region"),
                      *old_cell(it, "where") ? old_cell(it, "where") : "the rest");
        }
    }
}

/* An id does not tell what went into it, so this gives what the reports record. Accepted rows may
 * come from runs with other seeds. */
static void describe_other_inputs(const lb_comparison *all, line_pair row, finding *found) {
    static const char *const keys[] = {"op", "type", "params", "inputs", "seed", NULL};
    char list[300] = "";
    bool same_op = true;
    for (const char *const *key = keys; *key; key++) {
        bool is_seed = !key[1], of_op = !is_seed && key[2];
        const char *from = is_seed ? lb_report_fact(all->before, *key) : old_cell(row, *key),
                   *to = is_seed ? lb_report_fact(all->now, *key) : new_cell(row, *key);
        if (strcmp(from, to) == 0 || (!of_op && (!*from || !*to)) ||
            (is_seed && *all->before->prefix))
            continue;
        same_op &= !of_op;
        lb_append(list, sizeof list, "%s%s %.60s to %.60s", *list ? ", " : " (", *key,
                  *from ? from : "none", *to ? to : "none");
    }
    lb_append(found->uncompared, sizeof found->uncompared,
              "%s%s%s, so the figures are not compared",
              same_op ? "the inputs differ" : "the op differs", list, *list ? ")" : "");
}

static void classify(lb_comparison *all, const lb_change *change, finding *found) {
    line_pair row = summary_lines(all, change);
    lb_verdict now = change->now->verdict;
    lb_verdict before =
        now == LB_SKIP && change->before->judged_nothing ? now : change->before->verdict;
    bool had_figures = before != LB_SKIP && *old_cell(row, "max_ulp");
    *found = (finding){.kind = by_verdict(before, now),
                       .excuses_more = excuses_more(all, row),
                       .over = lb_over(all->now, change->now)};
    if (found->kind != LB_UNCHANGED)
        lb_append(found->what, sizeof found->what, "%s to %s", lb_verdict_names[before],
                  lb_verdict_names[now]);
    if (!same_inputs(all, change)) {
        if (had_figures || found->kind == LB_UNCHANGED)
            describe_other_inputs(all, row, found);
        return;
    }
    if (!had_figures || now == LB_SKIP || !*new_cell(row, "max_ulp"))
        return;
    compare_figures(all, row,
                    lb_has_tolerance(all->before, change->before) ||
                        lb_has_tolerance(all->now, change->now),
                    "", found);
    compare_repeats(row, found);
    compare_band(row, found);
    compare_regions(all, change, found);
    if (found->kind == LB_UNCHANGED && drifts(all, row, found->what, sizeof found->what))
        found->kind = LB_DRIFTED;
}

/* Sets the change's `where` and `replay`. */
static bool locate(lb_comparison *all, lb_change *change, lb_error *error) {
    lb_worsening it = {all->before, all->now, change->before, .now = change->now};
    bool ok =
        lb_locate_worsening(&it, same_inputs(all, change) &&
                                     *lb_report_cell(all->before, change->before, "max_ulp") &&
                                     *lb_report_cell(all->now, change->now, "max_ulp")) &&
        (change->where = lb_describe_places(&it, &all->arena)) &&
        (change->replay = lb_gravest_replay(&it, &all->arena));
    lb_arena_free(&it.arena);
    return ok || lb_out_of_memory(error);
}

static bool keep(lb_comparison *all, lb_change change, const char *what, lb_error *error) {
    all->of_kind[change.kind]++;
    if (change.kind == LB_UNCHANGED)
        return true;
    change.what = lb_arena_print(&all->arena, "%s", what);
    all->item = lb_arena_grow(&all->arena, all->item, all->count, sizeof change);
    if (!change.what || !all->item)
        return lb_out_of_memory(error);
    all->item[all->count++] = change;
    return true;
}

/* Looser terms may be why a row looks better, so they outrank that. Unless the row is worse or
 * missing anyway, what could not be compared is a change of its own. */
static bool add_pair(lb_comparison *all, lb_change change, lb_error *error) {
    char looser[400] = "", slower[100] = "";
    finding found;
    classify(all, &change, &found);
    lb_describe_loosening(all->before, change.before, all->now, change.now, looser, sizeof looser);
    if (*found.uncompared && found.kind < LB_LOOSENED) {
        lb_append(found.what, sizeof found.what, "; %s", found.uncompared);
    } else if (*found.uncompared) {
        change.kind = same_inputs(all, &change) ? LB_OTHER_REGIONS : LB_OTHER_INPUTS;
        if (!keep(all, change, found.uncompared, error))
            return false;
    }
    change.kind = LB_SLOWER;
    if (same_inputs(all, &change) &&
        lb_is_slower(all->before, change.before, all->now, change.now, all->slower_from, slower,
                     sizeof slower) &&
        !keep(all, change, slower, error))
        return false;
    if (*looser)
        lb_append(found.what, sizeof found.what, "%s%s", *found.what ? "; " : "", looser);
    change.kind = *looser && found.kind > LB_LOOSENED ? LB_LOOSENED : found.kind;
    return (change.kind != LB_WORSE || locate(all, &change, error)) &&
           keep(all, change, found.what, error);
}

static bool add(lb_comparison *all, const lb_report_row *before, const lb_report_row *now,
                lb_error *error) {
    lb_change change = {
        .kind = now ? LB_NEW : LB_MISSING, .before = before, .now = now, .where = "", .replay = ""};
    char what[32] = "";
    if (before && now)
        return add_pair(all, change, error);
    if (now)
        lb_append(what, sizeof what, "%s", lb_verdict_names[now->verdict]);
    if (before)
        lb_append(what, sizeof what, "it was %s", lb_verdict_names[before->verdict]);
    return keep(all, change, what, error);
}

static int by_kind(const void *a, const void *b) {
    const lb_change *x = a, *y = b;
    size_t i = (x->now ? x->now : x->before)->index, j = (y->now ? y->now : y->before)->index;
    return x->kind != y->kind ? (int)x->kind - (int)y->kind : (i > j) - (i < j);
}

bool lb_compare(lb_comparison *all, const lb_report *before, const lb_report *now, double slack,
                lb_error *error) {
    *all = (lb_comparison){
        .before = before, .now = now, .slack = slack, .slower_from = lb_slower_from(before, now)};
    for (size_t i = 0; i < now->summary.rows; i++)
        if (!add(all, lb_report_find(before, &now->rows[i]), &now->rows[i], error))
            return false;
    for (size_t i = 0; i < before->summary.rows; i++)
        if (!lb_report_find(now, &before->rows[i]) && !add(all, &before->rows[i], NULL, error))
            return false;
    if (all->count)
        qsort(all->item, all->count, sizeof *all->item, by_kind);
    return !all->is_out_of_memory || lb_out_of_memory(error);
}

void lb_describe_changes(const size_t of_kind[LB_UNCHANGED], char *text, size_t size) {
    const char *gap = "";
    for (int kind = 0; kind < LB_UNCHANGED; kind++) {
        if (!of_kind[kind])
            continue;
        lb_append(text, size, "%s%zu %s%s", gap, of_kind[kind],
                  lb_is_uncompared((lb_change_kind)kind) ? "with " : "", lb_change_names[kind]);
        gap = ", ";
    }
    lb_append(text, size, "%s", *gap ? "" : "no change");
}

bool lb_comparable(size_t rows_now, const size_t of_kind[LB_UNCHANGED], lb_error *error) {
    size_t added = of_kind[LB_NEW], other = of_kind[LB_OTHER_INPUTS];
    return added + other < rows_now ||
           lb_fail(error, "the baseline has no comparable row: each row %s%s%s",
                   added ? "is new by its suite, case and kernel" : "",
                   added && other ? ", or " : "", other ? "has other inputs or another op" : "");
}
