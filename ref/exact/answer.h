/* The forms in which references answer.
 *
 * z is the exact value and `want` the one right result. Where a rule defines the op, z is `want`.
 */
#ifndef LB_REF_EXACT_ANSWER_H
#define LB_REF_EXACT_ANSWER_H

#include "core/array.h"
#include "ref/exact/figures.h"

typedef struct lb_reference lb_reference;
typedef struct lb_oracle lb_oracle;

typedef enum {
    LB_PLAIN,
    LB_OUT_OF_RANGE, /* an overflow, an invalid integer, or padding: a contract may allow more */
    LB_REFUSED,      /* there is no result, and the call must be refused */
    LB_IN_DOUBT,     /* this input is left to the oracle */
    LB_SIDELESS,     /* so is its side of `want`, which only a result of other bits can need */
    LB_BLUNT         /* only within a screen: see ref/screens/blunt.h */
} lb_mark;

/* Where |z| lies beside the size of a value. */
typedef enum { LB_INSIDE = -1, LB_EXACTLY, LB_OUTSIDE, LB_SIDE_UNKNOWN } lb_side;

typedef struct {
    lb_value want;
    lb_mark mark;
    bool finite;    /* z is; and if it is beyond the range, `want` is an infinity */
    bool beyond[2]; /* this part of z is not finite, or is a whole step past the largest value */
    bool tiny[2];   /* it is below the least normal */
    bool overflows, exact; /* a finite z does; z is known to be `want` */
    bool by_class;    /* a complex result of which only the class counts: zero, infinity or NaN */
    bool or_infinity; /* a NaN by class, where C's Annex G also permits an infinity */
    /* z is `want` or a hair to either side, where that could tell: `want` is a power of two, a
     * subnormal, or a zero, which may then have either sign. See lb_oracle_suppose. */
    bool sideless;
    bool leans; /* a derivative in z may be at a kink: see ref/exact/kinks.h */
} lb_answer;

/* How far a result y is from z. */
typedef struct {
    lb_ulps ulps;
    bool below;                     /* y < z */
    long double error, abs, rel;    /* in ULP; |y - z|; that over |z| + 1e-7 */
    long double radius, unit, size; /* the doubt in `error`; one ULP; |z| */
} lb_distance;

#define LB_REL_FLOOR 1e-7L

/* A smaller |y - z| counts as 0: no precision would find the digits of 1 - tanh(1e30). The floor
 * is below x^3 / 6 for the least x, so that the error of x as sin(x) always counts. */
static inline long double lb_least_error(lb_type type) {
    return lb_types[type].part == LB_F64 ? 1e-1000L : 1e-150L;
}

enum { LB_BLOCK = 2048 }; /* the most inputs that a screen takes at once */

/* The answers to a block of inputs with real results.
 *
 * Unless a rule defines the op or `want` is NaN, (|z| - |want|) / unit is within radius +
 * 2^-51 |offset| of `offset`. The offset is NaN for an infinite z; an infinite `want` counts as
 * 2^(emax+1). Where `want` is a power of two the offset's sign is certain, and so is the unit,
 * unless the mark is LB_SIDELESS: then the offset is 0, and `want` itself has error 0.
 * In a directed mode all that holds of `nearest`, the answer of LB_RINT, in place of `want`. */
typedef struct {
    _Alignas(64) unsigned char want[LB_BLOCK * sizeof(uint64_t)];
    unsigned char nearest[LB_BLOCK * sizeof(uint64_t)]; /* only in a directed mode */
    double offset[LB_BLOCK], radius[LB_BLOCK];
    uint8_t mark[LB_BLOCK];
    lb_bit_range range; /* of the first inputs; the caller sets it */
    bool flat;          /* a screen found one answer for all, and a right result has error 0 */
} lb_truth;

/* The answer to one input with a finite complex result. Each part of z is within `radius` of
 * `value` plus `excess`, where `value` is that of `want`. The unit is the larger part's. */
typedef struct {
    lb_value want;
    long double excess[2];
    double value[2], radius[2], unit;
    bool tiny[2];
} lb_complex_truth;

/* For a complex type of up to 64 bits. */
static inline void lb_parts_to_doubles(lb_type type, lb_value value, double *out) {
    uint64_t stored = value.part[0] | value.part[1] << 8 * lb_part_of(type)->size;
    lb_array_to_doubles(lb_types[type].part, &stored, 2, out);
}

#define LB_SHARP 0x1p-22 /* the most doubt in a term of a mean, beside that term or the mean */

/* Covers the rounding of the few double operations between an offset and an error. */
#define LB_SLACK 0x1p-49

#endif
