/* The vendor's case tables: CSV with Python literals in the cells. docs/tables.md has the rules. */
#ifndef LB_ENGINE_EXCHANGE_CASE_TABLE_H
#define LB_ENGINE_EXCHANGE_CASE_TABLE_H

#include "engine/plan/plan.h"

bool lb_load_case_table(lb_plan *plan, const char *path, const char *suite, lb_error *error);

#endif
