/* The vendor's case tables: CSV with Python literals in the cells. docs/tables.md has the rules. */
#ifndef LB_ENGINE_EXCHANGE_CASE_TABLE_H
#define LB_ENGINE_EXCHANGE_CASE_TABLE_H

#include "engine/plan/plan.h"

typedef struct {
    const char *table, *suite;
    const char *dumps; /* a folder with the inputs and the results; null to draw the inputs */
    bool by_method;    /* the run applies one of the vendor's methods */
} lb_table_paths;

bool lb_load_case_table(lb_plan *plan, const lb_table_paths *paths, lb_error *error);

#endif
