/* lastbit check, which judges files or a function with no suite, and lastbit export. */
#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "core/names.h"
#include "core/plural.h"
#include "engine/exchange/export.h"
#include "engine/exchange/import.h"
#include "engine/kernels/dump.h"
#include "engine/kernels/served.h"
#include "engine/plan/complete.h"
#include "engine/plan/select.h"
#include "io/literal.h"
#include "io/shell.h"
#include "reports/console.h"
#include "tools/lastbit/commands.h"

bool lb_command_export(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    (void)status;
    lb_export_counts counts;
    if (!options->out)
        return lb_fail(error, "export needs --out DIR");
    if (!lb_make_plan(options, LB_EXPORT, plan, error) ||
        !lb_export(plan, options->out, &counts, error))
        return false;
    printf("%zu call%s %s in %s/manifest.csv\n", counts.calls, lb_plural(counts.calls),
           counts.calls == 1 ? "is" : "are", options->out);
    if (counts.left_out)
        printf("%zu case%s %s left out, for testing buffers, flags, invariance or one kernel's "
               "refusals, or for searching\n",
               counts.left_out, lb_plural(counts.left_out), counts.left_out == 1 ? "is" : "are");
    if (counts.skipped)
        printf("Lines left out: %zu. lastbit cannot judge them, and `lastbit run` says why\n",
               counts.skipped);
    return true;
}

static bool read_format(const lb_options *options, int operand, lb_file_format *format,
                        lb_error *error) {
    int index = LB_BY_NAME - LB_RAW;
    bool ok = lb_flag_choice(
        "format", options->only_format ? options->only_format : options->formats[operand],
        lb_format_names, &index, error);
    *format = (lb_file_format)(LB_RAW + index);
    return ok;
}

static bool file_inputs(const lb_options *options, lb_plan *plan, lb_case *c,
                        lb_gen_source *sources, lb_error *error) {
    if (!lb_op_check_inputs(c->op, options->input_count, "--input", error))
        return false;
    if (lb_op_is_reversed(c->op, &c->params) &&
        (!options->served || options->output_count || options->golden))
        return lb_fail(error, "an unpack is judged against its matrix; use lastbit export");
    for (int i = 0; i < c->op->inputs; i++) {
        lb_input *input = &c->input[i];
        lb_file_choice choice = {.path = options->inputs[i]};
        const lb_array_file *file = read_format(options, i, &choice.format, error)
                                        ? lb_open_input(&sources[i], choice, error)
                                        : NULL;
        if (!file)
            return false;
        lb_shape shape =
            file->has_shape ? file->layout.shape : lb_vector_shape((int64_t)file->count);
        if (options->shapes[i] && !lb_parse_shape(options->shapes[i], &shape, error))
            return lb_fail_in(error, "--shape %s", options->shapes[i]);
        if (!(input->gen = lb_gen_file(&sources[i], file, file->count ? &shape : NULL, error)) ||
            !lb_keep_shape(plan, shape, &input->shape, error))
            return false;
    }
    /* Equal shapes are streamed, whatever their size. */
    c->has_tensor = !lb_op_is_elementwise(c->op) || !lb_has_one_shape(c);

    return true;
}

static bool file_outputs(const lb_options *options, lb_case *c, lb_error *error) {
    for (size_t i = 0; i < options->output_count; i++) {
        lb_file_format format;
        if (!read_format(options, LB_OUT + (int)i, &format, error))
            return false;
        c->rows[i].kernel.path = options->outputs[i];
        c->rows[i].kernel.variant = (int)format;
    }
    return true;
}

static bool plan_case(const lb_options *options, lb_plan *plan, lb_error *error) {
    lb_case c = {.suite = "check", .where = "lastbit check"};

    lb_kernel kernel = lb_served_kernel(options->served);
    lb_gen_source *sources;
    if (!lb_read_case_flags(options, &plan->arena, &c, error))
        return false;
    if ((!options->served && !options->output_count == !(options->lib || options->kernel)) ||
        (options->output_count && !options->input_count))
        return lb_fail(error,
                       "check needs --input and --output, or --lib and --symbol, or --kernel");
    if (lb_op_has_families(c.op) && (options->range_count || options->samples))
        return lb_fail(error, "%s takes --sizes and --families, and no --range or --samples",
                       c.op->name);
    if (options->shapes[0] && !options->input_count)
        return lb_fail(error, "--shape is that of an --input");
    if (options->input_count && (options->range_count || options->samples))
        return lb_fail(error,
                       "--range and --samples choose inputs, so they do not go with --input");
    if (options->format_count && !options->input_count)
        return lb_fail(error, "--format is that of an --input or the --output");
    if (options->output_count && options->output_count != (size_t)c.op->outputs)
        return lb_fail(error, "%s takes %d --output, not %zu", c.op->name, c.op->outputs,
                       options->output_count);
    if (options->output_count)
        kernel = lb_dump_kernel((lb_file_choice){.path = options->outputs[0]});
    uint64_t batch = 0;
    if (!lb_read_kernel_flags(options, &plan->arena, &kernel, error) ||
        !lb_flag_integer("--batch", options->batch, 1, LB_MAX_BATCH, &batch, error))
        return false;
    kernel.batch = batch;
    if (!(c.name = lb_arena_print(&plan->arena, "%s/%s", c.op->name,
                                  lb_field_print(lb_param_fields, &c.params).text)))
        return lb_out_of_memory(error);
    if (!lb_case_start(plan, &c, &kernel, &sources, error) || !file_outputs(options, &c, error) ||
        !(options->input_count
              ? file_inputs(options, plan, &c, sources, error)
              : lb_op_has_families(c.op) || lb_choose_inputs(options, plan, &c, sources, error)) ||
        (options->served && !lb_adapt_to_server(options, &plan->arena, &c, error)))
        return false;
    const lb_shape *shape = c.input[0].shape;
    if (!lb_case_complete(plan, &c, error))
        return false;
    char shapes[LB_MAX_INPUTS * sizeof(lb_shape_text) + 16] = "";
    for (int i = 0; i < c.op->inputs; i++)
        lb_append(shapes, sizeof shapes, "%s%s", i ? " and " : "",
                  lb_format_shape(c.input[i].shape).text);
    if (c.form != LB_ACCEPTED)
        return lb_fail(error, "inputs of shape %s make no valid %s", shapes, c.op->name);
    if (batch && (options->output_count || (c.one_call && !options->served)))
        return lb_fail(error, "--batch has no use here: %s",
                       options->output_count
                           ? "the results are given"
                           : "a layout, a broadcast or an op over rows is one call");
    for (const lb_row *row = c.rows; row < c.rows + c.row_count && !c.one_call; row++)
        if (row->kernel.file && !lb_array_expect(row->kernel.file, c.count, shape, error))
            return false;
    return lb_plan_add(plan, &c, error);
}

static bool describes_a_case(const lb_options *options) {
    bool describes = options->input_count || options->output_count || options->lib ||
                     options->symbol || options->abi || options->range_count || options->samples ||
                     options->shapes[0] || options->format_count || options->served ||
                     options->kernel || options->batch;
    for (size_t i = 0; i < options->field_count; i++)
        describes |= lb_name_index(options->fields[i].key,
                                   (const char *[]){"max_ulp", "compare", "standard", NULL}) < 0;
    return describes;
}

/* The first word is the op or, without --type, the folder of an export. */
bool lb_make_check_plan(const lb_options *options, lb_plan *plan, lb_error *error) {
    lb_selection selection = {.filters = options->filters, .filter_count = options->filter_count};
    bool one_case = lb_flag_text(options, "type");
    plan->seed = 1;
    const lb_op *op;
    if (!one_case && lb_op_find(&plan->arena, options->words[0], &op, error) &&
        !(stat(options->words[0], &(struct stat){0}) == 0))
        return lb_fail(error, "check %s needs --type", op->name);
    if (!one_case && describes_a_case(options))
        return lb_fail(error, "an export's manifest describes its cases, and only --max-ulp, "
                              "--compare and --standard override it; "
                              "the other flags go with an op and --type");
    return lb_flag_integer("--seed", options->seed, 0, UINT64_MAX, &plan->seed, error) &&
           (one_case || lb_read_term_flags(options, &selection.terms, error)) &&
           (one_case ? plan_case(options, plan, error)
                     : lb_import(plan, options->words[0], error) &&
                           lb_check_term_flags(options, plan, error)) &&
           lb_set_origin(options, plan, 0, one_case ? "" : "--export", options->words[0], error) &&
           lb_plan_select(plan, &selection, error);
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int is_table(const struct dirent *entry) {
    return fnmatch("[!.]*.csv", entry->d_name, FNM_CASEFOLD) == 0;
}

/* A folder of the vendor's dumps may hold their table. Null unless it holds just one. */
static const char *table_in(const char *folder, lb_arena *arena) {
    struct dirent **entries = NULL;
    int count =
        lb_file_exists(folder, "manifest.csv") ? 0 : scandir(folder, &entries, is_table, NULL);
    const char *path =
        count == 1 ? lb_arena_print(arena, "%s/%s", folder, entries[0]->d_name) : NULL;
    while (count > 0)
        free(entries[--count]);
    free(entries);
    return path;
}

/* It is `lastbit run TABLE --dumps FOLDER`. */
static bool check_dumps(const lb_options *options, const char *table, const char *folder,
                        lb_plan *plan, int *status, lb_error *error) {
    lb_options run = *options;
    const char *flag = lb_shell_words(&plan->arena, (const char *[]){"--dumps", folder}, 2);
    run.words = &table;
    run.word_count = 1;
    run.dumps = folder;
    if (describes_a_case(options))
        return lb_fail(error, "a table describes its cases, and only --max-ulp, --compare and "
                              "--standard override it");
    if (!flag ||
        !(run.plan_flags = lb_arena_print(&plan->arena, "%s%s", flag, options->plan_flags)))
        return lb_out_of_memory(error);
    return lb_command_run(&run, plan, status, error);
}

bool lb_command_check(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    const char *const *words = options->words, *table;
    if (!options->served && (options->name || options->golden || options->replaces_baseline))
        return lb_fail(error,
                       "--name, --golden and --replaces-baseline are for the Python package");
    if (options->describe)
        return lb_describe_op(options, plan, error);
    if (options->golden &&
        !lb_takes_only(options, "reference",
                       lb_with_field_flags("--served --golden --out --input ", false).text, error))
        return false;
    if (options->word_count == 2 && is_folder(words[0]) != is_folder(words[1]) &&
        !lb_flag_text(options, "type"))
        return check_dumps(options, words[is_folder(words[0])], words[!is_folder(words[0])], plan,
                           status, error);
    if (options->word_count != 1)
        return lb_fail(error, "check takes one op (a formula needs quotes), the folder of an "
                              "export, or a table and the folder of its dumps");
    if (!lb_flag_text(options, "type") && (table = table_in(words[0], &plan->arena)))
        return check_dumps(options, table, words[0], plan, status, error);
    if (!lb_make_check_plan(options, plan, error))
        return false;
    if (options->golden)
        return options->out ? lb_export(plan, options->out, &(lb_export_counts){0}, error)
                            : lb_fail(error, "--golden needs --out DIR");
    if (lb_flag_text(options, "type") && !options->input_count)
        lb_announce_inputs(options, plan->cases[0]);
    return lb_judge_plan(options, plan, status, error);
}
