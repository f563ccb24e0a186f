/* gen.search. Its first positions are slots, which a search fills for each kernel with the worst
 * inputs that it finds. The op's edges follow them. Read as it is, a slot holds a random input. */
#ifndef LB_ENGINE_INPUTS_GEN_SEARCH_H
#define LB_ENGINE_INPUTS_GEN_SEARCH_H

#include "engine/inputs/gen.h"

/* Each island searches on its own, with an equal part of the calls and the slots. */
enum { LB_ISLANDS = 8, LB_LEAST_SEARCH = 100 };

/* Those of an op's edges that are within the limits, for each input, combined. If there
 * are limits, their ends are among them. */
bool lb_gen_crossed_edges(lb_gen_source *sources, const lb_limits *limits, const lb_gen **gens,
                          lb_error *error);

/* One for each input of the op. `limits` is null, or has one for each. */
bool lb_gen_search(lb_gen_source *sources, uint64_t calls, const lb_limits *limits,
                   const lb_gen **gens, lb_error *error);

/* 0 for a generator of any other kind. */
uint64_t lb_search_calls(const lb_gen *gen);
/* The simple inputs that a search tries first. */
const lb_gen *lb_search_simple(const lb_gen *gen);
/* The slots of one island. */
size_t lb_search_slots(uint64_t calls);

/* Inputs as ranks within the limits: a new one, and one near another. */
uint64_t lb_search_draw(const lb_gen *gen, uint64_t *state);
uint64_t lb_search_vary(const lb_gen *gen, uint64_t rank, uint64_t *state);

#endif
