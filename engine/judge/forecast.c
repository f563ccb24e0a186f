#include "engine/judge/forecast.h"

#include <stdlib.h>

#include "core/clock.h"
#include "engine/judge/answers.h"
#include "ref/exact/record.h"

/* A screen treats neighbours otherwise than scattered inputs, so each sample is a short run. */
enum { SAMPLES = 1024, RUN = 8 };

#define MOST_SECONDS 0.5 /* for each output */
#define MINUTE 60.0
#define HOUR 3600.0

typedef struct {
    double share, seconds; /* of the inputs that go to MPFR; for any one input */
    lb_value example[LB_MAX_INPUTS];
    lb_error undecided; /* empty if all were decided */
} findings;

static void sample(lb_answers *answers, uint64_t first, findings *found) {
    const lb_case *c = answers->c;
    lb_truth *truth = &answers->truth;
    lb_value room[LB_MAX_INPUTS][RUN], values[LB_MAX_INPUTS];
    const void *in[LB_MAX_INPUTS];
    LB_POINT_AT(in, room);
    for (int k = 0; k < c->op->inputs; k++)
        lb_gen_fill(c->input[k].gen, first, RUN, room[k]);
    memset(truth->mark, LB_IN_DOUBT, RUN);
    if (!lb_case_is_slow(c)) {
        truth->range = lb_array_range(c->params.in[0], in[0], RUN);
        if (!lb_screen(answers->screen, in, RUN, truth, &(lb_error){""}))
            return;
    }
    if (truth->mark[0] != LB_IN_DOUBT)
        return;
    lb_load_inputs(c, in, 0, values);
    double start = lb_cpu_seconds();
    if (!lb_oracle_record(answers->nearest, values, truth, 0, &found->undecided))
        return;
    found->seconds += lb_cpu_seconds() - start;
    if (found->share++ == 0)
        memcpy(found->example, values, sizeof values);
}

/* Multiples of the golden ratio cover the case evenly, however soon they stop. */
static void survey(const lb_case *c, findings *found) {
    lb_answers *answers = aligned_alloc(_Alignof(lb_answers), sizeof *answers);
    if (!answers)
        return;
    bool pays = lb_answers_start(answers, c, &(lb_oracle_options){0}) &&
                (answers->screened || lb_case_is_slow(c));
    double start = lb_cpu_seconds();
    uint64_t taken = 0;
    while (pays && taken < SAMPLES && lb_cpu_seconds() - start < MOST_SECONDS) {
        unsigned __int128 fraction = ++taken * 0x9e3779b97f4a7c15;
        sample(answers, (uint64_t)(fraction * (c->count - RUN) >> 64), found);
    }
    found->share /= (double)(taken + !taken);
    found->seconds /= (double)(taken + !taken);
    lb_answers_end(answers);
    free(answers);
}

void lb_forecast(const lb_case *c, double count, char *text, size_t size) {
    enum { LEAST_INPUTS = 1 << 16 };
    findings slowest = {0};
    double seconds = 0;
    if (c->one_call || c->search_calls || c->count < LEAST_INPUTS || !lb_op_is_elementwise(c->op))
        return;
    for (int output = 0; output < c->op->outputs; output++) {
        lb_case its = lb_case_for(c, output);
        findings found = {0};
        survey(&its, &found);
        seconds += found.seconds * count;
        slowest = found.seconds > slowest.seconds ? found : slowest;
    }
    if (seconds < 2 * MINUTE)
        return;
    bool in_hours = seconds >= 2 * HOUR;
    lb_append(text, size, "%s will take about %.0f %s or more: MPFR must judge ", c->name,
              seconds / (in_hours ? HOUR : MINUTE), in_hours ? "hours" : "minutes");
    if (lb_case_is_slow(c))
        lb_append(text, size, "each input, since no screen serves it.");
    else
        lb_append(text, size,
                  "%.1f%% of its inputs, such as %s. The formula probably cancels there; rewrite "
                  "it, or leave those inputs out.",
                  100 * slowest.share,
                  lb_format_input_values(c->params.in, c->op->inputs, slowest.example).text);
    if (*slowest.undecided.message)
        lb_append(text, size, " It may end in an error: %s.", slowest.undecided.message);
}
