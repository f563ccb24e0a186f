/* A run's work so far, in a file: what run it is, enough of its plan to write its report, and each
 * row's tally with the chunks that are in it. A finished shard is the same file.
 *
 * Structures are stored as they lie in memory, so only the build that wrote a file may read it. */
#ifndef LB_ENGINE_JOBS_CHECKPOINT_H
#define LB_ENGINE_JOBS_CHECKPOINT_H

#include "engine/jobs/facts.h"
#include "engine/plan/identity.h"
#include "engine/results/result.h"
#include "io/journal.h"

typedef struct {
    lb_identity identity;
    const lb_plan *plan;
    lb_results *results;
    lb_facts *facts;
    lb_journal journal;
    lb_record record;
} lb_checkpoint;

/* Writes all that is known so far to a new file, which then replaces the one at `path`. */
bool lb_checkpoint_start(lb_checkpoint *checkpoint, const char *path, lb_error *error);
/* Adds those of these rows that have changed. */
bool lb_checkpoint_save(lb_checkpoint *checkpoint, lb_result *rows, size_t count, lb_error *error);
/* Call it even if starting failed. */
bool lb_checkpoint_close(lb_checkpoint *checkpoint, lb_error *error);

/* The plan, unless it is null, gets cases that can be reported but not run. */
bool lb_checkpoint_describe(const char *path, lb_identity *identity, lb_plan *plan,
                            lb_error *error);
/* Gives each row its latest state, and adds the facts. The results are those of the file's plan.
 *
 * An error, or a kernel's being killed from outside, may be the doing of whatever ended the run. So
 * a run that is `resuming` takes such a row from before that, and finds out again. */
bool lb_checkpoint_load(const char *path, bool resuming, lb_results *results, lb_facts *facts,
                        lb_error *error);

#endif
