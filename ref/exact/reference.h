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
    bool rational;    /* z is, so an error can fall exactly on a decimal boundary */
    bool assumed;     /* z is `want`, as lb_oracle_assume sets it */
    bool reduced;     /* z was too large for an integer that wraps, and is its remainder */
    lb_side supposed; /* see lb_oracle_suppose */
    unsigned lefts;   /* see lb_oracle_lean */
    lb_value in[LB_MAX_INPUTS];
    uint64_t position; /* see lb_oracle_aim */
    lb_answer answer;
    void *kept; /* by the screen, from one block to the next */
    struct lb_recalled {
        bool is_there;
        lb_value in[LB_MAX_INPUTS], want;
        uint8_t mark;
        double offset, radius;
    } recalled[2]; /* see lb_oracle_recall; by the sign of the first input */
};

typedef bool lb_screen_function(lb_oracle *oracle, const void *const *in, size_t count,
                                lb_truth *truth, lb_error *error);

typedef bool lb_piece_function(lb_oracle *oracle, lb_piece *piece, lb_error *error);

/* c[k] encloses the kth derivative over k!, for every point of x and every k < terms. There is
 * room for two coefficients even if one is asked for. */
typedef void lb_series_function(const lb_reference *reference, mpfi_t *c, int terms, mpfi_srcptr x);

/* What a function does on all of an interval. A hair is too small to count as an error. */
typedef struct {
    enum {
        LB_UNCLEAR, /* it may have a pole there, or switch between cases */
        LB_SMOOTH,
        LB_LEVEL, /* it is NaN or past the range, or a constant and perhaps a hair */
        LB_LINE   /* it is x times a signed power of two, and perhaps a hair */
    } kind;
    int side;      /* +1 if the hair adds to the magnitude, -1 if it takes from it, else 0 */
    double hair;   /* at least its size; 0 for none */
    double factor; /* the constant or the power of two; NaN where the oracle must tell */
} lb_outline;

struct lb_reference {
    int inputs;
    /* For a reference that has state: makes the copy that one oracle uses, and frees it. */
    const lb_reference *(*open)(const lb_reference *reference, const lb_params *params);
    void (*close)(const lb_reference *copy);
    /* Encloses each part of the real or complex number that the op rounds: sets oracle->z from
     * oracle->x. False if that could not be proved. */
    bool (*enclose)(lb_oracle *oracle);
    lb_mpfr_function *value; /* for the `enclose` of functions.c */
    /* For an op that a rule defines: the result for that number. Otherwise it is the nearest. */
    uint64_t (*rule)(const lb_params *params, mpfr_ptr z, lb_mark *mark);
    bool floors;   /* the rule rounds down whatever the mode, so it has no ties */
    bool rational; /* z can be, unless `enclose` says otherwise for an input */

    bool (*screen_serves)(const lb_params *params, uint64_t count);
    lb_screen_function *screen;
    bool (*screen_complex)(const lb_params *params, const lb_value *in, lb_complex_truth *truth);
    lb_piece_function *describe; /* these two may be null */
    void (*forget)(void *kept);

    /* For the Taylor screen, and for formulas that call the function. */
    lb_series_function *series;
    lb_outline (*outline)(const lb_reference *reference, mpfi_srcptr x); /* in place of a domain */
    const struct lb_algebraic_slope *slope; /* for a series of that kind */
    float domain[2];                        /* outside it, the result is NaN */
    lb_wave wave;                           /* if there is one, the series serves only |x| < 1 */
};

/* A rational z that this precision leaves undecided is exactly on the boundary: the numerators and
 * denominators of every op have under 10,000 bits. */
enum { LB_FIRST_PRECISION = 128, LB_LAST_PRECISION = 32768, LB_MOST_HEIGHT = 10000 };

/* No figure depends on the digits of a z below 2^-LB_FAR or above 2^LB_FAR. */
enum { LB_FAR = 8192 };

/* Each decision about an error compares a multiple of z with sums of products of two doubles, over
 * a power of ten up to 10^12. So it is the same for every z on one side of a fraction p/q, and
 * within 2^-LB_CLOSE / q of it. */
enum { LB_CLOSE = 3400 };

#endif
