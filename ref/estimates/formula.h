/* The reference of any formula, which it reads from the op's params.
 *
 * The oracle works in the numbers of ref/formulas/number.h. The screen works in estimates, and for
 * a sweep in f32 it first tries the Taylor screen. */
#ifndef LB_REF_ESTIMATES_FORMULA_H
#define LB_REF_ESTIMATES_FORMULA_H

#include "ref/estimates/column.h"
#include "ref/formulas/evaluator.h"

/* An integer result is the nearest, ties to even. Out of range, it wraps if every input is an
 * integer too, and otherwise saturates as a cast does. With `refuses`, a result that is not finite
 * must be refused, and so must one out of range if the op has one type. */
const lb_reference *lb_formula_reference(int inputs, lb_kind result, bool refuses);

/* For a formula over rows, whose oracle has a position in place of inputs. The function works the
 * result out. It returns the oracle's evaluator, which has the program, with its steps for `sat`.
 */
typedef const lb_number *lb_result_function(void *context, const lb_frame *frame,
                                            uint64_t position);
lb_evaluator *lb_formula_delegate(lb_oracle *oracle, lb_result_function *find, void *context);

/* Writes the answers that the known lanes settle into a truth, from `first` on. */
void lb_write_answers(lb_oracle *oracle, const lb_column *column, lb_lane_set known,
                      lb_truth *truth, size_t first);

#endif
