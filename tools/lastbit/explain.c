/* lastbit explain: everything about one input. */
#include <inttypes.h>
#include <stdio.h>

#include "core/plural.h"
#include "engine/judge/flags.h"
#include "engine/kernels/builtin.h"
#include "engine/plan/terms.h"
#include "engine/results/show.h"
#include "io/child.h"
#include "ref/exact/explain.h"
#include "ref/exact/kinks.h"
#include "ref/exact/parse.h"
#include "reports/files/text.h"
#include "tools/lastbit/explain.h"

static bool read_kernels(const lb_options *options, lb_arena *arena, lb_case *c, lb_error *error) {
    if (!lb_read_kernel_flags(options, arena, &c->rows->kernel, error))
        return false;
    c->row_count = options->lib || options->kernel;
    if (c->row_count)
        return true;
    if (options->label)
        return lb_fail(error, "--label names the kernel of --kernel or --lib");
    for (int family = 0; family < LB_FAMILY_COUNT; family++)
        if (lb_has_family(c->op->builtin, family))
            lb_builtin_kernel(lb_family_names[family], &c->rows[c->row_count++].kernel, error);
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

static void print_neighbour(const char *title, lb_type type, bool exists, uint64_t bits) {
    if (exists)
        print_value(title, type, lb_real(bits), false);
    else
        printf("%-13s no value of %s", title, lb_types[type].name);
    putchar('\n');
}

static void print_exact(const lb_case *c, const lb_explanation *parts) {
    lb_type type = lb_types[c->params.to].part;
    for (int i = 0; i < lb_part_count(c->params.to); i++) {
        const char *part = lb_part_count(c->params.to) == 1 ? "" : i ? " (im)" : " (re)";
        printf("exact%-8s %s%s\n", part, parts[i].digits, parts[i].reduced ? ", modulo 2^99" : "");
        if (!parts[i].has_neighbours)
            continue;
        bool between = parts[i].has_below && parts[i].has_above;
        if (between && parts[i].below == parts[i].above) {
            printf("%-13s representable, so not a tie\n", "");
            continue;
        }
        print_neighbour("below", type, parts[i].has_below, parts[i].below);
        print_neighbour("above", type, parts[i].has_above, parts[i].above);
        if (between)
            printf("%-13s %s\n", "", parts[i].tie ? "a tie" : "not a tie");
    }
}

static bool takes_any_result(const lb_case *c, const lb_value *in) {
    lb_regions *regions = lb_regions_new(&c->terms, c->op, &c->params);
    bool any = regions && lb_regions_take_any(regions, in);
    lb_regions_free(regions);
    return any;
}

bool lb_print_reference(const lb_case *c, const lb_value *in, lb_answer *answer, lb_error *error) {
    lb_oracle *oracle = lb_oracle_new(lb_op_reference(c->op, &c->params), &c->params);
    lb_explanation parts[2];
    bool ok = oracle ? lb_oracle_explain(oracle, in, parts, error) &&
                           lb_oracle_ask(oracle, in, answer, error)
                     : lb_out_of_memory(error);
    lb_kink kink = {0};
    ok = ok && (!answer->leans ||
                lb_oracle_find_kink(oracle, in, c->op->operand[LB_OUT + c->params.output].derived,
                                    &kink, error));
    lb_oracle_free(oracle);
    if (!ok && !takes_any_result(c, in))
        return false;
    for (int i = 0; i < c->op->inputs; i++) {
        print_value(c->op->inputs == 1 ? "input" : c->op->operand[i].name, c->params.in[i], in[i],
                    true);
        putchar('\n');
    }
    if (c->op->outputs > 1)
        printf("%-13s %s\n", "output", c->op->operand[LB_OUT + c->params.output].name);
    if (!ok) {
        *answer = (lb_answer){0};
        printf("%-13s cannot be decided, but its region takes any result\n", "exact");
        return true;
    }
    print_exact(c, parts);
    if (answer->mark == LB_REFUSED)
        printf("%-13s status inner", "want");
    else
        print_value("want", c->params.to, answer->want, false);
    bool either_sign = (answer->sideless || c->op->operand[LB_OUT + c->params.output].derived) &&
                       lb_is_zero(&lb_types[c->params.to], answer->want.part[0]);
    puts(answer->by_class ? "  (only its class counts)" : either_sign ? "  (of either sign)" : "");
    if (!kink.has_nan && kink.lefts[0] != kink.lefts[1])
        printf("%-13s a kink, so all from %s to %s is right\n", "",
               lb_format_decimal(c->params.to, lb_real(kink.want[0])).text,
               lb_format_decimal(c->params.to, lb_real(kink.want[1])).text);
    return true;
}

bool lb_print_band(const lb_case *c, const lb_judge *judge, const lb_sample *sample,
                   lb_error *error) {
    lb_explanation parts[2];
    lb_answer answer = {.want = sample->want};
    lb_band_ends ends;
    if (!lb_band_at(judge->band, sample->position, &ends, error))
        return false;
    if (c->op->outputs > 1)
        printf("%-13s %s\n", "output", c->op->operand[LB_OUT + c->params.output].name);
    if (c->one_of_many)
        printf("%-13s %s\n", "call", lb_format_sample(c, sample).call.text);
    printf("%-13s %s, of %s\n", "index", lb_format_sample(c, sample).index.text,
           lb_format_shape(c->shape).text);
    lb_oracle_aim(judge->oracle, sample->position);
    if (lb_oracle_explain(judge->oracle, sample->in, parts, error) &&
        lb_oracle_ask(judge->oracle, sample->in, &answer, error)) {
        print_exact(c, parts);
        print_value("want", c->params.to, answer.want, false);
        putchar('\n');
    } else {
        printf("%-13s cannot be decided\n", "exact");
    }
    printf("%-13s %s\n", "band", lb_format_band(c, ends, answer.want).text);
    return true;
}

/* Words for a result that was not measured, since its fate decides it; else null. */
static const char *describe_fate(const lb_finding *finding, const lb_terms *terms) {
    return finding->fate == LB_ALSO_RIGHT     ? "right: an equal extreme lies there"
           : finding->fate == LB_ALSO_ALLOWED ? "allowed, for a NaN or for flushed inputs"
           : !terms->is_band                  ? NULL
           : finding->fate == LB_IN_WIDE_BAND ? "allowed: its band is so wide that it says little"
           : finding->fate == LB_IN_BAND && finding->allowed && !finding->measured
               ? "allowed: it is in the band"
               : NULL;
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
    print_value(question->row->kernel.label, lb_judged_params(c->op, &c->params).to, sample->got,
                false);
    if (finding->place.any) {
        printf("  allowed: region %d takes any result\n", finding->place.region + 1);
        return true;
    }
    if (describe_fate(finding, terms)) {
        printf("  %s\n", describe_fate(finding, terms));
        return true;
    }
    if (finding->allowed && !sample->misrounded) {
        puts("  allowed: the derivative leaves the result open");
        return true;
    }
    if (finding->measured)
        printf("  %s ULP", lb_format_ulps(sample->error).text);
    if (sample->misrounded && !sample->special)
        printf(", misrounded by %" PRIu64 " step%s", finding->steps, lb_plural(finding->steps));
    else
        fputs(sample->zero_sign   ? "  wrong (special: a zero of the wrong sign)"
              : sample->special   ? "  wrong (special)"
              : finding->measured ? ", right"
                                  : "  right",
              stdout);
    if (finding->allowed)
        fputs(", allowed", stdout);
    else if (sample->misrounded && terms->is_band)
        fputs(sample->fails ? ", outside the band" : ", in the band", stdout);
    else if (sample->misrounded && !sample->special && lb_find_term(terms, LB_BUDGET))
        fputs(sample->fails ? ", over budget" : ", within budget", stdout);
    char flags[200] = "";
    lb_describe_flags(sample, flags, sizeof flags);
    printf("%s%s", *flags ? "; " : "", flags);
    printf("%s%s\n", *tally->broken.text ? "; broken call: " : "", tally->broken.text);
    return true;
}

/* `more` is the reference's answer. */
static bool call_alone(const lb_question *question, lb_error *error) {
    const lb_case *c = question->c;
    const lb_kernel *kernel = &question->row->kernel;
    lb_status expected = ((const lb_answer *)question->more)->mark == LB_REFUSED ? LB_INNER : LB_OK;
    lb_error why;
    if (lb_case_fit(c, kernel, &why) != LB_FITS ||
        (expected != LB_OK && !kernel->has_status && !lb_fail(&why, "it cannot return a status"))) {
        print_title(kernel->label);
        printf("not run: %s\n", why.message);
        return true;
    }
    lb_value stored[LB_MAX_INPUTS];
    lb_block block = {.count = 1};
    LB_POINT_AT(block.in, stored);
    for (int i = 0; i < c->op->inputs; i++)
        lb_store(c->params.in[i], &stored[i], 0, question->in[i]);
    lb_call call = {.op = c->op, .params = c->params, .count = 1};
    LB_EACH_OPERAND (i, c->op)
        call.operand[i] = (lb_operand){.data = i < LB_OUT ? &stored[i] : NULL,
                                       .type = lb_type_of(&c->params, i),
                                       .shape = lb_vector_shape(1)};
    lb_tally tally = {0};
    lb_watch watch = {
        .kernel = kernel, .output = c->params.output, .pulse = question->pulse, .tally = &tally};
    uint8_t raised = 0;
    block.raised = call.raised = question->row->terms.flags ? &raised : NULL;
    block.got = lb_watch_call(&watch, &call, &lb_fields_of(c)->placement, expected, 0);
    lb_oracle *oracle = lb_oracle_new(lb_op_reference(c->op, &c->params), &c->params);
    lb_judge judge;
    lb_finding finding;
    bool ok = ((lb_judge_start(&judge, c, &question->row->terms, oracle, NULL, &tally) && oracle) ||
               lb_out_of_memory(error)) &&
              (!block.got || lb_judge_assess(&judge, &block, 0, &finding, error)) &&
              lb_print_finding(question, block.got ? &finding : NULL, &tally, error);
    lb_judge_end(&judge);
    lb_oracle_free(oracle);
    lb_watch_free(&watch);
    return ok;
}

typedef struct {
    const lb_question *question;
    bool (*ask)(const lb_question *question, lb_error *error);
    lb_pulse pulse;
    bool answered, ok;
    lb_error error;
} asking;

static int respond(void *context) {
    asking *it = context;
    it->ok = it->ask(it->question, &it->error);
    lb_kernels_close();
    it->answered = fflush(stdout) == 0;
    return 0;
}

bool lb_ask_apart(const lb_options *options, lb_question *question,
                  bool (*ask)(const lb_question *question, lb_error *error), int *status,
                  lb_error *error) {
    double timeout;
    lb_child child;
    if (!lb_flag_timeout(options, &timeout, error))
        return false;
    asking *it = lb_share_memory(sizeof *it);
    if (!it)
        return lb_out_of_memory(error);
    *it = (asking){.question = question, .ask = ask};
    question->pulse = &it->pulse;
    bool ok = lb_child_fork(&child, respond, it, error);
    lb_ending ending = lb_child_end(&child, timeout);
    if (ok && !it->answered) {
        print_title(question->row->kernel.label);
        printf("%s%s\n", ending.late ? "timeout" : "crash: ",
               ending.late ? "" : lb_describe_end(ending.status).text);
        *status = LB_EXIT_KERNEL_AT_FAULT;
    } else if (ok && !it->ok) {
        ok =
            lb_fail(error, "%s was not judged: %s", question->row->kernel.label, it->error.message);
    }
    if (*it->pulse.scratch.text)
        lb_remove_tree(it->pulse.scratch.text, &it->error);
    lb_unshare_memory(it, sizeof *it);
    return ok;
}

size_t lb_words_per_result(const lb_case *c) {
    size_t words = 0;
    for (int i = 0; i < lb_shown_inputs(c->op); i++)
        words += (size_t)lb_part_count(lb_judged_params(c->op, &c->params).in[i]);
    return words;
}

bool lb_read_input_words(const lb_case *c, const char *const *words, lb_value *in,
                         lb_error *error) {
    lb_params judged = lb_judged_params(c->op, &c->params);
    for (int i = 0; i < c->op->inputs; i++)
        for (int part = 0; part < lb_part_count(judged.in[i]); part++)
            if (!lb_parse_value(lb_part_of(judged.in[i]), *words++, &in[i].part[part], error))
                return false;
    return true;
}

static bool explain_output(const lb_options *options, lb_question question, int output, int *status,
                           lb_error *error) {
    lb_case c = lb_case_for(question.c, output);
    lb_answer answer;
    question.c = &c;
    question.more = &answer;
    if (!lb_print_reference(&c, question.in, &answer, error))
        return false;
    for (size_t k = 0; k < c.row_count; k++) {
        c.rows[k].terms = c.terms;
        question.row = &c.rows[k];
        if (!lb_ask_apart(options, &question, call_alone, status, error))
            return false;
    }
    return true;
}

static bool explain_all(const lb_options *options, const lb_case *c, int *status, lb_error *error) {
    size_t each = lb_words_per_result(c);
    if (options->word_count == 1 || !each || (options->word_count - 1) % each)
        return lb_fail(error, "explain %s in %s takes %zu value%s for each result", c->op->name,
                       lb_types[c->params.in[0]].name, each, lb_plural(each));
    for (size_t first = 1; first < options->word_count; first += each) {
        lb_question question = {.c = c};
        if (!lb_read_input_words(c, options->words + first, question.in, error))
            return false;
        for (int i = 0; i < c->op->outputs; i++) {
            fputs(first > 1 || i ? "\n" : "", stdout);
            if (!explain_output(options, question, i, status, error))
                return false;
        }
    }
    return true;
}

bool lb_command_explain(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    lb_row rows[LB_FAMILY_COUNT] = {0};
    lb_case c = {.rows = rows};
    if (options->case_name)
        return lb_explain_replay(options, plan, status, error);
    if (options->suite || options->export || options->level || options->seed ||
        options->define_count || options->input_count || options->output_count ||
        options->format_count || options->range_count || options->samples || options->dumps ||
        options->batch || options->repeat)
        return lb_fail(
            error,
            "these flags replay a result of a report, and need --case, --label and --position");
    if (options->word_count == 0)
        return lb_fail(error, "explain needs an op, as in: lastbit explain asin --type f32 0.5");
    if (!lb_read_case_flags(options, &plan->arena, &c, error) ||
        !read_kernels(options, &plan->arena, &c, error))
        return false;
    if (lb_op_is_over_tensors(c.op))
        return lb_fail(error,
                       "a result of %s comes from whole rows, so explain takes it from a case: use "
                       "the replay command of a report, which has --case, --label and --position",
                       c.op->name);
    if (c.params.has_layouts)
        return lb_fail(error, "--layouts are those of a whole call, so explain takes them only in "
                              "the replay command of a report");
    if (!lb_op_computes(c.op))
        return lb_takes_only(options, "explain layout",
                             lb_with_field_flags("--shape --position ", false).text, error) &&
               lb_explain_layout(options, &c.params, error);
    if (options->shapes[0] || options->position)
        return lb_fail(error, "explain takes --shape and --position for a layout, or with --case");
    for (int i = 0; i < c.op->outputs; i++) {
        lb_case its = lb_case_for(&c, i);
        const char *skip = NULL;
        if (lb_find_term(&its.terms, LB_OF_KNOWN))
            return lb_fail(
                error, "--known and its pins are about a whole case, and explain has one input");
        if (!lb_settle_terms(plan, &its, lb_terms_for(&c, i), &skip, error) ||
            (skip && !lb_fail(error, "%s", skip)))
            return false;
    }
    if (options->label)
        rows->kernel.label = options->label;
    return explain_all(options, &c, status, error);
}
