/* gen.ties: inputs on and beside each op's rounding boundaries. */
#ifndef LB_ENGINE_OPS_TIES_H
#define LB_ENGINE_OPS_TIES_H

#include "core/params.h"
#include "core/value.h"

/* The inputs of one result. */
typedef void lb_tie_function(const lb_params *params, uint64_t seed, lb_value in[LB_MAX_INPUTS]);

lb_tie_function lb_cast_tie, lb_round_tie, lb_div_tie;

#endif
