/* The CSV files of a report. docs/reports.md describes their columns. */
#ifndef LB_REPORTS_TABLES_H
#define LB_REPORTS_TABLES_H

#include "engine/result.h"

enum { LB_REPORT_FORMAT = 1 };

typedef struct {
    const char *key, *value;
} lb_fact;

/* `facts` say where and how the run was made; they end with a null key. */
bool lb_write_tables(const char *folder, const lb_results *results, const lb_fact *facts,
                     lb_error *error);

#endif
