/* The CSV files of a report. docs/reports.md describes their columns. */
#ifndef LB_REPORTS_FILES_TABLES_H
#define LB_REPORTS_FILES_TABLES_H

#include "engine/jobs/facts.h"
#include "engine/results/result.h"

bool lb_write_tables(const char *folder, lb_results *results, lb_error *error);
/* run.csv, where a key's several values share a cell. */
bool lb_write_facts(const char *folder, const lb_facts *facts, lb_error *error);

#endif
