/* What the files of `lastbit explain` share. */
#ifndef LB_TOOLS_EXPLAIN_H
#define LB_TOOLS_EXPLAIN_H

#include "engine/judge/judge.h"
#include "engine/run/watch.h"
#include "tools/lastbit/commands.h"

/* One kernel to be asked about one result. */
typedef struct {
    const lb_case *c;
    const lb_row *row;
    lb_value in[LB_MAX_INPUTS];
    lb_pulse *pulse;
    const void *more;
} lb_question;

/* Calls `ask` in a process of its own, so that a kernel's crash is reported like any other result.
 */
bool lb_ask_apart(const lb_options *options, lb_question *question,
                  bool (*ask)(const lb_question *question, lb_error *error), int *status,
                  lb_error *error);

/* The words of one result's inputs: one for each part of each. */
size_t lb_words_per_result(const lb_case *c);
bool lb_read_input_words(const lb_case *c, const char *const *words, lb_value *in, lb_error *error);

bool lb_print_reference(const lb_case *c, const lb_value *in, lb_answer *answer, lb_error *error);
/* The same for a result that has a band, with the judge that has just weighed it. */
bool lb_print_band(const lb_case *c, const lb_judge *judge, const lb_sample *sample,
                   lb_error *error);
/* The finding is null if the call gave no result. It fails if the tally has an error. */
bool lb_print_finding(const lb_question *question, const lb_finding *finding, const lb_tally *tally,
                      lb_error *error);

bool lb_explain_layout(const lb_options *options, const lb_params *params, lb_error *error);
lb_command_function lb_explain_replay;

#endif
