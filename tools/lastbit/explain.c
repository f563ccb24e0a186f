/* lastbit explain: everything about one input. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/names.h"
#include "engine/judge.h"
#include "engine/worker.h"
#include "ref/parse.h"
#include "tools/lastbit/commands.h"

typedef struct {
    const lb_case *c;
    lb_oracle *oracle;
    lb_tally *tally;
    double timeout;
    int status;
} explaining;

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

static void print_value(const char *title, lb_type type, lb_value value, bool is_input) {
    printf("%-13s %s  %s", title, (is_input ? lb_format_bits : lb_format_result)(type, value).text,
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

static bool print_kernel(const lb_case *c, const lb_row *row, lb_oracle *oracle, const lb_value *in,
                         lb_status expected, lb_tally *tally, lb_error *error) {
    lb_error why;
    if (!lb_kernel_accepts(&row->kernel, c->op, &c->params, &c->fields.placement, &why) ||
        (expected != LB_OK && !lb_kernel_has_status(&row->kernel) &&
         !lb_fail(&why, "it cannot return a status"))) {
        printf("%-13s not run: %s\n", row->kernel.label, why.message);
        return true;
    }
    lb_value stored[LB_OPERANDS];
    lb_call call = {.op = c->op, .params = c->params, .count = 1};
    for (int i = 0; i < LB_OPERANDS; i++) {
        bool used = i == LB_OUT || i < c->op->inputs;
        call.operand[i] = (lb_operand){&stored[i], i == LB_OUT ? c->params.to : c->params.type,
                                       lb_vector_shape(used)};
        if (used && i != LB_OUT)
            lb_store(c->params.type, &stored[i], 0, in[i]);
    }
    lb_pulse pulse = {0};
    lb_watch watch = {.kernel = &row->kernel, .pulse = &pulse, .tally = tally};
    lb_tally_clear(tally);
    lb_block block = {0,
                      1,
                      {&stored[0], &stored[1]},
                      lb_watch_call(&watch, &call, &c->fields.placement, expected, 0),
                      NULL};
    lb_judge judge = lb_judge_make(c, &c->terms, oracle, NULL, tally);
    lb_finding finding;
    bool ok = tally->stop == LB_ERRED
                  ? lb_fail(error, "%s", tally->stopped.text)
                  : !block.got || lb_judge_assess(&judge, &block, 0, &finding, error);
    if (ok && block.got) {
        const lb_sample *sample = &finding.sample;
        print_value(row->kernel.label, c->params.to, sample->got, false);
        if (finding.measured)
            printf("  %s ULP", lb_format_ulps(sample->error).text);
        if (sample->misrounded && !sample->special)
            printf(", misrounded by %" PRIu64 " step%s%s", finding.steps,
                   finding.steps == 1 ? "" : "s",
                   !c->terms.has_max_ulp && !c->terms.has_tolerance ? ""
                   : finding.allowed                                ? ", allowed"
                   : lb_finding_fails(&finding)                     ? ", over budget"
                                                                    : ", within budget");
        else
            fputs(sample->special    ? "  wrong (special)"
                  : finding.measured ? ", right"
                                     : "  right",
                  stdout);
        printf("%s%s\n", *tally->broken.text ? "; broken call: " : "", tally->broken.text);
    } else if (ok) {
        printf("%-13s %s\n", row->kernel.label,
               tally->stop           ? tally->stopped.text
               : *tally->broken.text ? tally->broken.text
                                     : "refuses it, rightly");
    }
    lb_watch_free(&watch);
    return ok;
}

/* A kernel gets a process of its own, so that its crash is reported like any other result. */
static bool print_kernel_apart(explaining *s, const lb_row *row, const lb_value *in,
                               lb_status expected, lb_error *error) {
    enum { PRINTED = 99, FAILED }; /* statuses that a kernel's own exit is unlikely to have */
    fflush(stdout);
    pid_t child = fork();
    if (child < 0)
        return lb_fail(error, "cannot start a process: %s", strerror(errno));
    if (child == 0) {
        lb_become_worker(getppid());
        alarm((unsigned)fmin(ceil(s->timeout), 1e9));
        bool ok = print_kernel(s->c, row, s->oracle, in, expected, s->tally, error);
        if (!ok)
            fprintf(stderr, "%s\n", error->message);
        lb_kernels_close();
        _exit(fflush(stdout) == 0 && ok ? PRINTED : FAILED);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFEXITED(status) && (WEXITSTATUS(status) == PRINTED || WEXITSTATUS(status) == FAILED))
        return WEXITSTATUS(status) == PRINTED ||
               lb_fail(error, "%s was not judged", row->kernel.label);
    bool late = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    printf("%-13s %s%s\n", row->kernel.label,
           late ? "timeout" : "crash: ", late ? "" : lb_describe_end(status).text);
    s->status = LB_EXIT_KERNEL_AT_FAULT;
    return true;
}

static bool explain_one(explaining *s, const lb_value *in, lb_error *error) {
    const lb_case *c = s->c;
    lb_oracle *oracle = s->oracle;
    lb_explanation parts[2];
    lb_answer answer;
    if (!lb_oracle_explain(oracle, in, parts, error) || !lb_oracle_ask(oracle, in, &answer, error))
        return false;
    for (int i = 0; i < c->op->inputs; i++) {
        print_value(c->op->inputs == 1 ? "input"
                    : i                ? "divisor"
                                       : "dividend",
                    c->params.type, in[i], true);
        putchar('\n');
    }
    print_exact(c, parts);
    if (answer.mark == LB_REFUSED)
        printf("%-13s status inner", "want");
    else
        print_value("want", c->params.to, answer.want, false);
    puts(answer.by_class ? "  (only its class counts)" : "");
    for (size_t k = 0; k < c->row_count; k++)
        if (!print_kernel_apart(s, &c->rows[k], in, answer.mark == LB_REFUSED ? LB_INNER : LB_OK,
                                error))
            return false;
    return true;
}

/* One word for each part of each input: a complex division takes four. */
static bool explain_all(explaining *s, const lb_options *options, lb_error *error) {
    const lb_case *c = s->c;
    size_t parts = (size_t)lb_part_count(c->params.type), each = parts * (size_t)c->op->inputs;
    if (options->word_count == 1 || (options->word_count - 1) % each)
        return lb_fail(error, "explain %s in %s takes %zu value%s for each result", c->op->name,
                       lb_types[c->params.type].name, each, each == 1 ? "" : "s");
    for (size_t first = 1; first < options->word_count; first += each) {
        lb_value in[LB_MAX_INPUTS] = {0};
        for (size_t i = 0; i < each; i++)
            if (!lb_parse_value(lb_part_of(c->params.type), options->words[first + i],
                                &in[i / parts].part[i % parts], error))
                return false;
        fputs(first > 1 ? "\n" : "", stdout);
        if (!explain_one(s, in, error))
            return false;
    }
    return true;
}

bool lb_command_explain(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    lb_row rows[LB_FAMILY_COUNT] = {0};
    lb_case c = {.rows = rows};
    if (options->word_count == 0)
        return lb_fail(error, "explain needs an op, as in: lastbit explain asin --type f32 0.5");
    if (!lb_read_case_flags(options, &c, error) || !read_kernels(options, &plan->arena, &c, error))
        return false;
    if (c.op->fields & LB_LAYOUT_FIELDS)
        return lb_explain_layout(options, &c.params, error);
    if (options->shapes[0])
        return lb_fail(error, "explain takes --shape for a layout only");
    explaining s = {.c = &c,
                    .oracle = lb_oracle_new(lb_op_reference(c.op, c.params.type), &c.params),
                    .tally = lb_arena_alloc(&plan->arena, 1, sizeof(lb_tally))};
    bool ok = (s.oracle && s.tally) || lb_out_of_memory(error);
    ok = ok && lb_flag_timeout(options, &s.timeout, error) && explain_all(&s, options, error);
    lb_oracle_free(s.oracle);
    *status = s.status;
    return ok;
}
