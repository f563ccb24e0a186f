/* A value that is written as a formula. */
#ifndef LB_REF_FORMULAS_CONSTANT_H
#define LB_REF_FORMULAS_CONSTANT_H

#include "core/error.h"
#include "core/type.h"

/* As lb_parse_value, but it also takes a formula with no inputs, such as -pi/2. That is worked out
 * exactly, and rounded once. */
bool lb_parse_constant(const lb_type_info *type, const char *text, uint64_t *bits, lb_error *error);

#endif
