/* The default inputs of the ops over rows and matrices. docs/tensors.md says what each family is
 * for. families_sizes.c lists the calls, and families.c draws their values. */
#ifndef LB_ENGINE_INPUTS_FAMILIES_H
#define LB_ENGINE_INPUTS_FAMILIES_H

#include "core/array.h"
#include "engine/ops/families.h"

extern const lb_families lb_row_families;

/* Nearly N(0, 1): the heads in 64 tosses, with a uniform fraction to fill the gaps between them. */
LB_INLINE double lb_normal_of(uint64_t bits) {
    double fraction = (double)(int64_t)(bits * 0x9e3779b97f4a7c15) * 0x1p-64;
    return (__builtin_popcountll(bits) - 32 + fraction) * 0.24935; /* 1/sqrt(16 + 1/12) */
}

/* The rest is between the two files. */

bool lb_list_row_sizings(const lb_params *params, const lb_sizes *sizes, lb_sizing_taker *take,
                         void *context, lb_error *error);

/* A bit for each family that the first input's type can hold. */
unsigned lb_row_families_for(const lb_params *params);

#endif
