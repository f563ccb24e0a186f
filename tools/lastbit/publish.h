/* From results to a report folder, for run, check, merge and join. */
#ifndef LB_TOOLS_PUBLISH_H
#define LB_TOOLS_PUBLISH_H

#include "engine/jobs/facts.h"
#include "engine/results/result.h"
#include "reports/console.h"
#include "reports/files/folder.h"
#include "tools/lastbit/commands.h"

#define LB_DEFAULT_OUT "lastbit-out"

typedef struct {
    const lb_options *options;
    lb_plan *plan;
    lb_folder folder;
    lb_report baseline;
    double slack;
    bool replaces_baseline, is_joined;
    lb_facts facts;
    lb_console console;
    lb_results results;
    const volatile sig_atomic_t *interrupted; /* may be null */
} lb_publisher;

/* Before any work: fails if the baseline or the folder will not do. End it even on failure. */
bool lb_publisher_start(lb_publisher *it, const lb_options *options, lb_plan *plan,
                        const char *folder, lb_error *error);
/* The same, but the report that is there keeps its verdict. */
bool lb_publisher_open(lb_publisher *it, const lb_options *options, lb_plan *plan,
                       const char *folder, lb_error *error);
void lb_publisher_end(lb_publisher *it);

/* Adds where and how this process runs to the facts. */
void lb_note_machine(lb_publisher *it, int jobs);

/* Leaves a note in the folder that a run is under way. Where there is no report to keep, and
 * `with_pages`, it also writes one that says so. */
bool lb_mark_unfinished(lb_publisher *it, bool with_pages, lb_error *error);
/* Removes the note and the checkpoint. */
bool lb_mark_finished(lb_publisher *it, lb_error *error);

/* The note. `command` may be null. */
bool lb_leave_note(const char *folder, const char *command, lb_error *error);
/* If the folder has a report, leaves the note, and a junit.xml with an error. */
bool lb_withdraw_verdict(const lb_folder *folder, lb_error *error);
/* The same, unless another run holds the folder. */
void lb_withdraw_from(const char *path);
/* The same for each folder that a run's arguments name, however faulty they are. */
void lb_withdraw_for(char **arguments);

/* Writes the report of results that have their verdicts, and prints how the run ended. It frees the
 * plan and the results on the way. */
bool lb_publish(lb_publisher *it, lb_outcome *outcome, lb_error *error);
/* The same, once the draft has the tables. */
bool lb_publish_draft(lb_publisher *it, lb_outcome *outcome, lb_error *error);

/* Fails if a run into the folder can still be resumed, whose work must not be ended. */
bool lb_check_idle(const char *folder, lb_error *error);
/* Fails if the report there is an earlier run's than the last. */
bool lb_check_fresh(const char *folder, lb_error *error);

/* A broken run fails, with its reason. */
bool lb_exit_with(const lb_outcome *outcome, int *status, lb_error *error);

#endif
