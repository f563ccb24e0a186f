/* sin, cos and tan from |x| = 1 on, where one binade holds more periods than models could cover. */
#ifndef LB_REF_SCREENS_WAVE_MODEL_H
#define LB_REF_SCREENS_WAVE_MODEL_H

#include "ref/exact/reference.h"

enum { LB_WAVE_TERMS = 9 };

typedef struct {
    lb_wave wave;
    double rate[3]; /* x times their sum is x in quarter turns, less some whole turns */
    double cosine[LB_WAVE_TERMS], sine[LB_WAVE_TERMS];
    double radius; /* in ULP */
} lb_wave_model;

/* For the f32 inputs that have the exponent field of these bits. */
void lb_wave_build(lb_wave wave, uint32_t bits, lb_wave_model *model);

/* Proposes each result, and leaves z - want in `offset`: right to within the radius, or else far
 * too large for the proposal to pass. */
void lb_wave_evaluate(const lb_wave_model *model, const uint32_t *x, size_t count, float *want,
                      double *offset);

#endif
