/* A case's fields and its kernel as flags. */
#include "core/names.h"
#include "engine/kernels/builtin.h"
#include "engine/kernels/plugin.h"
#include "engine/kernels/shared_library.h"
#include "engine/kernels/symbol.h"
#include "tools/lastbit/commands.h"

bool lb_is_given_as(const struct lb_given_field *field, const char *output, const char *key) {
    return strcmp(field->key, key) == 0 &&
           (output && field->output ? strcmp(field->output, output) == 0 : output == field->output);
}

/* The flags for one output, or with null those for the whole case. */
typedef struct {
    const lb_options *options;
    const char *output;
} scope;

static const char *text_in(const scope *it, const char *key) {
    for (size_t i = 0; i < it->options->field_count; i++)
        if (lb_is_given_as(&it->options->fields[i], it->output, key))
            return it->options->fields[i].text;
    return NULL;
}

const char *lb_flag_text(const lb_options *options, const char *key) {
    return text_in(&(scope){options, NULL}, key);
}

static const char *text_of(const lb_field_source *source, const lb_field *field) {
    return field->group ? NULL : text_in(source->context, lb_field_flag(field));
}

/* A group's flag has its members in order, with commas between them. */
static bool read_group(const lb_field *first, const char *text, lb_terms *terms, lb_error *error) {
    for (const lb_field *field = first; field->group == first->group; field++) {
        char part[64] = "";
        lb_append(part, sizeof part, "%.*s", (int)strcspn(text, ","), text);
        if (lb_has_stray_zero(part))
            return lb_fail(error, LB_STRAY_ZERO, part);
        if (!lb_field_parse(field, *part ? part : "0", terms, error))
            return false;
        text += strcspn(text, ",");
        text += *text == ',';
    }
    return !*text || lb_fail(error, "\"%s\" is one number too many", text);
}

static bool read_terms(const scope *from, lb_terms *terms, lb_error *error) {
    for (const lb_field *field = lb_term_fields + 1; field->name; field++) {
        const char *text =
            field->group && field->group != field[-1].group ? text_in(from, field->group) : NULL;
        if (text && !read_group(field, text, terms, error))
            return lb_fail_in(error, "--%s", field->group);
    }
    return lb_read_terms(&(lb_field_source){text_of, from, "--"}, terms, error);
}

bool lb_read_term_flags(const lb_options *options, lb_terms *terms, lb_error *error) {
    return read_terms(&(scope){options, NULL}, terms, error);
}

static bool read_output_terms(const lb_options *options, lb_arena *arena, lb_case *c,
                              lb_error *error) {
    const struct lb_given_field *end = options->fields + options->field_count;
    for (const struct lb_given_field *it = options->fields; it < end; it++) {
        if (strcmp(it->key, "for") != 0)
            continue;
        if (!lb_op_find_output(c->op, it->output, &(int){0}, error))
            return false;
        const struct lb_given_field *next = it + 1;
        while (next < end && !next->output)
            next++;
        if (next == end || strcmp(next->key, "for") == 0)
            return lb_fail(error,
                           "--for %s must stand before that output's terms, such as --max-ulp",
                           it->output);
    }
    if (c->op->outputs == 1)
        return true;
    if (!(c->output_terms = lb_arena_alloc(arena, (size_t)c->op->outputs, sizeof c->terms)))
        return lb_out_of_memory(error);
    for (int i = 0; i < c->op->outputs; i++) {
        c->output_terms[i] = c->terms;
        if (!lb_shares_budget(&c->params, i))
            lb_drop_terms(&c->output_terms[i], LB_BUDGET);
        if (!read_terms(&(scope){options, c->op->operand[LB_OUT + i].name}, &c->output_terms[i],
                        error))
            return false;
    }
    return true;
}

bool lb_check_term_flags(const lb_options *options, const lb_plan *plan, lb_error *error) {
    bool computes = !plan->count, approximates = !plan->count;
    for (size_t i = 0; i < plan->count; i++) {
        const lb_case *c = plan->cases[i];
        computes |= lb_op_computes(c->op);
        for (int k = 0; k < c->op->outputs; k++) {
            lb_params params = lb_params_for(&c->params, k);
            approximates |= lb_op_approximates(c->op, &params);
        }
    }
    if (!computes && options->field_count)
        return lb_fail(error, "these cases only move bits, so they have no budget");
    return approximates || !lb_flag_text(options, "max_ulp") ||
           lb_fail(error, "--max-ulp is for the ops that approximate, and no case has one");
}

bool lb_read_case_flags(const lb_options *options, lb_arena *arena, lb_case *c, lb_error *error) {
    if (!lb_op_find(arena, options->words[0], &c->op, error) ||
        !lb_read_params(&(lb_field_source){text_of, &(scope){options, NULL}, "--"}, c->op,
                        &c->params, error))
        return false;
    c->op = lb_op_with(c->op, c->params.inputs);
    LB_EACH_OPERAND (i, c->op)
        if (!lb_op_takes(c->op, &c->params, i, error))
            return false;
    return lb_read_term_flags(options, &c->terms, error) &&
           read_output_terms(options, arena, c, error);
}

/* NAME, or plugin:LIB[:NAME]. */
static bool read_kernel_name(const char *text, lb_arena *arena, lb_kernel *kernel,
                             lb_error *error) {
    static const char prefix[] = "plugin:";
    return strncmp(text, prefix, strlen(prefix)) == 0
               ? lb_parse_plugin(arena, text + strlen(prefix), kernel, error)
               : lb_builtin_kernel(text, kernel, error);
}

bool lb_read_kernel_flags(const lb_options *options, lb_arena *arena, lb_kernel *kernel,
                          lb_error *error) {
    int abi = LB_SCALAR_ABI;
    if (!options->lib != !options->symbol || (options->lib && options->kernel) ||
        (options->abi && !options->lib))
        return lb_fail(error, "--lib, --symbol and --abi go together, and not with --kernel");
    if (!options->lib)
        return !options->kernel || read_kernel_name(options->kernel, arena, kernel, error);
    if (!lb_flag_choice("abi", options->abi, lb_abi_names, &abi, error))
        return false;
    *kernel =
        lb_symbol_kernel(lb_library_from_flag(arena, options->lib), options->symbol, (lb_abi)abi);
    return kernel->path || lb_out_of_memory(error);
}
