/* lastbit list: the cases of some suites, or the op table. */
#include "core/names.h"
#include "core/plural.h"
#include "core/simd/isa.h"
#include "engine/judge/answers.h"
#include "engine/ops/fields.h"
#include "engine/plan/standards.h"
#include "reports/console.h"
#include "tools/lastbit/commands.h"

static void list_ops(void) {
    for (size_t i = 0; i < lb_op_count; i++) {
        const lb_op *op = &lb_ops[i];
        printf("%-7s reference: %s\n        kernels:  ", op->name,
               lb_type_names(op->operand[0].types).text);
        for (int family = 0; family < LB_FAMILY_COUNT; family++)
            if (lb_has_family(op->builtin, family))
                printf(" %s", lb_family_names[family]);
        if (op->builtin)
            printf(", for %s\n", lb_type_names(op->builtin->types).text);
        else
            puts(" outside ones only");
        if (op->outputs > 1 || op->signature)
            printf("        signature: %s",
                   op->signature ? op->signature
                                 : lb_elementwise_signature(op->inputs, op->outputs).text);
        for (int k = 0; op->outputs > 1 && k < op->outputs; k++)
            printf("%s %s", k ? "," : ", with the outputs", op->operand[LB_OUT + k].name);
        fputs(op->outputs > 1 || op->signature ? "\n" : "", stdout);
        if (op->parameter && op->constant && !strchr(op->constant, '('))
            printf("        parameter: %s = %s\n", op->parameter, op->constant);
        else if (op->parameter)
            printf("        parameter: %s, whose default is PyTorch's\n", op->parameter);
        if (op->scheme)
            printf("        fields:    %s\n", op->fields);
        else if (lb_op_has_band(op) && op->fields)
            printf("        switch:    %s\n", op->fields);
        for (const lb_field *field = lb_param_fields; field->name; field++) {
            if (!field->choices || !lb_op_has_field(op, field->name))
                continue;
            printf("        %ss:%*s", field->name, 8 - (int)strnlen(field->name, 8), "");
            for (const char *const *choice = field->choices; *choice; choice++)
                printf(" %s", *choice);
            putchar('\n');
        }
    }
    fputs("instruction sets on this CPU:", stdout);
    for (int isa = 0; isa < LB_ISA_COUNT; isa++)
        if (lb_isa_available((lb_isa)isa))
            printf(" %s", lb_isa_names[isa]);
    putchar('\n');
}

static void print_padded(const char *text, size_t width) {
    lb_print_text(stdout, text);
    printf("%*s", (int)(strlen(text) < width ? width - strlen(text) : 0) + 2, "");
}

static void list_line(const lb_table *table, size_t row) {
    static const char *const columns[] = {"where",    "max_ulp", "max_abs", "max_rel",
                                          "any",      "strict",  "rounds",  "unit",
                                          "contract", "compare", "note",    "source"};
    const char *ops = lb_table_cell(table, row, "op"), *types = lb_table_cell(table, row, "type");
    fputs("  ", stdout);
    print_padded(*ops && strcmp(ops, "*") != 0 ? ops : "(each op)", 24);
    print_padded(*types && strcmp(types, "*") != 0 ? types : "(each type)", 12);
    static const char *const bounds[] = {"max_ulp", "max_abs", "max_rel",
                                         "any",     "rounds",  "compare"};
    bool exact = *ops;
    for (size_t i = 0; i < LB_COUNT(bounds); i++)
        exact &= !*lb_table_cell(table, row, bounds[i]);
    fputs(exact ? "correctly rounded" : "", stdout);
    const char *gap = exact ? "; " : "";
    for (size_t i = 0; i < LB_COUNT(columns); i++) {
        if (!*lb_table_cell(table, row, columns[i]))
            continue;
        printf("%s%s: ", gap, columns[i]);
        lb_print_text(stdout, lb_table_cell(table, row, columns[i]));
        gap = "; ";
    }
    putchar('\n');
}

/* The words name standards; with none, it lists those that ship. */
static bool list_standards(const lb_options *options, lb_plan *plan, lb_error *error) {
    const char *const *names = options->words;
    if (!options->word_count && !lb_shipped_standards(plan, &names, error))
        return false;
    for (const char *const *name = names; *name; name++) {
        const lb_table *table;
        if (!lb_standard_table(plan, *name, &table, error))
            return false;
        fputs(name > names ? "\n" : "", stdout);
        lb_print_text(stdout, *name);
        putchar('\n');
        for (size_t row = 0; row < table->rows; row++)
            list_line(table, row);
    }
    return true;
}

/* A row has a built-in kernel's name even where its op has no such kernel. */
static const char *kernel_of(const lb_case *c, const lb_row *row) {
    if (c->foreign_op)
        return "(not judged)";
    if (!c->awaits_kernel && lb_case_fit(c, &row->kernel, &(lb_error){""}) != LB_NO_SUCH)
        return row->kernel.label;
    return row->skip ? "(not judged)" : "(needs --kernel)";
}

bool lb_command_list(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    (void)status;
    if (options->standards)
        return lb_takes_only(options, "list --standards", "--standards ", error) &&
               list_standards(options, plan, error);
    if (options->ops) {
        if (!lb_takes_only(options, "list --ops", "--ops ", error))
            return false;
        list_ops();
        return options->word_count == 0 || lb_fail(error, "--ops takes no suite");
    }
    if (!lb_make_plan(options, LB_LIST, plan, error))
        return false;
    uint64_t total = 0;
    printf("%-8s  %-44s  %-7s  %13s  %s\n", "suite", "case", "level", "inputs", "kernels");
    for (size_t i = 0; i < plan->count; i++) {
        const lb_case *c = plan->cases[i];
        print_padded(c->suite, 8);
        print_padded(c->name, 44);
        printf("%-7s  %13s ", c->nightly ? "nightly" : "quick",
               lb_format_count(c->search_calls ? c->search_calls : c->count).text);
        for (size_t k = 0; k < c->row_count && c->rows[k].output == c->rows->output; k++) {
            putchar(' ');
            lb_print_text(stdout, kernel_of(c, &c->rows[k]));
        }
        puts(lb_case_is_slow(c) ? "  (slow: MPFR judges each input)" : "");
        total += c->search_calls ? c->search_calls : c->count;
    }
    printf("%zu case%s, %s input%s\n", plan->count, lb_plural(plan->count),
           lb_format_count(total).text, lb_plural(total));
    return true;
}
