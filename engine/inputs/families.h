/* The default inputs of the ops over rows and matrices. docs/tensors.md says what each family is
 * for. families_sizes.c lists the calls, and families.c draws their values. */
#ifndef LB_ENGINE_INPUTS_FAMILIES_H
#define LB_ENGINE_INPUTS_FAMILIES_H

#include "engine/ops/families.h"

extern const lb_families lb_row_families;

/* The rest is between the two files. */

bool lb_list_row_sizings(const lb_params *params, const lb_sizes *sizes, lb_sizing_taker *take,
                         void *context, lb_error *error);

/* A bit for each family that the first input's type can hold. */
unsigned lb_row_families_for(const lb_params *params);

#endif
