/* What a table's line holds its kernel to, and what it says that lastbit does not act on. */
#ifndef LB_ENGINE_EXCHANGE_CASE_TABLE_TERMS_H
#define LB_ENGINE_EXCHANGE_CASE_TABLE_TERMS_H

#include "engine/exchange/case_table_row.h"

/* The columns that are read, ending with a null. A table must have the first. */
extern const char *const lb_case_columns[];

/* `by_method` says that the run applies one of the vendor's methods. */
bool lb_row_terms(lb_table_row *r, bool by_method, lb_case *c);
/* Adds to the row's note what the line says in vain. `shape` is that of the right result. */
bool lb_row_remark(lb_table_row *r, const lb_shape *shape, lb_case *c);

#endif
