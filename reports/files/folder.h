/* The folder that --out names. A report appears in it whole or not at all, and replaces only the
 * files that the report before it lists in contents.csv.
 *
 * A report is written into a hidden draft folder inside. One rename makes that the ready one, whose
 * files then move up, with summary.csv, run.csv and junit.xml first to go and last to come. If the
 * process is killed in between, the next run finishes the move, but for junit.xml. */
#ifndef LB_REPORTS_FILES_FOLDER_H
#define LB_REPORTS_FILES_FOLDER_H

#include "io/csv.h"
#include "io/lock.h"

#define LB_CALLS_FOLDER "calls"
#define LB_READY ".lastbit-ready"
#define LB_ACCEPTED_PREFIX "accepted-" /* of the tables that hold the rest of a baseline */
#define LB_SLACK_PREFIX "slack-"       /* of those that hold it for a comparison with a slack */

/* A zeroed one is closed. */
typedef struct {
    const char *path;
    lb_path draft, ready;
    lb_lock lock;
    bool created, redrawing;
} lb_folder;

/* Before the run: makes and locks the folder, and checks that a report can go there. When
 * `redrawing`, a report that has lost its list is taken to own the files with a report's names. */
bool lb_folder_open(lb_folder *folder, const char *path, bool redrawing, lb_error *error);
/* False if opening the folder would find no file of a report's. */
bool lb_may_hold_report(const char *path);
/* Whether a `call_file` cell names a file of a report's own. */
bool lb_is_call_file(const char *name);
/* Whether the report that is there lists this file. */
bool lb_folder_owns(const lb_folder *folder, const char *name);
bool lb_folder_start_draft(lb_folder *folder, lb_error *error);
/* Copies the CSV files and the calls of a report into the draft. */
bool lb_folder_copy_tables(const lb_folder *folder, const char *from, const lb_table *summary,
                           lb_error *error);
bool lb_folder_publish(lb_folder *folder, lb_error *error);
/* Drops any draft. Call it even if opening failed. */
void lb_folder_close(lb_folder *folder);

#endif
