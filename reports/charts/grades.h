/* Rows as boxes, in the colours of their verdicts. */
#ifndef LB_REPORTS_CHARTS_GRADES_H
#define LB_REPORTS_CHARTS_GRADES_H

#include "reports/charts/script.h"

/* As the verdicts are ordered, but with space for a pass with results that were allowed. */
enum { LB_GRADE_PASS, LB_GRADE_ALLOWED, LB_GRADE_KNOWN, LB_GRADE_SKIP, LB_GRADE_FAIL, LB_GRADES };

int lb_grade_of(const lb_table *summary, size_t row);

/* A line of the data block $boxes, and the command that plots that block with its key. */
void lb_print_box(FILE *out, double left, double right, double y, double reach, int grade);
void lb_plot_boxes(FILE *out, bool narrow);

#endif
