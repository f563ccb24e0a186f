/* The screen for sweeps of two 16-bit inputs. A strip is LB_STRIP pairs that share x, and whose y
 * counts up from a multiple of that.
 *
 * Estimates give each step that reads only x once for that x, and each that reads only y once for
 * the case. The few steps that read both are plain doubles, with one bound for the whole strip. */
#ifndef LB_REF_ESTIMATES_STRIPS_H
#define LB_REF_ESTIMATES_STRIPS_H

#include "ref/exact/oracle.h"

enum { LB_STRIP = 128 };

#define LB_MOST_DOUBT 0x1p-40
#define LB_VAST 0x1p640

/* A value has the sign of its z. It is a zero, an infinity or NaN only if z is. Otherwise z is
 * within doubt * |value| of it, but for two ends of the range:
 * - if |value| is at most `faint`, then |z| is only known to be at most faint * (1 + doubt);
 * - if it is LB_VAST or more, then |z| is over half of LB_VAST, and `most` is infinite. */
typedef struct {
    const double *value;
    const double *rest; /* if not null, each finite z is exactly its value plus this */
    double doubt, faint;
    double grain, most; /* a power of two that divides each finite value; at least their sizes */
} lb_strip;

typedef struct lb_strips lb_strips;

/* Whether they serve an op that has a formula. */
bool lb_strips_serve(const lb_params *params, uint64_t count);
/* Null if memory runs out. */
lb_strips *lb_strips_new(const lb_params *params);
void lb_strips_free(lb_strips *strips);

/* Whether `count` pairs are whole strips of one x. */
bool lb_are_strips(const void *const *in, size_t count);

/* For the first pair's bits. It lasts until the next call. Null if some value is in doubt. */
const lb_strip *lb_strip_at(lb_strips *strips, uint16_t x, uint16_t y);

/* Whether the oracle's last z agrees with what the strip says of a place. */
bool lb_strip_agrees(const lb_strip *strip, size_t index, const lb_oracle *oracle);

#endif
