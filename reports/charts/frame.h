/* The axes of an error chart, for gnuplot and for the page alike. The inputs' axis gives its width
 * to the stretches where the error is, and where a failing range starts or ends. */
#ifndef LB_REPORTS_CHARTS_FRAME_H
#define LB_REPORTS_CHARTS_FRAME_H

#include "reports/files/report.h"

typedef struct {
    /* Between two knots, inputs lie evenly. Both lists rise; `at` is a share of the width. */
    size_t knots;
    double x[LB_MAX_STRETCHES + 2], at[LB_MAX_STRETCHES + 2];
    const char *title;  /* of the inputs' axis */
    double bottom, top; /* in ULP; a smaller error is drawn at the bottom */
    bool logarithmic;
} lb_frame;

/* For rows of one case. */
void lb_frame_of(const lb_report *report, const lb_report_row *rows, size_t count, lb_frame *frame);

/* From 0 to 1. The infinities stand at those two, and NaN at 1. */
double lb_frame_place(const lb_frame *frame, double x);
/* The roundest input that lies between two places; NaN if there is none. */
double lb_frame_tic(const lb_frame *frame, double from, double to);

#endif
