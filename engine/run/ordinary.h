/* Chooses the inputs of a case's repeats: those of its own that are most like everyday numbers.
 * A wrong lane shows nothing on a NaN, and a kernel need not work outside its case's inputs. */
#ifndef LB_ENGINE_RUN_ORDINARY_H
#define LB_ENGINE_RUN_ORDINARY_H

#include "engine/run/shapes.h"

enum { LB_CANDIDATES = 512 };

/* Each array is packed, whatever the size of its elements. */
typedef struct {
    size_t count;
    lb_value in[LB_MAX_INPUTS][LB_CANDIDATES];
} lb_some_inputs;

static inline lb_value lb_input_among(const lb_case *c, const lb_some_inputs *inputs, int input,
                                      size_t index) {
    return lb_load(c->params.in[input], inputs->in[input], index);
}

/* The same after the twist, unless that takes it outside the span of that input's values. */
lb_value lb_twisted_input(const lb_case *c, const lb_some_inputs *inputs, int input, size_t index,
                          lb_twist twist);

/* By the inputs alone, the best first. There are none if the case's inputs must all be refused. */
bool lb_find_candidates(const lb_case *c, lb_some_inputs *candidates, lb_error *error);

/* Chooses `count` of the candidates, some perhaps twice, by their results too. If both zeros and
 * other results are ordinary, they take turns. */
void lb_choose_ordinary(const lb_case *c, const lb_some_inputs *candidates, const void *results,
                        size_t count, size_t *chosen);

#endif
