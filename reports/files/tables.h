/* The CSV files of a report. docs/reports.md describes their columns. */
#ifndef LB_REPORTS_FILES_TABLES_H
#define LB_REPORTS_FILES_TABLES_H

#include "engine/jobs/facts.h"
#include "reports/files/columns.h"

enum { LB_REPORT_FORMAT = 2 };

extern const lb_column lb_summary_columns[], lb_worst_columns[], lb_timing_columns[];

/* In whichever table has it, in any case of letters; text if none does. */
lb_cell_type lb_type_of_column(const char *name);

bool lb_write_tables(const char *folder, lb_results *results, lb_error *error);
/* run.csv, where a key's several values share a cell. */
bool lb_write_facts(const char *folder, const lb_facts *facts, lb_error *error);

#endif
