/* What an lb_tensors holds. The band reads it too. */
#ifndef LB_REF_TENSORS_STATE_H
#define LB_REF_TENSORS_STATE_H

#include "ref/tensors/estimates.h"
#include "ref/tensors/singly.h"

/* Arrays that are read side by side must not lie a multiple of 4 KB apart, or they share few places
 * in the cache. */
enum { LB_PADDED = LB_BLOCK + 40 };

typedef struct {
    _Alignas(64) double head[LB_PADDED];
    double low[LB_PADDED], high[LB_PADDED];
} lb_block_values;

static inline lb_run lb_run_of(lb_block_values *values) {
    return (lb_run){values->head, values->low, values->high, true};
}

struct lb_tensors {
    lb_block_values exact; /* of the last truth */
    lb_estimator estimator;
    lb_operands operands;
    lb_oracle *oracle;
    lb_singly *singly;
    lb_params given;
    double *dequantized[LB_MAX_INPUTS]; /* in the place of a scaled product's data */
};

#endif
