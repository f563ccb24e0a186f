/* The tensors of a table's line. */
#ifndef LB_ENGINE_EXCHANGE_CASE_TABLE_INPUTS_H
#define LB_ENGINE_EXCHANGE_CASE_TABLE_INPUTS_H

#include "engine/exchange/vendor_ops.h"

/* The item of each input, from a cell that has one for each: a tensor list is taken apart, and
 * inputs that are left out at the end are dropped. */
void lb_unwrap_inputs(lb_literal *list, bool is_shapes);

/* Sets the shapes of the case's inputs. */
bool lb_row_shapes(lb_table_row *r, lb_case *c, const lb_literal *shapes, lb_alignment alignment);

/* Draws them, from the line's ranges. */
bool lb_row_draw(lb_table_row *r, lb_case *c, lb_gen_source *sources);

/* Appends the axes of a line's op as the field `axis` has them. `entry` is its attribute's name,
 * with "=all" after it if none stands for all. */
bool lb_row_axes(lb_table_row *r, const char *entry, const lb_literal *attributes,
                 const lb_literal *shapes, lb_field_text *out);

#endif
