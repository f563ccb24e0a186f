/* Adds up the shards of a run. */
#ifndef LB_ENGINE_JOBS_MERGE_H
#define LB_ENGINE_JOBS_MERGE_H

#include "engine/jobs/facts.h"
#include "engine/results/result.h"

/* The work of a run that has not finished, and that of a shard that has. */
#define LB_CHECKPOINT_FILE "checkpoint.lastbit"
#define LB_UNFINISHED_FILE "LASTBIT-UNFINISHED.txt" /* the last run there gave no result */
#define LB_TALLIES_FILE "tallies.lastbit"

typedef struct {
    char text[64];
} lb_shard_text;

/* "shard-2-of-8", which is its folder's name. */
lb_shard_text lb_shard_name(lb_shard shard);

/* Finds shards in and below the folders. Unless they are exactly those of one run, it fails and
 * names the ones at fault. The results have no verdicts yet; the caller frees them in any case. */
bool lb_merge_shards(const char *const *folders, size_t count, lb_plan *plan, lb_results *results,
                     lb_facts *facts, lb_error *error);

#endif
