/* The tensors of a table's line: the values that it requires, and then random ones in its range. */
#ifndef LB_ENGINE_EXCHANGE_CASE_TABLE_INPUTS_H
#define LB_ENGINE_EXCHANGE_CASE_TABLE_INPUTS_H

#include "engine/exchange/case_table_row.h"

/* Sets the case's inputs from the line's shapes and ranges. */
bool lb_row_inputs(lb_table_row *r, lb_case *c, lb_gen_source *sources);

#endif
