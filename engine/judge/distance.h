/* How far one result is from the exact value. A screen tells where it can, and the oracle
 * elsewhere. */
#ifndef LB_ENGINE_JUDGE_DISTANCE_H
#define LB_ENGINE_JUDGE_DISTANCE_H

#include "engine/judge/finding.h"

/* One of a block's answers, as the oracle would give it. */
lb_answer lb_answer_in(const lb_judge *judge, const lb_truth *truth, size_t index);

/* Whether a cast gives a small float a number that it cannot hold or come near. Its right result
 * is then a convention, and there is no error to measure from it. */
bool lb_is_unheld(const lb_judge *judge, const lb_sample *sample);

/* Whether a figure between `low` and `high` has certain digits, or cannot raise the maximum. */
bool lb_settles(long double low, long double high, long double maximum);

/* Sets the finding's distance. `truth` is where the answer came from, or null if the oracle has
 * just given it. */
bool lb_measure(const lb_judge *judge, const lb_truth *truth, size_t index, lb_finding *finding,
                lb_error *error);

/* Gives a complex result its answer and its distance from a screen, which lb_measure then keeps.
 * False if that leaves either in doubt, or the result may be special. */
bool lb_screen_and_measure(const lb_judge *judge, lb_answer *answer, lb_finding *finding);

/* Adds to an answer what a truth does not say: whether `want` is the exact value, or else that has
 * no known side. */
bool lb_sharpen_answer(const lb_judge *judge, const lb_truth *truth, size_t index,
                       const lb_value *in, lb_answer *answer, lb_error *error);

/* A real result beside one of a block's answers, in long doubles, which hold those of f64. */
typedef struct {
    long double unit, units, size, offset, radius; /* the last four as in lb_screened */
    uint64_t nearest;
} lb_beside;

lb_beside lb_put_beside(const lb_judge *judge, const lb_truth *truth, size_t index, uint64_t got);

#endif
