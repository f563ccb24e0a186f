/* The ops of the vendor's case tables, from two files in suites/data. docs/tables.md has their
 * columns. */
#ifndef LB_ENGINE_EXCHANGE_VENDOR_OPS_H
#define LB_ENGINE_EXCHANGE_VENDOR_OPS_H

#include "engine/exchange/case_table_row.h"

/* What a table's line says of its op. */
typedef struct {
    const char *name;
    int inputs;
    lb_type from, to; /* of the first input, and of the result */
    const lb_literal *attributes;
} lb_vendor_call;

/* How the inputs line up, where that is not as NumPy broadcasts them. */
typedef enum {
    LB_AS_GIVEN,
    LB_LEADING,   /* the first input lies along the leading axes */
    LB_CHANNELS,  /* the second lies along axis 1 */
    LB_FIRST_ONLY /* of each input but the first, only the first element counts */
} lb_alignment;

typedef struct {
    lb_table entries, harmless;
} lb_vendor_ops;

/* The caller frees them even on failure. */
bool lb_vendor_ops_read(lb_vendor_ops *ops, lb_error *error);
void lb_vendor_ops_free(lb_vendor_ops *ops);

bool lb_vendor_has_op(const lb_vendor_ops *ops, const char *name);

/* What an entry makes of a line. The op lacks the line's last input if that holds the axes. */
typedef struct {
    const lb_op *op;
    lb_alignment alignment;
    const char *axes; /* as the entry has it, which lb_row_axes reads; "" for none */
} lb_vendor_entry;

/* Skips the line if no entry fits it, or if it has an attribute that is not known. */
bool lb_vendor_op(lb_table_row *r, const lb_vendor_ops *ops, const lb_vendor_call *call,
                  lb_vendor_entry *found);

#endif
