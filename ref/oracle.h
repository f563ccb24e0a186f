/* What the right answer is. The oracle asks MPFR about one input; a screen encloses the answers to
 * a block of inputs, and marks those that it cannot prove. Neither trusts the host's libm.
 *
 * z is the exact value and `want` the one right result. Where a rule defines the op, z is `want`.
 */
#ifndef LB_REF_ORACLE_H
#define LB_REF_ORACLE_H

#include "core/array.h"
#include "core/error.h"
#include "core/params.h"
#include "ref/figures.h"

typedef struct lb_reference lb_reference;

extern const lb_reference lb_ref_cast, lb_ref_round, lb_ref_div_float, lb_ref_div_integer,
    lb_ref_div_complex;
extern const lb_reference lb_ref_exp, lb_ref_exp2, lb_ref_expm1, lb_ref_log, lb_ref_log2,
    lb_ref_log10, lb_ref_log1p, lb_ref_sqrt, lb_ref_rsqrt, lb_ref_cbrt, lb_ref_sin, lb_ref_cos,
    lb_ref_tan, lb_ref_asin, lb_ref_acos, lb_ref_atan, lb_ref_sinh, lb_ref_cosh, lb_ref_tanh,
    lb_ref_erf, lb_ref_erfc, lb_ref_erfinv, lb_ref_ndtri;

/* A null reference stands for a rule whose answers the caller knows: see lb_oracle_assume. */
bool lb_is_rule(const lb_reference *reference);

typedef enum {
    LB_PLAIN,
    LB_OUT_OF_RANGE, /* an overflow, an invalid integer, or padding: a contract may allow more */
    LB_REFUSED,      /* there is no result, and the call must be refused */
    LB_IN_DOUBT      /* the screen leaves this input to the oracle */
} lb_mark;

typedef struct {
    lb_value want;
    lb_mark mark;
    bool finite;      /* z is */
    bool beyond[2];   /* this part of z is NaN, infinite, or at least 2^(emax+1) */
    bool tiny[2];     /* it is below the least normal */
    bool by_class;    /* a complex result of which only the class counts: zero, infinity or NaN */
    bool or_infinity; /* a NaN by class, where C's Annex G also permits an infinity */
} lb_answer;

typedef struct {
    double rtol, atol, share;
} lb_tolerance;

/* How far a result y is from z. */
typedef struct {
    lb_ulps ulps;
    bool below;                  /* y < z */
    long double error, abs, rel; /* in ULP; |y - z|; that over |z| + 1e-7 */
    bool misses;                 /* the tolerance, if one was given */
} lb_distance;

#define LB_REL_FLOOR 1e-7L

/* A smaller |y - z| counts as 0: no precision would find the digits of 1 - tanh(1e30). The floor
 * is below x^3 / 6 for the least x, so that the error of x as sin(x) always counts. */
static inline long double lb_least_error(lb_type type) {
    return lb_types[type].part == LB_F64 ? 1e-1000L : 1e-150L;
}

typedef struct lb_oracle lb_oracle;

lb_oracle *lb_oracle_new(const lb_reference *reference, const lb_params *params);
void lb_oracle_free(lb_oracle *oracle);
uint64_t lb_oracle_calls(const lb_oracle *oracle);

/* Each of these two sets the z that the functions after them speak of. */
bool lb_oracle_ask(lb_oracle *oracle, const lb_value *in, lb_answer *answer, lb_error *error);
void lb_oracle_assume(lb_oracle *oracle, lb_value want);

/* `got` has no NaN, and equals `want` in each part that is beyond the range. */
bool lb_oracle_measure(lb_oracle *oracle, lb_value got, const lb_tolerance *tolerance,
                       lb_distance *distance, lb_error *error);

enum { LB_BLOCK = 2048 }; /* the most inputs that a screen takes at once */

/* The answers to a block of inputs with real results.
 *
 * Unless a rule defines the op or `want` is NaN, (|z| - |want|) / unit is within radius +
 * 2^-51 |offset| of `offset`. The offset is NaN for an infinite z; an infinite `want` counts as
 * 2^(emax+1). Where `want` is a power of two the offset's sign is certain, and so is the unit. */
typedef struct {
    _Alignas(64) unsigned char want[LB_BLOCK * sizeof(uint64_t)];
    double offset[LB_BLOCK], radius[LB_BLOCK];
    uint8_t mark[LB_BLOCK];
    lb_bit_range range; /* of the first inputs; the caller sets it */
    bool level; /* all the answers are the same, and a right result has error 0. A screen may set it
                 */
} lb_truth;

/* Whether f32 results are finite, and strictly between the same two powers of two. Then any z that
 * rounds to one of them has the same unit. */
static inline bool lb_inside_one_binade(const void *want, size_t count) {
    lb_bit_range wants = lb_array_range(LB_F32, want, count);
    return (wants.least - 1) >> 23 == wants.most >> 23 &&
           lb_is_finite(&lb_types[LB_F32], wants.most);
}

/* Writes the oracle's answer to one input into a block. */
bool lb_oracle_record(lb_oracle *oracle, const lb_value *in, lb_truth *truth, size_t index,
                      lb_error *error);

/* Whether a screen serves this function, and pays for a case of `count` inputs. */
bool lb_screen_serves(const lb_reference *reference, const lb_params *params, uint64_t count);
void lb_screen(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth);

/* One part of the real number that the op rounds, for people. */
typedef struct {
    char digits[80];
    bool has_neighbours;   /* it is finite */
    uint64_t below, above; /* equal if it is representable */
    bool tie;
} lb_explanation;

bool lb_oracle_explain(lb_oracle *oracle, const lb_value *in, lb_explanation parts[2],
                       lb_error *error);

const char *lb_mpfr_version(void);
const char *lb_mpfi_version(void);
const char *lb_gmp_version(void);

#endif
