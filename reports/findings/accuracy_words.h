/* A cell of the accuracy table, as people read it. */
#ifndef LB_REPORTS_FINDINGS_ACCURACY_WORDS_H
#define LB_REPORTS_FINDINGS_ACCURACY_WORDS_H

#include "reports/findings/accuracy.h"

/* None of its results is wrong or excused. */
static inline bool lb_is_perfect(const lb_accuracy_cell *cell) {
    return cell->measured && !cell->misrounded && !cell->special && !cell->allowed;
}

/* That of a fault, known or not; otherwise "". */
const char *lb_cell_verdict(const lb_accuracy_cell *cell);

/* From where its note says in what narrower arithmetic a row would pass; or null. */
const char *lb_narrow_words(const lb_report *report, const lb_report_row *row);

/* How a row fails: its widest range or else a count, and what would pass in a band. */
lb_phrase lb_fault_in_short(const lb_report *report, const lb_report_row *row);

/* Its worst error; "none" if every result is special or allowed, and "" if it has no results. */
const char *lb_cell_error(const lb_report *report, const lb_accuracy_cell *cell);

/* The figure that it is ranked by: the share of its band if that is the terms, or its error. */
const char *lb_cell_figure(const lb_report *report, const lb_accuracy_cell *cell);

/* What follows that figure: "of the band", "the band" after "outside", or "". */
const char *lb_cell_unit(const lb_report *report, const lb_accuracy_cell *cell);

/* Of its judged results. It is rounded down, so that 100% means all. "" if it is not known. */
lb_phrase lb_cell_share(const lb_accuracy_cell *cell, long double part);

/* `whole`, "sample", "searched sample" or "". */
const char *lb_cell_inputs(const lb_accuracy_cell *cell, const char *whole);

/* What qualifies its figures, with ", " between the parts: the worst output, `inputs`, and what was
 * allowed or forgiven. */
lb_phrase lb_cell_cover(const lb_accuracy_cell *cell, const char *inputs);

/* That, after `unit`, and after its error if that is not its figure. */
lb_phrase lb_cell_remarks(const lb_report *report, const lb_accuracy_cell *cell, const char *unit,
                          const char *inputs);

#endif
