/* The definition of error, as docs/reports.md states it. Each figure is computed from both ends of
 * z's enclosure with outward rounding, and the precision rises until the two agree. */
#ifndef LB_REF_EXACT_MEASURE_H
#define LB_REF_EXACT_MEASURE_H

#include "ref/exact/oracle.h"

/* Against the z that the oracle was last asked about. `got` has no NaN, and equals `want` in each
 * part that is beyond the range. */
bool lb_oracle_measure(lb_oracle *oracle, lb_value got, lb_distance *distance, lb_error *error);

/* What a bound on |y - z| is a multiple of. A gap is an ULP, but at a power of two the smaller one.
 * Steps count the values from `want` to y. The last two have no size: y must be z rounded the other
 * way than `want` is, and for LB_INWARD that way must be toward zero. */
typedef enum {
    LB_IN_ULPS,
    LB_IN_GAPS,
    LB_IN_STEPS,
    LB_ABSOLUTE,
    LB_RELATIVE,
    LB_BESIDE,
    LB_INWARD
} lb_scale;

/* Gives the bound at an input, as an mpfi_t with the precision that it has. False if
 * that is too little. `rational` says whether the bound is. */
typedef bool lb_bound_function(void *context, const lb_value *in, void *interval, bool *rational);

/* How a bound is meant, whatever its size. */
typedef struct {
    lb_scale scale;
    bool strict;   /* the error must be less */
    bool from_one; /* a size below 1 allows nothing, as in a directed mode */
    double plus;   /* an absolute part that a relative bound adds, as a tolerance does */
} lb_manner;

typedef struct {
    lb_manner manner;
    lb_bound_function *size; /* if null, the size is `number` */
    void *context;
    double number;
} lb_limit;

/* Whether a result keeps a limit, exactly. It takes what lb_oracle_measure takes, or a finite real
 * result for a finite z past the range, where the unit stays the last gap. */
bool lb_oracle_within(lb_oracle *oracle, const lb_value *in, lb_value got, const lb_limit *limit,
                      bool *within, lb_error *error);

#endif
