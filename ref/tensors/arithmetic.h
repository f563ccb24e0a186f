/* The precision that a kernel over rows claims to work in. */
#ifndef LB_REF_TENSORS_ARITHMETIC_H
#define LB_REF_TENSORS_ARITHMETIC_H

#include <math.h>

#include "core/value.h"

typedef struct {
    int bits; /* of a significand, with the leading one: 24 for f32 */
    double least_normal, largest;
} lb_precision;

/* Of a float. */
static inline lb_precision lb_precision_of(lb_type id) {
    const lb_type_info *type = &lb_types[id];
    return (lb_precision){type->fraction_bits + 1, ldexp(1, type->emin),
                          (double)lb_size_of(type, type->largest)};
}

typedef struct {
    lb_precision accumulate, compute;
    int64_t depth;
} lb_arithmetic;

#endif
