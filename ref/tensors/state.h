/* What an lb_tensors holds. The band reads it too. */
#ifndef LB_REF_TENSORS_STATE_H
#define LB_REF_TENSORS_STATE_H

#include "ref/tensors/estimates.h"
#include "ref/tensors/singly.h"

typedef struct {
    _Alignas(64) double head[LB_BLOCK];
    double low[LB_BLOCK], high[LB_BLOCK];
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
};

#endif
