/* From a row's tally to its verdict. The verdict follows from a set of reasons, and the note from
 * those. */
#ifndef LB_ENGINE_RESULTS_VERDICT_H
#define LB_ENGINE_RESULTS_VERDICT_H

#include "engine/results/result.h"

/* Gives a row its verdict and note, once all its chunks are merged. A stopped row loses its
 * figures, since how far it got depends on the number of workers. */
bool lb_result_conclude(lb_result *result, lb_error *error);

/* Whether the row passed, and a stand-in would have too. */
bool lb_would_pass(const lb_result *result, const lb_stand_in_tally *stand_in);

/* Of the row's counts or a region's: the results that broke the terms. In a row that passes there
 * are none, whatever share may miss. */
uint64_t lb_failed_count(const lb_result *result, const lb_counts *counts);

/* The results outside a tolerance, where its share let them be. */
uint64_t lb_forgiven_count(const lb_result *result);

#endif
