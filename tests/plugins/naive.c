/* Functions with the flaws that a report should find terms for. */
#include <float.h>
#include <math.h>
#include <stdint.h>

#include "lastbit/kernels.h"

static float flush(float x) {
    return fabsf(x) < FLT_MIN ? copysignf(0, x) : x;
}

/* A little off, so that there is an error to leave. */
static float rough(float y) {
    return isnormal(y) && fabsf(y) < 1e38F &&
                   fmodf(y / fabsf(y) * 1e3F * frexpf(y, &(int){0}), 7) < 1
               ? nextafterf(y, 0)
               : y;
}

static float ndtri(float p) {
    float y = 0;
    lb_ndtri(LB_TUNED, &(lb_tensor){&y, LB_F32, 1, (int64_t[]){1}},
             &(lb_tensor){&p, LB_F32, 1, (int64_t[]){1}}, 1);
    return y;
}

#define FLAWED(name, value)                                                                        \
    float name(float x);                                                                           \
    float name(float x) {                                                                          \
        return value;                                                                              \
    }
#define FLAWED_PAIR(name, value)                                                                   \
    float name(float x, float y);                                                                  \
    float name(float x, float y) {                                                                 \
        return value;                                                                              \
    }

FLAWED(flushing_exp, flush(rough(expf(x))))
FLAWED(saturating_exp, isfinite(x) ? fminf(flush(expf(x)), FLT_MAX) : expf(x))
FLAWED(flushing_log, rough(logf(flush(x))))
FLAWED(flushing_sin, sinf(flush(x)))
FLAWED(unsigned_sin, sinf(flush(x) + 0))
FLAWED(naive_tanh, (expf(2 * x) - 1) / (expf(2 * x) + 1))
FLAWED(naive_expm1, expf(x) - 1)
FLAWED(naive_gelu, 0.5F * x * (1 + erff(x * 0.70710678F)))
FLAWED(holed_sqrt, (x > 2.5F && x < 2.7F) || x == 100 ? NAN : rough(sqrtf(x)))
FLAWED(twice_flawed_ndtri, ndtri(x) * (x > 0.3F && x < 0.31F   ? 1.0001F
                                       : x > 0.9F && x < 0.92F ? 1.000003F
                                                               : 1))
FLAWED(twice_flawed_nan_ndtri,
       x > 0.7F && x < 0.71F ? NAN : ndtri(x) * (x > 0.01F && x < 0.012F ? 1.0001F : 1))
FLAWED(input, x)
FLAWED(zeros, ((void)x, 0))
FLAWED_PAIR(flushing_mul, flush(flush(x) * flush(y)))
FLAWED_PAIR(naive_pow, expf(y *logf(x)))
FLAWED_PAIR(naive_hypot, sqrtf(x *x + y * y))

int32_t truncating(float x);
int32_t truncating(float x) {
    return fabsf(x) < 0x1p31F ? (int32_t)x : INT32_MIN;
}

int32_t float_div(int32_t x, int32_t y);
int32_t float_div(int32_t x, int32_t y) {
    return (int32_t)floorf((float)x / (float)y);
}

void naive_sincos(float x, float *sine, float *cosine);
void naive_sincos(float x, float *sine, float *cosine) {
    *sine = flushing_sin(x);
    *cosine = sinf(x + 1.57079637F);
}
