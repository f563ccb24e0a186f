/* Writes a table from lines of others that were read, whose columns may differ. */
#ifndef LB_REPORTS_FILES_COPIER_H
#define LB_REPORTS_FILES_COPIER_H

#include "reports/files/columns.h"
#include "reports/files/report.h"

enum { LB_MOST_COPIED = 256 };

/* A zeroed one has no columns. */
typedef struct {
    lb_csv_writer csv;
    lb_column column[LB_MOST_COPIED];
    size_t count; /* past the most if there were too many */
} lb_copier;

/* Each adds the columns that it does not have yet, and keeps their names. */
void lb_copier_add(lb_copier *it, const char *name);
void lb_copier_add_all(lb_copier *it, const lb_table *table);

/* Writes the header. The caller closes `csv`. */
bool lb_copier_open(lb_copier *it, const char *folder, const char *name, lb_error *error);

/* `changed` has a column's name and its new cell, in turn, and then a null. It may be null. */
void lb_copy_line(lb_copier *it, const lb_table *table, size_t line, const char *const *changed);

/* In these, LB_PARTS stands for the summary. */
const lb_table *lb_table_of(const lb_report *report, lb_part part);
void lb_copy_row(lb_copier *it, const lb_report *report, const lb_report_row *row, lb_part part,
                 const char *const *changed);

#endif
