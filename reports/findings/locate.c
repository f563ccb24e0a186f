#include "reports/findings/locate.h"

#include <math.h>
#include <strings.h>

#include "core/plural.h"

typedef struct {
    const lb_report *old, *new;
    const lb_report_row *before, *now;
} pair;

/* The inputs among which a row got worse. */
typedef struct {
    size_t places;
    double least, most;
} extent;

static void extend(extent *it, double low, double high) {
    it->least = it->places ? fmin(it->least, low) : low;
    it->most = it->places++ ? fmax(it->most, high) : high;
}

/* An exact row has no profile, which stands for all zeros. Where failing ranges are among what is
 * `found`, they say more exactly than a stretch does. */
static void locate_errors(const pair *rows, extent *found) {
    const extent exact = *found;
    const lb_table *old = &rows->old->part[LB_PROFILE], *new = &rows->new->part[LB_PROFILE];
    lb_lines before = rows->before->part[LB_PROFILE], now = rows->now->part[LB_PROFILE];
    for (size_t i = now.first; i < now.end && old->columns; i++) {
        double low = lb_cell_number(new, i, "low"), slack = isinf(low) ? 0 : fabs(low) * 1e-5;
        while (before.first < before.end && lb_cell_number(old, before.first, "low") < low - slack)
            before.first++;
        bool had =
            before.first < before.end && lb_cell_number(old, before.first, "low") <= low + slack;
        bool worse = false;
        for (size_t k = 0; k < LB_FIGURES; k++)
            worse |= (had || k > 0) &&
                     lb_rise(had ? lb_table_cell(old, before.first, lb_figure_names[k]) : "0",
                             lb_table_cell(new, i, lb_figure_names[k])) > 0;
        before.first += had;
        double high = lb_cell_number(new, i, "high");
        if (worse && !(exact.places && high >= exact.least && low <= exact.most))
            extend(found, low, high);
    }
}

/* The tables that say where results fail. A line is no news if one of the baseline's has the same
 * `same`, reaches as far from `from` to `to`, and has as many failures. */
typedef struct {
    lb_part part;
    const char *low, *high, *same[2], *from, *to;
} map;

static bool covers(const map *by, const lb_table *old, size_t k, const lb_table *new, size_t i) {
    for (size_t n = 0; n < LB_COUNT(by->same); n++)
        if (strcasecmp(lb_table_cell(old, k, by->same[n]), lb_table_cell(new, i, by->same[n])) != 0)
            return false;
    double from = lb_cell_number(new, i, by->from), old_from = lb_cell_number(old, k, by->from);
    return lb_cell_number(old, k, "failed") >= lb_cell_number(new, i, "failed") &&
           (isnan(from) ? isnan(old_from)
                        : old_from <= from &&
                              lb_cell_number(old, k, by->to) >= lb_cell_number(new, i, by->to));
}

/* The profile leaves out specials. They are among the failing ranges that the baseline lacks, or
 * with two inputs, on the heat map. A baseline may have neither table. */
static void locate_failures(const pair *rows, const map *by, extent *found) {
    const lb_table *old = &rows->old->part[by->part], *new = &rows->new->part[by->part];
    lb_lines before = rows->before->part[by->part], now = rows->now->part[by->part];
    bool more = lb_report_figure(rows->new, rows->now, "special") >
                lb_report_figure(rows->old, rows->before, "special");
    for (size_t i = now.first; i < now.end && (more || old->columns); i++) {
        const char *kind = lb_table_cell(new, i, "kind");
        bool had = strcmp(kind, "measured") == 0 || (strcmp(kind, "error") == 0 && !old->columns);
        for (size_t k = before.first; k < before.end && !had; k++)
            had = covers(by, old, k, new, i);
        if (!had)
            extend(found, lb_cell_number(new, i, by->low), lb_cell_number(new, i, by->high));
    }
}

void lb_locate_worsening(const lb_report *old, const lb_report_row *before, const lb_report *new,
                         const lb_report_row *now, char *text, size_t size) {
    const pair *rows = &(pair){old, new, before, now};
    extent found = {0};
    locate_failures(
        rows, &(map){LB_RANGES, "lo_value", "hi_value", {"kind", "kind"}, "lo_value", "hi_value"},
        &found);
    locate_errors(rows, &found);
    locate_failures(rows, &(map){LB_HEAT, "x_low", "x_high", {"kind", "x_low"}, "y_low", "y_high"},
                    &found);
    if (found.places && isnan(found.least))
        lb_append(text, size, "for NaN inputs");
    else if (found.places)
        lb_append(text, size, "in %zu place%s among the %s, from %.6g to %.6g", found.places,
                  lb_plural(found.places),
                  lb_row_is_over_tensors(new, now) ? "right results" : "inputs", found.least,
                  found.most);
}
