/* One report's tables from those of several, which have different rows. */
#ifndef LB_REPORTS_FILES_JOIN_H
#define LB_REPORTS_FILES_JOIN_H

#include "engine/jobs/facts.h"
#include "reports/files/report.h"

/* Writes the tables and the calls into `draft`, and adds to the facts. What the reports hold of
 * their own baselines comes along only `with_changes`. */
bool lb_join_reports(const char *const *folders, size_t count, bool with_changes, const char *draft,
                     lb_facts *facts, lb_error *error);

/* Writes a pinned file: the summaries of these baselines in the order of their keys, with each
 * row's regions on lines of their own below it. */
bool lb_write_pinned(const char *const *baselines, size_t count, const char *path, lb_error *error);

#endif
