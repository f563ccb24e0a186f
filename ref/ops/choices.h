/* Where vendors differ on a small float's result, lastbit has one default. Each other choice is a
 * clause of a contract. docs/small.md says whose they are. */
#ifndef LB_REF_OPS_CHOICES_H
#define LB_REF_OPS_CHOICES_H

#include "core/params.h"

/* Each is "key=value", and the list ends with a null. A set of them has a bit for each. */
extern const char *const lb_choice_names[];

enum { LB_LARGEST_CHOICE = 5 }; /* overflow=largest */

/* Those that hold for a type of result, with its mode and its `sat`. */
unsigned lb_choices_for(const lb_params *params);

/* Those of `choices` by which the number x may become `got`. Each holds on an interval of x. */
unsigned lb_choices_giving(unsigned choices, const lb_params *params, double x, uint64_t got);

#endif
