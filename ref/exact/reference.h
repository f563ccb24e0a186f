/* What an op's reference provides. Private to ref/, so that MPFR stays inside this folder. */
#ifndef LB_REF_EXACT_REFERENCE_H
#define LB_REF_EXACT_REFERENCE_H

#include "core/error.h"
#include "core/params.h"
#include "ref/exact/interval.h"
#include "ref/exact/piece.h"
#include "ref/exact/rounding.h"

enum { LB_MAX_TERMS = 14 };

typedef enum { LB_NOT_PERIODIC, LB_SINE, LB_COSINE, LB_TANGENT } lb_wave;

struct lb_oracle {
    const lb_reference *reference;
    lb_params params;
    uint64_t calls;
    mpfr_t x[LB_MAX_INPUTS][2]; /* the parts of the inputs, exactly */
    lb_enclosure z[2];
    mpfr_prec_t precision;
    lb_answer answer;
    void *kept; /* by the screen, from one block to the next */
};

typedef bool lb_screen_function(lb_oracle *oracle, const void *const *in, size_t count,
                                lb_truth *truth, lb_error *error);

typedef bool lb_piece_function(lb_oracle *oracle, lb_piece *piece, lb_error *error);

struct lb_reference {
    int inputs;
    /* Encloses each part of the real or complex number that the op rounds: sets oracle->z from
     * oracle->x. False if that could not be proved. */
    bool (*enclose)(lb_oracle *oracle);
    lb_mpfr_function *value; /* for the `enclose` of functions.c */
    /* For an op that a rule defines: the result for that number. Otherwise it is the nearest. */
    uint64_t (*rule)(const lb_params *params, mpfr_ptr z, lb_mark *mark);
    bool floors;   /* the rule rounds down whatever the mode, so it has no ties */
    bool rational; /* so an error can fall exactly on a decimal boundary */

    bool (*screen_serves)(const lb_params *params, uint64_t count);
    lb_screen_function *screen;
    lb_piece_function *describe; /* these two may be null */
    void (*forget)(void *kept);

    /* For the Taylor screen. c[k] encloses the kth derivative over k!, for every point of x
     * and every k < LB_MAX_TERMS. */
    void (*series)(const lb_reference *reference, mpfi_t *c, mpfi_srcptr x);
    const struct lb_algebraic_slope *slope; /* for a series of that kind */
    float domain[2];                        /* outside it, the result is NaN */
    lb_wave wave;                           /* if there is one, the series serves only |x| < 1 */
};

/* A rational z that this precision leaves undecided is exactly on the boundary: the numerators and
 * denominators of every op have under 10,000 bits. */
enum { LB_FIRST_PRECISION = 128, LB_LAST_PRECISION = 32768 };

#endif
