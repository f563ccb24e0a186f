/* Which results a clause might excuse, so that the review need not try the others. */
#ifndef LB_ENGINE_JUDGE_SUSPECTS_H
#define LB_ENGINE_JUDGE_SUSPECTS_H

#include "engine/judge/finding.h"

/* A complex value counts as of every class. */
unsigned lb_classes_of(lb_type type, lb_value value);
unsigned lb_classes_of_inputs(const lb_judge *judge, const lb_value *in);
double lb_first_part(lb_type type, lb_value value);

/* False only if no offered clause can allow a wrong result. `inputs` are the classes of all its
 * inputs, and `marked` is true unless it is known not to be LB_OUT_OF_RANGE. */
bool lb_may_be_excused(const lb_judge *judge, unsigned inputs, unsigned got, unsigned want,
                       bool marked);

/* The same for one result. `mark` is null if it is not known. */
bool lb_is_suspect(const lb_judge *judge, const lb_value *in, lb_value got, lb_value want,
                   const uint8_t *mark);
/* Whether the review takes it up. */
bool lb_is_tried(const lb_judge *judge, const lb_sample *sample);

/* Offers it a measured result. */
void lb_raise_peak(const lb_judge *judge, lb_peak *peak, const lb_finding *finding);

#endif
