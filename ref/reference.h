/* What an op's reference provides. Private to ref/, so that MPFR stays inside this folder. */
#ifndef LB_REF_REFERENCE_H
#define LB_REF_REFERENCE_H

#include <stdint.h>
#include <stdio.h>

#include <mpfi.h>
#include <mpfr.h>

#include "ref/oracle.h"

/* Either both ends are the number itself (NaN and infinities too), or it lies strictly between
 * them. The ends come with the precision that is asked for, and should be good to 32 bits less.
 * Past MPFR's own range, the end further out is an infinity or the one further in is a zero. */
typedef struct {
    mpfr_t low, high;
} lb_enclosure;

typedef struct lb_cell lb_cell;

enum { LB_MAX_TERMS = 14 };

typedef int lb_mpfr_function(mpfr_ptr z, mpfr_srcptr x, mpfr_rnd_t direction);

typedef enum { LB_NOT_PERIODIC, LB_SINE, LB_COSINE, LB_TANGENT } lb_wave;

struct lb_oracle {
    const lb_reference *reference;
    lb_params params;
    uint64_t calls;
    mpfr_t x[LB_MAX_INPUTS][2]; /* the parts of the inputs, exactly */
    lb_enclosure z[2];
    mpfr_prec_t precision;
    lb_answer answer;
    lb_cell *cells; /* the Taylor screen's models, built as inputs need them */
};

struct lb_reference {
    int inputs;
    /* Encloses each part of the real or complex number that the op rounds: sets oracle->z from
     * oracle->x. False if that could not be proved. */
    bool (*enclose)(lb_oracle *oracle);
    lb_mpfr_function *value; /* for the `enclose` of functions.c */
    /* For an op that a rule defines: the result for that number. Otherwise it is the nearest. */
    uint64_t (*rule)(const lb_params *params, mpfr_ptr z, lb_mark *mark);
    bool rational; /* so an error can fall exactly on a decimal boundary */

    bool (*screen_serves)(const lb_params *params, uint64_t count);
    void (*screen)(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth);

    /* For the Taylor screen. c[k] encloses the kth derivative over k!, for every point of x
     * and every k < LB_MAX_TERMS. */
    void (*series)(mpfi_t *c, mpfi_srcptr x);
    float domain[2]; /* outside it, the result is NaN */
    lb_wave wave;    /* if there is one, the series serves only |x| < 1 */
};

/* A rational z that this precision leaves undecided is exactly on the boundary: the numerators and
 * denominators of every op have under 10,000 bits. */
enum { LB_FIRST_PRECISION = 128, LB_LAST_PRECISION = 32768 };

/* Doubles the precision of oracle->z. */
bool lb_oracle_refine(lb_oracle *oracle, lb_error *error);

/* As in lb_truth. `level`: z is finite, and a right result has error 0. */
typedef struct {
    double offset, radius;
    bool level;
} lb_location;

/* Where the z that the oracle was last asked about lies beside `want`. Not for rules. */
bool lb_oracle_locate(lb_oracle *oracle, lb_location *place, lb_error *error);

static inline bool lb_is_point(const lb_enclosure *z) {
    return mpfr_nan_p(z->low) || mpfr_equal_p(z->low, z->high);
}

/* The end that is nearer to zero, and the other. */
static inline mpfr_ptr lb_near_end(lb_enclosure *z) {
    return mpfr_signbit(z->low) ? z->high : z->low;
}

static inline mpfr_ptr lb_far_end(lb_enclosure *z) {
    return mpfr_signbit(z->low) ? z->low : z->high;
}

/* Completes an enclosure whose low end was rounded toward zero, with this ternary value. */
void lb_enclose_truncated(lb_enclosure *z, int inexact);

/* The exponent of the unit in which errors against z are measured. */
long lb_unit_exponent(const lb_type_info *type, lb_enclosure *z);

/* Exact; x has at least 64 bits. */
void lb_set_bits(mpfr_ptr x, const lb_type_info *type, uint64_t bits);
/* The same, but an infinity counts as 2^(emax+1). */
void lb_set_extended(mpfr_ptr x, const lb_type_info *type, uint64_t bits);

/* x rounded once, as IEEE 754 says; integers saturate, and NaN gives 0. `out_of_range` tells
 * whether the rounded value, with no limit on its size, is beyond the type. x is left as it was. */
uint64_t lb_round_bits(const lb_type_info *type, mpfr_ptr x, lb_mode mode, bool *out_of_range);
/* `whole` has at least as many bits as the result needs. */
void lb_round_whole(mpfr_ptr whole, mpfr_srcptr x, lb_mode mode);

#endif
