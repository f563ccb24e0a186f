/* What an op provides whose results do not come from the elements at their own place. */
#ifndef LB_ENGINE_OPS_HOOKS_H
#define LB_ENGINE_OPS_HOOKS_H

#include "engine/ops/call.h"
#include "ref/exact/answer.h"

/* For sizes that its signature cannot give: turns the shapes of the case's tensors into those of
 * the operands. A call that must be refused still gets plausible ones, and `fits` is then false. */
typedef bool lb_shapes_hook(const lb_params *params, lb_shape shape[LB_OPERANDS], bool *fits,
                            lb_error *error);

/* For an op that can run in reverse, when the case's tensor is the result: makes the input from
 * that, which has this shape and lies in the output's place. */
typedef void lb_reverse_hook(const lb_call *call, const lb_shape *shape);

/* The truth for `count` elements of one output of a valid call, from `first` on. It points `in` at
 * the values that reports show as their inputs. */
typedef bool lb_truth_hook(const lb_call *call, int output, uint64_t first, size_t count,
                           lb_truth *truth, const void **in, lb_error *error);

#endif
