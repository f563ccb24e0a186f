/* lastbit explain --case: makes a case again, and repeats the very call that gave one result. */
#include <inttypes.h>

#include "core/plural.h"
#include "engine/results/show.h"
#include "engine/run/chunk.h"
#include "engine/run/shapes.h"
#include "tools/lastbit/explain.h"

typedef struct {
    uint64_t seed, position, repeat;
    bool is_misfit; /* the command has --repeat, which is 0 for one of the case's own calls */
    bool has_input; /* the command gave one, which the position must still hold */
} replay;

static bool print_place(const lb_case *c, const lb_sample *sample, lb_error *error) {
    char position[24] = "";
    lb_shape_text shape = lb_format_shape(c->input[0].shape);
    lb_append(position, sizeof position, "%" PRIu64, sample->position);
    if (!lb_explain_layout(
            &(lb_options){.word_count = 1, .shapes = {shape.text}, .position = position},
            &c->params, error))
        return false;
    printf("%-13s %s\n", "want",
           lb_format_bits(lb_judged_params(c->op, &c->params).to, sample->want).text);
    return true;
}

static bool print_result(const lb_question *question, const lb_sample *sample, lb_error *error) {
    lb_case its = *question->c, *c = &its;
    lb_answer answer;
    its.terms = question->row->terms;
    if (((const replay *)question->more)->has_input &&
        memcmp(sample->in, question->in, sizeof sample->in) != 0)
        return lb_fail(error, "the case has changed: position %" PRIu64 " now has the input %s",
                       sample->position, lb_format_case_inputs(c, sample->in).text);
    return !lb_op_computes(c->op) ? print_place(c, sample, error)
                                  : lb_print_reference(c, sample->in, &answer, error);
}

static void print_ruling(const lb_case *c, const lb_block_tally *blocks) {
    lb_sample_text shown = lb_format_sample(c, &blocks->failure);
    if (c->op->outputs > 1)
        printf("%-13s %s\n", "output", c->op->operand[LB_OUT + c->params.output].name);
    printf("%-13s %s\n%-13s %s\n%-13s %s  %s\n", "index", shown.place, "block", blocks->words,
           "want", shown.want.text, shown.want_value.text);
}

static bool call_again(const lb_question *question, lb_error *error) {
    const replay *it = question->more;
    size_t row = (size_t)(question->row - question->c->rows);
    lb_runner *runner =
        lb_runner_new(question->c, &(lb_oracle_options){.seed = it->seed}, question->pulse);
    if (!runner)
        return lb_out_of_memory(error);
    lb_finding finding = {.sample = {.position = it->position, .repeat = (unsigned)it->repeat}};
    bool found = lb_replay(runner, row, it->is_misfit, &finding);
    if (it->repeat && *question->pulse->words)
        printf("%-13s %s\n", "call", question->pulse->words);
    if (it->repeat && !found && *runner->watch[row].declined)
        lb_tally_stop(runner->tally[row], LB_SKIPPED, 0, runner->watch[row].declined);
    lb_question its = *question;
    its.c = lb_case_of_row(runner, row);
    const lb_judge *judge = &runner->judge[row];
    bool is_ruled = found && lb_op_has_referee(its.c->op);
    if (is_ruled)
        print_ruling(its.c, &runner->tally[row]->blocks);
    bool ok = (!found || is_ruled ||
               (judge->band ? lb_print_band(its.c, judge, &finding.sample, error)
                            : print_result(&its, &finding.sample, error))) &&
              lb_print_finding(&its, found ? &finding : NULL, runner->tally[row], error);
    if (ok && found && !finding.sample.misrounded && !(judge->band && finding.allowed))
        puts("If the report lists another result, this kernel depends on its earlier calls.");
    lb_runner_free(runner);
    return ok;
}

#define REPLAYING                                                                                  \
    "--case --label --position --repeat --seed --isa --timeout --max-ulp --compare --standard "    \
    "--repeats "
#define A_KERNEL "--kernel --lib --symbol --abi "

/* Leaves in `words` those after the op. */
static bool make_plan(const lb_options *options, lb_plan *plan, lb_options *words,
                      lb_error *error) {
    lb_options origin = *options;
    const char *place = options->export ? options->export : options->suite;
    *words = *options;
    if (!options->label || !(options->position || options->repeat))
        return lb_fail(error, "--case goes with --label, and with --position or --repeat");
    if (lb_flag_text(options, "type") && (place || !options->word_count))
        return lb_fail(error, "--type goes with an op, and not with --suite or --export");
    if (lb_flag_text(options, "type")) {
        words->words++;
        words->word_count--;
        return lb_takes_only(
                   options, "the replay of a check",
                   lb_with_field_flags(
                       REPLAYING A_KERNEL
                       "--for --input --output --shape --format --range --samples --batch ",
                       true)
                       .text,
                   error) &&
               lb_make_check_plan(options, plan, error);
    }
    origin.words = &place;
    origin.word_count = place != NULL;
    origin.filters = &origin.case_name;
    origin.filter_count = 1;
    if (options->export)
        return lb_takes_only(options, "the replay of an export", REPLAYING "--export ", error) &&
               lb_make_check_plan(&origin, plan, error);
    return lb_takes_only(options, "the replay of a suite",
                         REPLAYING A_KERNEL "--suite --level -D --dumps ", error) &&
           lb_make_plan(&origin, LB_EXPLAIN, plan, error);
}

static bool replay_row(const lb_options *options, lb_question question, uint64_t seed, int *status,
                       lb_error *error) {
    const lb_case *c = question.c;
    replay it = {.seed = seed, .is_misfit = options->repeat, .has_input = options->word_count};
    question.more = &it;
    if (c->count == 0 || question.row->skip)
        return lb_fail(error, "case \"%s\" has no results", c->name);
    if (it.has_input && options->word_count != lb_words_per_result(c))
        return lb_fail(error, "an input of case \"%s\" is %zu word%s, not %zu", c->name,
                       lb_words_per_result(c), lb_plural(lb_words_per_result(c)),
                       options->word_count);
    lb_repeat repeat = {.result =
                            lb_vector_shape((int64_t)lb_output_count(c, question.row->output))};
    if (!lb_flag_integer("--repeat", options->repeat, 0, UINT16_MAX, &it.repeat, error))
        return false;
    if (it.repeat && (c->one_call || !lb_row_repeats(question.row) ||
                      !lb_find_repeat(c, &question.row->kernel, (unsigned)it.repeat, &repeat) ||
                      !repeat.is_made))
        return lb_fail(error, "case \"%s\" has no repeat %s", c->name, options->repeat);
    return lb_flag_integer("--position", options->position, 0,
                           (uint64_t)lb_shape_count(&repeat.result) - 1, &it.position, error) &&
           (!it.has_input || lb_read_input_words(c, options->words, question.in, error)) &&
           lb_ask_apart(options, &question, call_again, status, error);
}

bool lb_explain_replay(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    lb_options rest;
    size_t found = 0;
    if (!make_plan(options, plan, &rest, error))
        return false;
    for (size_t i = 0; i < plan->count; i++) {
        const lb_case *c = plan->cases[i];
        for (const lb_row *row = c->rows; row < c->rows + c->row_count; row++) {
            if ((strcmp(c->name, options->case_name) != 0 &&
                 strcmp(lb_case_name(c, row->output).text, options->case_name) != 0) ||
                strcmp(row->kernel.label, options->label) != 0)
                continue;
            found++;
            if (!replay_row(&rest, (lb_question){.c = c, .row = row}, plan->seed, status, error))
                return false;
        }
    }
    return found || lb_fail(error, "there is no case \"%s\" with the kernel \"%s\"",
                            options->case_name, options->label);
}
