/* What became of each row of a plan: the types that reports are written from. */
#ifndef LB_ENGINE_RESULT_H
#define LB_ENGINE_RESULT_H

#include "engine/plan.h"
#include "engine/tally.h"
#include "ref/layout.h"

typedef enum {
    LB_PASS,
    LB_KNOWN,
    LB_SKIP,
    LB_FIXED,
    LB_FAIL,
    LB_TIMEOUT,
    LB_CRASH,
    LB_ERROR,
    LB_VERDICT_COUNT
} lb_verdict; /* from best to worst */

extern const char *const lb_verdict_names[]; /* ends with a null */

typedef struct {
    const lb_case *c;
    const lb_row *row;
    lb_tally *tally;
    lb_verdict verdict;
    char *note;
} lb_result;

/* One for each row, in the plan's order. */
typedef struct {
    lb_result *item;
    size_t count;
} lb_results;

void lb_results_free(lb_results *results);

/* Gives a row its verdict and note, once all its chunks are merged. A stopped row loses its
 * figures, since how far it got depends on the number of workers. */
bool lb_result_conclude(lb_result *result, lb_error *error);

/* The first input that reaches max_ulp; where that is 0, the first special. May be null. */
const lb_sample *lb_result_worst(const lb_result *result);
/* The measured result with the largest error. May be null. */
const lb_sample *lb_result_largest(const lb_result *result);
/* The failure to show first. May be null. */
const lb_sample *lb_result_guilty(const lb_result *result);

typedef struct {
    lb_value_text got, want, got_value, want_value;
    char bits[2 * sizeof(lb_value_text)], values[2 * sizeof(lb_value_text)];
} lb_sample_text;

lb_sample_text lb_format_sample(const lb_case *c, const lb_sample *sample);

/* A shell command that shows the sample again. The caller frees it; null if memory runs out. */
char *lb_replay_command(const lb_result *result, const lb_sample *sample);

/* Whether the number that the sample's op rounds is exactly between two results. */
bool lb_sample_is_tie(const lb_case *c, const lb_sample *sample);

enum { LB_EXAMPLE_ROWS = 20, LB_EXAMPLE_COLS = 20, LB_EXAMPLE_C0 = 8 };

/* A small matrix in a pattern, for the layout chart. */
lb_tiling lb_layout_example(lb_pattern pattern);

typedef struct {
    char text[32];
} lb_count_text;

/* "16,385". */
lb_count_text lb_format_count(uint64_t count);

#endif
