/* The number that an op rounds, its two neighbours among the results, and whether it is a tie. */
#ifndef LB_REF_EXACT_EXPLAIN_H
#define LB_REF_EXACT_EXPLAIN_H

#include "ref/exact/oracle.h"

/* One part of the real number that the op rounds, for people. */
typedef struct {
    char digits[80];
    bool has_neighbours;       /* it is finite, and they are known */
    uint64_t below, above;     /* equal if it is representable */
    bool has_below, has_above; /* a type with no infinity has none past its range */
    bool tie;
    bool reduced; /* the digits are a remainder, since the result wraps */
} lb_explanation;

bool lb_oracle_explain(lb_oracle *oracle, const lb_value *in, lb_explanation parts[2],
                       lb_error *error);

#endif
