/* Simple inputs: what people type, and kernels take short cuts for. They are the same for every op
 * and every seed. */
#ifndef LB_ENGINE_INPUTS_GEN_SIMPLE_H
#define LB_ENGINE_INPUTS_GEN_SIMPLE_H

#include "engine/inputs/gen.h"

/* How many of so many calls go to simple inputs. */
uint64_t lb_simple_share(uint64_t calls);

/* One for each input of the op, with `count` values. `limits` is null, or has one for each. */
bool lb_gen_simple(lb_gen_source *sources, uint64_t count, const lb_limits *limits,
                   const lb_gen **gens, lb_error *error);

#endif
