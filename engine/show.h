/* Results as people read them. */
#ifndef LB_ENGINE_SHOW_H
#define LB_ENGINE_SHOW_H

#include "engine/result.h"
#include "ref/layout.h"

typedef struct {
    lb_value_text got, want, got_value, want_value;
    lb_inputs_text bits, values;
} lb_sample_text;

lb_sample_text lb_format_sample(const lb_case *c, const lb_sample *sample);

/* Quoted, where a shell needs that. */
void lb_print_shell_word(FILE *out, const char *word);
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
