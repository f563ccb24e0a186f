/* The files that the vendor's tool leaves for a table's line: its inputs, and results to judge. */
#ifndef LB_ENGINE_EXCHANGE_VENDOR_DUMPS_H
#define LB_ENGINE_EXCHANGE_VENDOR_DUMPS_H

#include "engine/exchange/case_table_row.h"

/* Gives the case its inputs and a row for each result, from a folder of dumps or of replay data. If
 * they are not there, the line is an error. */
bool lb_row_dumps(lb_table_row *r, const char *folder, lb_case *c);

#endif
