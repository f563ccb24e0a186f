/* Reads a report folder. Its CSV files may have been through a spreadsheet, which moves lines and
 * columns, and rewrites numbers. */
#ifndef LB_REPORTS_FILES_READING_H
#define LB_REPORTS_FILES_READING_H

#include "reports/files/report.h"

/* LB_PARTS stands for the summary. */
const char *lb_part_file(lb_part part);
/* The suite, case and kernel of a line. */
lb_report_row lb_key_of(const lb_table *table, size_t row);

/* How much to read; each includes those before it. From the summary on, an unfinished report is
 * refused. */
typedef enum { LB_READ_FACTS, LB_READ_SUMMARY, LB_READ_TO_COMPARE, LB_READ_TO_DRAW } lb_depth;

/* Keeps `folder`. The caller frees the report even on failure. */
bool lb_report_read(lb_report *report, const char *folder, lb_depth depth, lb_error *error);
/* Reads enough to compare. Of a report that replaced its own baseline, it reads what has been
 * accepted. With a slack, it reads the figures that an earlier slack was measured from. `folder`
 * may also be a summary.csv under any name, or a pinned file (join.h). */
bool lb_baseline_read(lb_report *report, const char *folder, bool with_slack, lb_error *error);
void lb_report_free(lb_report *report);

#endif
