/* Results as people read them. */
#ifndef LB_ENGINE_RESULTS_SHOW_H
#define LB_ENGINE_RESULTS_SHOW_H

#include "engine/results/result.h"

typedef struct {
    char text[LB_MAX_RANK * 4 + 32]; /* the extents multiply to 2^58 at most */
} lb_index_text;

typedef struct {
    lb_value_text got, want, got_value, want_value;
    lb_inputs_text bits, values;
    lb_index_text index; /* "[3, 17, 5]"; empty unless the results have several axes, or a band */
    const char *family, *sizes; /* of its call, in a case of many; else "" */
    lb_turn_text call;          /* the same, in words */
    char place[sizeof(lb_index_text) + sizeof(lb_turn_text) + 4]; /* the index, in that call */
} lb_sample_text;

/* By which their elements are named. A streamed case is flat, but its files remember their shape.
 * Null unless there is one shape of several axes. */
const lb_shape *lb_shape_of_results(const lb_case *c);

lb_sample_text lb_format_sample(const lb_case *c, const lb_sample *sample);

typedef struct {
    char text[2 * sizeof(lb_value_text) + 16];
} lb_band_text;

/* "0.5 to 0.75", "0.5 to 0.75, or NaN", or its one value, of which `want` has all the digits. */
lb_band_text lb_format_band(const lb_case *c, lb_band_ends ends, lb_value want);

/* A shell command that shows the sample again. The caller frees it; null if memory runs out. */
char *lb_replay_command(const lb_result *result, const lb_sample *sample);

/* The same for one of a row's repeats as a whole; null too if no command can make it. */
char *lb_repeat_command(const lb_case *c, const lb_row *row, unsigned repeat);

/* Whether the number that the sample's op rounds is exactly between two results. */
bool lb_sample_is_tie(const lb_case *c, const lb_sample *sample);

#endif
