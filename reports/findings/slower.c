#include "reports/findings/slower.h"

#include <math.h>

static double timed(const lb_report *report, const lb_report_row *row, const char *column) {
    return strtod(lb_part_cell(report, row, LB_TIMING, column), NULL);
}

static bool same_fact(const lb_report *old, const lb_report *new, const char *key) {
    return *lb_report_fact(old, key) &&
           strcmp(lb_report_fact(old, key), lb_report_fact(new, key)) == 0;
}

/* lastbit does about the same work of its own in both runs, so that shows how busy the machine was.
 */
double lb_slower_from(const lb_report *old, const lb_report *new) {
    double before = 0, now = 0;
    if (!same_fact(old, new, "cpu") || !same_fact(old, new, "isa"))
        return INFINITY;
    for (const lb_report_row *row = new->rows; row < new->rows + new->summary.rows; row++) {
        const lb_report_row *had = lb_report_find(old, row);
        if (had && *lb_part_cell(old, had, LB_TIMING, "kernel_seconds")) {
            before += timed(old, had, "seconds") - timed(old, had, "kernel_seconds");
            now += timed(new, row, "seconds") - timed(new, row, "kernel_seconds");
        }
    }
    return fmax(2, 1.5 * now / fmax(before, 0.02));
}

/* Waits for the CPU drop out of a kernel's time only where it has many calls of one length. */
bool lb_is_slower(const lb_report *old, const lb_report_row *before, const lb_report *new,
                  const lb_report_row *now, double ratio, char *text, size_t size) {
    double from = timed(old, before, "kernel_ns"), to = timed(new, now, "kernel_ns");
    double least = timed(new, now, "warm_calls") >= 8 ? 0.01 : 2;
    if (!(from > 0 && to >= ratio * from) ||
        1e-9 * to * (double)lb_report_figure(new, now, "inputs") < least)
        return false;
    lb_append(text, size, "kernel_ns %.4g to %.4g, which is %.1f times as long", from, to,
              to / from);
    return true;
}
