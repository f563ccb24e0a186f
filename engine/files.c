#include "engine/files.h"

#include <unistd.h>

#include "ref/parse.h"

static const char *const usual_names[LB_OPERANDS][7] = {
    {"input", "in0", "x", "a", "p", NULL},
    {"in1", "b", "divisor", NULL},
    {"output", "out", "result", "got", "y", NULL}};

struct lb_input_file {
    lb_array_file file;
    const struct lb_input_file *before;
};

static bool open_operand(lb_arena *arena, lb_file_choice choice, const lb_op *op, int operand,
                         lb_array_file *file, lb_error *error) {
    lb_column_choice column = {
        .names = choice.column ? (const char *[]){choice.column, NULL} : usual_names[operand],
        .others = choice.column ? NULL : usual_names[operand == LB_OUT ? 0 : LB_OUT],
        .place = (size_t)(operand == LB_OUT ? op->inputs : operand),
        .inputs = (size_t)op->inputs,
        .parse = lb_parse_value};
    file->format = choice.format;
    file->column = &column;
    bool opened = (file->path = lb_arena_print(arena, "%s", choice.path))
                      ? lb_array_open(file, error)
                      : lb_out_of_memory(error);
    file->column = NULL;
    return opened;
}

const lb_array_file *lb_open_input(lb_gen_source *source, lb_file_choice choice, lb_error *error) {
    struct lb_input_file *input = lb_arena_alloc(source->arena, 1, sizeof *input);
    if (!input) {
        lb_error_set(error, "out of memory");
        return NULL;
    }
    *input = (struct lb_input_file){{.type = source->params.type}, source->files};
    source->files = input;
    return open_operand(source->arena, choice, source->op, source->operand, &input->file, error)
               ? &input->file
               : NULL;
}

/* Generators cannot fail, so a file that changes under the run ends the process that reads it. */
static void fill_file(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    lb_error error;
    if (lb_array_read(gen->file, first, count, out, &error))
        return;
    fprintf(stderr, "%s\n", error.message);
    _exit(2);
}

const lb_gen *lb_gen_file(lb_gen_source *source, const lb_array_file *file, bool may_be_empty,
                          lb_error *error) {
    static const lb_value unused;
    uint32_t checksum;
    if (file->count == 0 && may_be_empty)
        return lb_gen_values(source, &unused, 1, error);
    if (file->count == 0) {
        lb_error_set(error, "%s holds 0 elements, and at least 1 is expected", file->path);
        return NULL;
    }
    if (!lb_array_checksum(file, &checksum, error))
        return NULL;
    return lb_gen_keep(source, "file", (lb_gen){.fill = fill_file, .start = checksum, .file = file},
                       file->count, error);
}

static bool reads(const lb_case *c, int operand, const char *path) {
    if (operand < c->op->inputs) {
        for (const struct lb_input_file *it = c->input[operand].gen->source->files; it;
             it = it->before)
            if (lb_same_file(it->file.path, path))
                return true;
        return false;
    }
    for (size_t k = 0; k < c->row_count; k++)
        if (c->rows[k].kernel.file && lb_same_file(c->rows[k].kernel.file->path, path))
            return true;
    return false;
}

/* Columns with no names might as well be a matrix, of which one column must not pass for all. */
static bool check_columns(const lb_case *c, const lb_array_file *file, int operand,
                          lb_error *error) {
    bool all_read = file->unnamed_columns <= (size_t)c->op->inputs + 1;
    for (int i = 0; all_read && i < (int)file->unnamed_columns; i++)
        all_read = reads(c, i, file->path);
    return all_read || lb_fail(error, "%s:%zu: " LB_NO_COLUMN, file->path, file->unnamed_line,
                               usual_names[operand][0]);
}

static bool open_dump(lb_arena *arena, const lb_case *c, lb_kernel *kernel, lb_error *error) {
    if (kernel->kind != LB_DUMP || kernel->recorded != LB_OK)
        return true;
    lb_array_file *file = lb_arena_alloc(arena, 1, sizeof *file);
    if (!(kernel->file = file))
        return lb_out_of_memory(error);
    file->type = c->params.to;
    /* Results of a call that had to be refused are a failure, whatever their number. */
    return open_operand(arena, (lb_file_choice){kernel->library, kernel->name, kernel->format},
                        c->op, LB_OUT, file, error) &&
           check_columns(c, file, LB_OUT, error) &&
           (c->form != LB_ACCEPTED || lb_array_expect(file, c->count, c->shape, error));
}

bool lb_open_dumps(lb_arena *arena, const lb_case *c, lb_error *error) {
    for (size_t k = 0; k < c->row_count; k++)
        if (!open_dump(arena, c, &c->rows[k].kernel, error))
            return false;
    for (int i = 0; i < c->op->inputs; i++)
        for (const struct lb_input_file *it = c->input[i].gen->source->files; it; it = it->before)
            if (!check_columns(c, &it->file, i, error))
                return false;
    return true;
}

bool lb_case_start(lb_plan *plan, lb_case *c, const lb_kernel *kernel, lb_gen_source **sources,
                   lb_error *error) {
    c->rows = lb_arena_alloc(&plan->arena, 1, sizeof *c->rows);
    *sources = lb_arena_alloc(&plan->arena, LB_MAX_INPUTS, sizeof **sources);
    if (!c->rows || !*sources)
        return lb_out_of_memory(error);
    c->rows[0] = (lb_row){.kernel = *kernel, .terms = c->terms};
    c->row_count = 1;
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        (*sources)[i] = (lb_gen_source){&plan->arena, c->op, c->params, i, plan->seed, 0, 0, NULL};
    return true;
}
