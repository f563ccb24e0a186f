/* The band: the values that a sound kernel can give for each result, in any order of summation.
 * docs/tensors.md has its rules. */
#ifndef LB_REF_TENSORS_BAND_H
#define LB_REF_TENSORS_BAND_H

#include "ref/tensors/arithmetic.h"
#include "ref/tensors/tensors.h"

typedef struct lb_band lb_band;

/* It follows the tensors from call to call, and is freed before them. Null if memory runs out. */
lb_band *lb_band_new(lb_tensors *tensors, lb_arithmetic arithmetic);
void lb_band_free(lb_band *band);

/* The last two pass under any terms, and the others matter where the band is the terms. */
typedef enum {
    LB_IN_BAND, /* it may still be NaN, or infinite, where `want` is not */
    LB_OUT_OF_BAND,
    LB_IN_WIDE_BAND, /* the band says little, so the result counts as allowed */
    LB_ALSO_ALLOWED, /* of NaN and a limit, or 0 in a masked row, this is the other */
    LB_ALSO_RIGHT    /* another position of an extreme than `want` */
} lb_fate;

typedef struct {
    uint8_t fate[LB_BLOCK];
    /* The largest share of its side of the band that a result used, leaving out the last three
     * fates. It is 0 for a correctly rounded result, and over 1, or infinite, out of the band. */
    double used;
} lb_fates;

/* Weighs up to LB_BLOCK results, which are in the order of their positions. Their truth must be the
 * last that the tensors gave. An exact integer's band is its one right value. */
bool lb_band_weigh(lb_band *band, uint64_t first, size_t count, const void *got,
                   const lb_truth *truth, lb_fates *fates, lb_error *error);

/* The band of one result, in the output's type. Its ends are NaN if the result must be. */
typedef struct {
    double low, high;
    bool may_be_nan;
} lb_band_ends;

bool lb_band_at(lb_band *band, uint64_t position, lb_band_ends *ends, lb_error *error);

#endif
