/* What makes two runs the same run, so that their tallies may be added up: the program, the seed,
 * the plan, and the contents of the kernels. Paths, hosts and the number of workers do not. */
#ifndef LB_ENGINE_PLAN_IDENTITY_H
#define LB_ENGINE_PLAN_IDENTITY_H

#include "engine/plan/chunks.h"
#include "engine/plan/plan.h"

typedef struct {
    uint64_t program, seed, plan;
    uint64_t mpfr_only;
    char isa[16]; /* as --isa gave it */
    lb_shard shard;
    int64_t started; /* in seconds since 1970; the shards of a run may differ in it */
} lb_identity;

/* A hash of this program's file, which holds the built-in kernels and the references. */
bool lb_program_id(uint64_t *id, lb_error *error);

/* Sets each row's ids and replay flags, and the identity's first three. A library gets `timeout`
 * seconds to load. */
bool lb_identify(lb_plan *plan, double timeout, lb_identity *identity, lb_error *error);

/* Equal for the shards of one run. */
uint64_t lb_identity_hash(const lb_identity *identity);

/* Fails with the first way in which a run differs from the one before. */
bool lb_same_run(const lb_identity *before, const lb_plan *plan_before, const lb_identity *now,
                 const lb_plan *plan_now, lb_error *error);

#endif
