/* The walk that finds the bands. */
#ifndef LB_REF_TENSORS_BAND_WALK_H
#define LB_REF_TENSORS_BAND_WALK_H

#include "ref/tensors/band_steps.h"

/* To find a limit, huge numbers stand in for the inputs' infinities, in two ways. Where both give a
 * result, it does not depend on them. In attention they stand in for NaNs too, which a mask may
 * hide. */
typedef enum { LB_AS_GIVEN, LB_RISING_STAND_INS, LB_FALLING_STAND_INS } lb_stand_ins;

#define LB_STAND_IN 0x1p200

typedef struct {
    lb_walk walk;
    lb_arithmetic arithmetic;
    lb_stand_ins stand_ins;
    unsigned positions; /* as lb_uses has it */
    bool hides_nans;
    lb_band_steps *steps;
    lb_column terms;
} lb_band_walk;

/* Null if memory runs out. */
lb_band_walk *lb_band_walk_new(lb_operands *operands, lb_arithmetic arithmetic,
                               lb_stand_ins stand_ins);
void lb_band_walk_free(lb_band_walk *walk);

#endif
