#include "engine/show.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/judge.h"

lb_count_text lb_format_count(uint64_t count) {
    lb_count_text out = {""};
    uint64_t group = 1;
    while (count / group >= 1000)
        group *= 1000;
    for (; group; group /= 1000)
        lb_append(out.text, sizeof out.text, *out.text ? ",%03u" : "%u",
                  (unsigned)(count / group % 1000));
    return out;
}

lb_sample_text lb_format_sample(const lb_case *c, const lb_sample *sample) {
    lb_type in = lb_judged_type(c, c->params.type), out = lb_judged_type(c, c->params.to);
    return (lb_sample_text){.got = lb_format_result(out, sample->got),
                            .want = lb_format_result(out, sample->want),
                            .got_value = lb_format_decimal(out, sample->got),
                            .want_value = lb_format_decimal(out, sample->want),
                            .bits = lb_format_inputs(in, c->op->inputs, sample->in),
                            .values = lb_format_input_values(in, c->op->inputs, sample->in)};
}

void lb_print_shell_word(FILE *out, const char *word) {
    static const char safe[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:=,";
    bool plain = *word && !word[strspn(word, safe)];
    fputs(plain ? "" : "'", out);
    for (; *word; word++)
        fprintf(out, *word == '\'' ? "'\\''" : "%c", *word);
    fputs(plain ? "" : "'", out);
}

/* Then the input alone gives the result again. Any other kernel may depend on the rest of its call.
 */
static bool is_pure(const lb_case *c, const lb_kernel *kernel) {
    return !(c->op->fields & LB_LAYOUT_FIELDS) && !c->has_call &&
           (kernel->kind == LB_BUILT_IN ||
            (kernel->kind == LB_SYMBOL && kernel->abi == LB_SCALAR_ABI));
}

static void print_flag(FILE *out, const char *flag, const char *value) {
    fprintf(out, " %s ", flag);
    lb_print_shell_word(out, value);
}

char *lb_replay_command(const lb_result *result, const lb_sample *sample) {
    const lb_case *c = result->c;
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    const lb_kernel *kernel = &result->row->kernel;
    if (is_pure(c, kernel)) {
        fprintf(out, "lastbit explain %s --type %s%s", c->op->name, lb_types[c->params.type].name,
                lb_format_flags(c->op, &c->params).text);
        if (kernel->library) {
            print_flag(out, "--lib", kernel->library);
            print_flag(out, "--symbol", kernel->name);
        }
        if (kernel->library && strcmp(kernel->label, kernel->name) != 0)
            print_flag(out, "--label", kernel->label);
    } else {
        fprintf(out, "lastbit explain%s", c->origin);
        print_flag(out, "--case", c->name);
        print_flag(out, "--label", kernel->label);
        fprintf(out, " --position %" PRIu64, sample->position);
    }
    fprintf(out, " %s", lb_format_sample(c, sample).bits.text);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}

bool lb_sample_is_tie(const lb_case *c, const lb_sample *sample) {
    const lb_reference *reference = lb_op_reference(c->op, c->params.type);
    lb_oracle *oracle = reference ? lb_oracle_new(reference, &c->params) : NULL;
    lb_explanation parts[2];
    lb_error ignored;
    bool tie = oracle && lb_oracle_explain(oracle, sample->in, parts, &ignored) && parts[0].tie;
    lb_oracle_free(oracle);
    return tie;
}

lb_tiling lb_layout_example(lb_pattern pattern) {
    lb_params params = {
        .type = LB_U8, .pattern = pattern, .c0 = pattern < LB_NN ? LB_EXAMPLE_C0 : 0};
    lb_tiling tiling;
    lb_error ignored; /* every pattern takes this matrix */
    lb_tiling_make(&params, &(lb_shape){2, {LB_EXAMPLE_ROWS, LB_EXAMPLE_COLS}}, &tiling, &ignored);
    return tiling;
}
