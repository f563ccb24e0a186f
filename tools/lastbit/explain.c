/* lastbit explain: everything about one input. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/names.h"
#include "engine/worker.h"
#include "ref/parse.h"
#include "reports/text.h"
#include "tools/lastbit/explain.h"

static bool read_kernels(const lb_options *options, lb_arena *arena, lb_case *c, lb_error *error) {
    if (!lb_read_symbol_flags(options, arena, &c->rows->kernel, error))
        return false;
    c->row_count = options->lib || options->kernel;
    if (c->row_count)
        return options->lib || lb_kernel_parse(arena, options->kernel, &c->rows->kernel, error);
    for (int family = 0; family < LB_FAMILY_COUNT; family++)
        if (lb_op_has_family(c->op, (lb_family)family))
            lb_kernel_built_in(lb_family_names[family], &c->rows[c->row_count++].kernel, error);
    return true;
}

static void print_title(const char *title) {
    lb_print_text(stdout, title);
    printf("%*s", strlen(title) < 13 ? 14 - (int)strlen(title) : 1, "");
}

static void print_value(const char *title, lb_type type, lb_value value, bool is_input) {
    print_title(title);
    printf("%s  %s", (is_input ? lb_format_bits : lb_format_result)(type, value).text,
           lb_format_decimal(type, value).text);
}

static void print_exact(const lb_case *c, const lb_explanation *parts) {
    lb_type type = lb_types[c->params.to].part;
    for (int i = 0; i < lb_part_count(c->params.to); i++) {
        const char *part = lb_part_count(c->params.to) == 1 ? "" : i ? " (im)" : " (re)";
        printf("exact%-8s %s\n", part, parts[i].digits);
        if (!parts[i].has_neighbours)
            continue;
        if (parts[i].below == parts[i].above) {
            printf("%-13s representable, so not a tie\n", "");
            continue;
        }
        print_value("below", type, lb_real(parts[i].below), false);
        putchar('\n');
        print_value("above", type, lb_real(parts[i].above), false);
        printf("\n%-13s %s\n", "", parts[i].tie ? "a tie" : "not a tie");
    }
}

bool lb_print_reference(const lb_case *c, const lb_value *in, lb_answer *answer, lb_error *error) {
    lb_oracle *oracle = lb_oracle_new(lb_op_reference(c->op, c->params.type), &c->params);
    lb_explanation parts[2];
    bool ok = oracle ? lb_oracle_explain(oracle, in, parts, error) &&
                           lb_oracle_ask(oracle, in, answer, error)
                     : lb_out_of_memory(error);
    lb_oracle_free(oracle);
    if (!ok)
        return false;
    for (int i = 0; i < c->op->inputs; i++) {
        print_value(c->op->inputs == 1 ? "input"
                    : i                ? "divisor"
                                       : "dividend",
                    c->params.type, in[i], true);
        putchar('\n');
    }
    print_exact(c, parts);
    if (answer->mark == LB_REFUSED)
        printf("%-13s status inner", "want");
    else
        print_value("want", c->params.to, answer->want, false);
    puts(answer->by_class ? "  (only its class counts)" : "");
    return true;
}

bool lb_print_finding(const lb_question *question, const lb_finding *finding, const lb_tally *tally,
                      lb_error *error) {
    const lb_case *c = question->c;
    const lb_terms *terms = &question->row->terms;
    if (tally->stop == LB_ERRED)
        return lb_fail(error, "%s", tally->stopped.text);
    if (!finding) {
        print_title(question->row->kernel.label);
        lb_print_text(stdout, tally->stop           ? tally->stopped.text
                              : *tally->broken.text ? tally->broken.text
                                                    : "refuses it, rightly");
        putchar('\n');
        return true;
    }
    const lb_sample *sample = &finding->sample;
    print_value(question->row->kernel.label, lb_judged_type(c, c->params.to), sample->got, false);
    if (finding->measured)
        printf("  %s ULP", lb_format_ulps(sample->error).text);
    if (sample->misrounded && !sample->special)
        printf(", misrounded by %" PRIu64 " step%s", finding->steps,
               finding->steps == 1 ? "" : "s");
    else
        fputs(sample->special     ? "  wrong (special)"
              : finding->measured ? ", right"
                                  : "  right",
              stdout);
    if (finding->allowed)
        fputs(", allowed", stdout);
    else if (sample->misrounded && !sample->special && (terms->has_max_ulp || terms->has_tolerance))
        fputs(sample->fails ? ", over budget" : ", within budget", stdout);
    printf("%s%s\n", *tally->broken.text ? "; broken call: " : "", tally->broken.text);
    return true;
}

/* `more` is the reference's answer. */
static bool call_alone(const lb_question *question, lb_error *error) {
    const lb_case *c = question->c;
    const lb_kernel *kernel = &question->row->kernel;
    lb_status expected = ((const lb_answer *)question->more)->mark == LB_REFUSED ? LB_INNER : LB_OK;
    lb_error why;
    if (!lb_kernel_accepts(kernel, c->op, &c->params, &c->fields.placement, &why) ||
        (expected != LB_OK && !lb_kernel_has_status(kernel) &&
         !lb_fail(&why, "it cannot return a status"))) {
        print_title(kernel->label);
        printf("not run: %s\n", why.message);
        return true;
    }
    lb_value stored[LB_OPERANDS];
    lb_call call = {.op = c->op, .params = c->params, .count = 1};
    for (int i = 0; i < LB_OPERANDS; i++) {
        bool used = i == LB_OUT || i < c->op->inputs;
        call.operand[i] = (lb_operand){&stored[i], i == LB_OUT ? c->params.to : c->params.type,
                                       lb_vector_shape(used)};
        if (used && i != LB_OUT)
            lb_store(c->params.type, &stored[i], 0, question->in[i]);
    }
    lb_tally tally = {0};
    lb_watch watch = {.kernel = kernel, .pulse = question->pulse, .tally = &tally};
    lb_block block = {.count = 1,
                      .in = {&stored[0], &stored[1]},
                      .got = lb_watch_call(&watch, &call, &c->fields.placement, expected, 0)};
    lb_oracle *oracle = lb_oracle_new(lb_op_reference(c->op, c->params.type), &c->params);
    lb_judge judge = lb_judge_make(c, &question->row->terms, oracle, NULL, &tally);
    lb_finding finding;
    bool ok = (oracle || lb_out_of_memory(error)) &&
              (!block.got || lb_judge_assess(&judge, &block, 0, &finding, error)) &&
              lb_print_finding(question, block.got ? &finding : NULL, &tally, error);
    lb_oracle_free(oracle);
    lb_watch_free(&watch);
    return ok;
}

bool lb_ask_apart(const lb_options *options, lb_question *question,
                  bool (*ask)(const lb_question *question, lb_error *error), int *exit_status,
                  lb_error *error) {
    enum { PRINTED = 99, FAILED }; /* statuses that a kernel's own exit is unlikely to have */
    double timeout;
    if (!lb_flag_timeout(options, &timeout, error))
        return false;
    question->pulse =
        mmap(NULL, sizeof(lb_pulse), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(stdout);
    pid_t child = question->pulse == MAP_FAILED ? -1 : fork();
    if (child < 0)
        return lb_fail(error, "cannot start a process: %s", strerror(errno));
    if (child == 0) {
        lb_become_worker(getppid());
        alarm((unsigned)fmin(ceil(timeout), 1e9));
        bool ok = ask(question, error);
        if (!ok)
            fprintf(stderr, "%s\n", error->message);
        lb_kernels_close();
        _exit(fflush(stdout) == 0 && ok ? PRINTED : FAILED);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (*question->pulse->scratch.text)
        lb_remove_tree(question->pulse->scratch.text, error);
    munmap(question->pulse, sizeof(lb_pulse));
    if (WIFEXITED(status) && (WEXITSTATUS(status) == PRINTED || WEXITSTATUS(status) == FAILED))
        return WEXITSTATUS(status) == PRINTED ||
               lb_fail(error, "%s was not judged", question->row->kernel.label);
    bool late = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    print_title(question->row->kernel.label);
    printf("%s%s\n", late ? "timeout" : "crash: ", late ? "" : lb_describe_end(status).text);
    *exit_status = LB_EXIT_KERNEL_AT_FAULT;
    return true;
}

size_t lb_words_per_result(const lb_case *c) {
    return (size_t)lb_part_count(lb_judged_type(c, c->params.type)) * (size_t)c->op->inputs;
}

bool lb_read_input_words(const lb_case *c, const char *const *words, lb_value *in,
                         lb_error *error) {
    lb_type type = lb_judged_type(c, c->params.type);
    size_t parts = (size_t)lb_part_count(type);
    for (size_t i = 0; i < lb_words_per_result(c); i++)
        if (!lb_parse_value(lb_part_of(type), words[i], &in[i / parts].part[i % parts], error))
            return false;
    return true;
}

static bool explain_all(const lb_options *options, const lb_case *c, int *status, lb_error *error) {
    size_t each = lb_words_per_result(c);
    if (options->word_count == 1 || (options->word_count - 1) % each)
        return lb_fail(error, "explain %s in %s takes %zu value%s for each result", c->op->name,
                       lb_types[c->params.type].name, each, each == 1 ? "" : "s");
    for (size_t first = 1; first < options->word_count; first += each) {
        lb_answer answer;
        lb_question question = {.c = c, .more = &answer};
        if (!lb_read_input_words(c, options->words + first, question.in, error))
            return false;
        fputs(first > 1 ? "\n" : "", stdout);
        if (!lb_print_reference(c, question.in, &answer, error))
            return false;
        for (question.row = c->rows; question.row < c->rows + c->row_count; question.row++)
            if (!lb_ask_apart(options, &question, call_alone, status, error))
                return false;
    }
    return true;
}

bool lb_command_explain(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    lb_row rows[LB_FAMILY_COUNT] = {0};
    lb_case c = {.rows = rows};
    if (options->case_name)
        return lb_explain_replay(options, plan, status, error);
    if (options->suite || options->export || options->level || options->seed ||
        options->define_count || options->input_count || options->output || options->format_count)
        return lb_fail(
            error,
            "these flags replay a result of a report, and need --case, --label and --position");
    if (options->word_count == 0)
        return lb_fail(error, "explain needs an op, as in: lastbit explain asin --type f32 0.5");
    if (!lb_read_case_flags(options, &c, error) || !read_kernels(options, &plan->arena, &c, error))
        return false;
    if (c.op->fields & LB_LAYOUT_FIELDS)
        return lb_explain_layout(options, &c.params, error);
    if (options->shapes[0] || options->position)
        return lb_fail(error, "explain takes --shape and --position for a layout, or with --case");
    for (size_t k = 0; k < c.row_count; k++)
        rows[k].terms = c.terms;
    if (options->label && c.row_count == 1)
        rows->kernel.label = options->label;
    return explain_all(options, &c, status, error);
}
