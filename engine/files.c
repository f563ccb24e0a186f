#include "engine/files.h"

#include <unistd.h>

#include "ref/parse.h"

const lb_array_file *lb_open_operand(lb_arena *arena, const char *path, lb_type type, int operand,
                                     const char *column, lb_error *error) {
    static const char *const usual[LB_OPERANDS][7] = {
        {"input", "in0", "x", "a", "p", NULL},
        {"in1", "b", "divisor", NULL},
        {"output", "out", "result", "got", "y", NULL}};
    lb_array_file *file = lb_arena_alloc(arena, 1, sizeof *file);
    if (!file || !(path = lb_arena_print(arena, "%s", path))) {
        lb_error_set(error, "out of memory");
        return NULL;
    }
    *file = (lb_array_file){.path = path,
                            .type = type,
                            .columns = column ? (const char *[]){column, NULL} : usual[operand],
                            .other_columns = column ? NULL : usual[operand == LB_OUT ? 0 : LB_OUT],
                            .parse = lb_parse_value};
    bool opened = lb_array_open(file, error);
    file->columns = NULL;
    return opened ? file : NULL;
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

bool lb_open_dump(lb_arena *arena, const lb_case *c, lb_kernel *kernel, lb_error *error) {
    if (kernel->kind != LB_DUMP || kernel->recorded != LB_OK)
        return true;
    kernel->file =
        lb_open_operand(arena, kernel->library, c->params.to, LB_OUT, kernel->name, error);
    /* Results of a call that had to be refused are a failure, whatever their number. */
    return kernel->file &&
           (c->form != LB_ACCEPTED || lb_array_expect(kernel->file, c->count, &c->shape, error));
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
        (*sources)[i] = (lb_gen_source){&plan->arena, c->op, c->params, i, plan->seed, 0, 0};
    return true;
}
