/* What the right answer is. The oracle asks MPFR about one input; a screen encloses the answers to
 * a block of inputs, and marks those that it cannot prove. Neither trusts the host's libm.
 */
#ifndef LB_REF_EXACT_ORACLE_H
#define LB_REF_EXACT_ORACLE_H

#include "core/error.h"
#include "core/params.h"
#include "ref/exact/piece.h"

/* A null reference stands for a rule whose answers the caller knows: see lb_oracle_assume. */
bool lb_is_rule(const lb_reference *reference);
/* Whether it has a Taylor series. */
bool lb_is_smooth(const lb_reference *reference);

lb_oracle *lb_oracle_new(const lb_reference *reference, const lb_params *params);
void lb_oracle_free(lb_oracle *oracle);
uint64_t lb_oracle_calls(const lb_oracle *oracle);

/* A result over rows has no inputs of its own. Its oracle answers for this position. */
void lb_oracle_aim(lb_oracle *oracle, uint64_t position);

/* Each of these two sets the z that the functions after them speak of. */
bool lb_oracle_ask(lb_oracle *oracle, const lb_value *in, lb_answer *answer, lb_error *error);
/* As lb_oracle_ask, but it seeks no side of a `want` other than 0 once that has no error. */
bool lb_oracle_glance(lb_oracle *oracle, const lb_value *in, lb_answer *answer, lb_error *error);
void lb_oracle_assume(lb_oracle *oracle, lb_value want);

/* After an answer that is `sideless`, every question takes z to lie on this side of `want`, until
 * the side is LB_SIDE_UNKNOWN again. What holds on all three sides is true. */
void lb_oracle_suppose(lb_oracle *oracle, lb_side side);

/* For an op that approximates: z as a double, rounded to odd, so that it rounds again as z does. */
bool lb_oracle_estimate(lb_oracle *oracle, const lb_value *in, double *z, lb_error *error);

/* Doubles the precision to which z is known. */
bool lb_oracle_refine(lb_oracle *oracle, lb_error *error);

/* Fails with a message that names the input. */
bool lb_oracle_undecided(const lb_oracle *oracle, lb_error *error);

/* Whether a screen serves this function, and pays for a case of `count` inputs. */
bool lb_screen_serves(const lb_reference *reference, const lb_params *params, uint64_t count);
/* It fails if the screen finds a fault in itself. */
bool lb_screen(lb_oracle *oracle, const void *const *in, size_t count, lb_truth *truth,
               lb_error *error);

/* A screen of complex results takes one input at a time. The second is false if none serves, or the
 * answer is in doubt. */
bool lb_screen_serves_complex(const lb_reference *reference, const lb_params *params);
bool lb_screen_complex(const lb_oracle *oracle, const lb_value *in, lb_complex_truth *truth);

/* Whether the screen can also describe pieces. */
bool lb_screen_describes(const lb_oracle *oracle);
/* Takes the piece's first input and its greatest count. Gives it a form, and may shorten it. */
bool lb_describe(lb_oracle *oracle, lb_piece *piece, lb_error *error);

const char *lb_mpfr_version(void);
const char *lb_mpfi_version(void);
const char *lb_gmp_version(void);

#endif
