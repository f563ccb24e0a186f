#include "engine/plan/kernel_files.h"

#include "engine/kernels/laid_out.h"

static bool is_column(const lb_array_file *file, int column, const char *path) {
    return file->text.column == (size_t)column && lb_same_file(file->path, path);
}

static const struct lb_input_file *files_of(const lb_case *c, int input) {
    return c->input[input].gen ? c->input[input].gen->source->files : NULL;
}

/* Whether the case reads this column of a file as the operand that belongs in that place. */
static bool reads(const lb_case *c, int operand, const char *path) {
    if (operand < c->op->inputs) {
        for (const struct lb_input_file *it = files_of(c, operand); it; it = it->before)
            if (is_column(&it->file, operand, path))
                return true;
        return false;
    }
    for (size_t k = 0; k < c->row_count; k++)
        if (c->rows[k].kernel.file && is_column(c->rows[k].kernel.file, operand, path))
            return true;
    return false;
}

/* Columns with no names might as well be a matrix, of which one column must not pass for all. */
static bool check_columns(const lb_case *c, const lb_array_file *file, int operand,
                          lb_error *error) {
    bool all_read = file->text.unnamed_columns <= (size_t)c->op->inputs + (size_t)c->op->outputs;
    for (int i = 0; all_read && i < (int)file->text.unnamed_columns; i++)
        all_read = reads(c, i, file->path);
    return all_read || lb_fail(error, "%s:%zu: " LB_NO_COLUMN, file->path, file->text.unnamed_line,
                               lb_usual_column(operand));
}

static bool prepare(lb_arena *arena, const lb_case *c, lb_row *row, lb_error *error) {
    lb_kernel *kernel = &row->kernel;
    lb_params params = lb_params_for(&c->params, row->output);
    return !kernel->kind->prepare || kernel->kind->prepare(kernel, c->op, &params, arena, error);
}

static lb_shape without_ones(const lb_shape *shape) {
    lb_shape out = {0};
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->extent[axis] != 1)
            out.extent[out.rank++] = shape->extent[axis];
    return out;
}

/* Null if the file's own will do. A reduction or a scale may keep axes at the size 1, and a
 * quantizer's data may give its blocks an axis. */
static const lb_shape *shape_for(const lb_case *c, const lb_row *row) {
    if (c->calls || !lb_op_is_over_tensors(c->op))
        return c->calls ? NULL : c->shapes[row->output];
    lb_shape want = without_ones(c->shapes[row->output]),
             its = without_ones(&row->kernel.file->layout.shape);
    if (lb_quantizes(c->op->scheme) && row->output == 0 && want.rank && its.rank == want.rank + 1 &&
        its.extent[want.rank] == c->params.block.length)
        its.extent[--its.rank - 1] *= c->params.block.length;
    return lb_same_shape(&want, &its) ? NULL : c->shapes[row->output];
}

/* A file in a layout may have any shape. */
static bool check_laid_out(const lb_case *c, const lb_row *row, lb_error *error) {
    const lb_call first = lb_case_call(c);
    return lb_array_expect(row->kernel.file, lb_stored_output_count(c, row->output), NULL, error) ||
           lb_fail_in(error, "%s%s", c->calls ? "in the first call, " : "",
                      lb_describe_layout(&first, LB_OUT + row->output).message);
}

/* Results of a call that had to be refused are a failure, whatever their number. */
static bool check_file(const lb_case *c, const lb_row *row, lb_error *error) {
    const lb_array_file *file = row->kernel.file;
    if (!file || !check_columns(c, file, LB_OUT + row->output, error))
        return !file;
    if (c->form == LB_ACCEPTED && lb_is_laid_out(&c->params, LB_OUT + row->output))
        return check_laid_out(c, row, error);
    if (c->form != LB_ACCEPTED ||
        lb_array_expect(file, lb_output_count(c, row->output), shape_for(c, row), error))
        return true;
    return c->op->scheme && !c->calls &&
           lb_fail_in(error, "for %s with %s, the shape %s was due",
                      lb_format_shape(c->input->shape).text,
                      lb_format_params(c->op, &c->params).text,
                      lb_format_shape(c->shapes[row->output]).text);
}

/* A row keeps the file that it is judged against, though that output's own row may be dropped. */
static bool link_needed(lb_arena *arena, const lb_case *c, lb_row *row, lb_error *error) {
    int needed = lb_output_needed(c->op, row->output);
    for (const lb_row *it = c->rows; it < c->rows + c->row_count && needed && row->kernel.file;
         it++) {
        if (it->output != needed || !lb_same_kernel(it, row))
            continue;
        row->kernel.needed = it->kernel.file;
        if (!it->errs)
            return true;
        lb_error_set(error, "%s", it->skip);
        return lb_row_errs(arena, row, error);
    }
    return true;
}

bool lb_row_errs(lb_arena *arena, lb_row *row, lb_error *error) {
    row->errs = true;
    row->kernel.file = NULL;
    return (row->skip = lb_arena_print(arena, "%s", error->message)) || lb_out_of_memory(error);
}

bool lb_prepare_kernels(lb_arena *arena, const lb_case *c, lb_error *error) {
    /* A file may have a column for each output, so all are open before any is checked. */
    for (int pass = 0; pass < 2; pass++)
        for (lb_row *row = c->rows; row < c->rows + c->row_count; row++)
            if (!row->errs && !(pass ? check_file(c, row, error) : prepare(arena, c, row, error)) &&
                !(row->kernel.optional && row->kernel.kind->is_recording &&
                  lb_row_errs(arena, row, error)))
                return false;
    for (lb_row *row = c->rows; row < c->rows + c->row_count; row++)
        if (!link_needed(arena, c, row, error))
            return false;
    for (int i = 0; i < c->op->inputs; i++)
        for (const struct lb_input_file *it = files_of(c, i); it; it = it->before)
            if (!check_columns(c, &it->file, i, error))
                return false;
    return true;
}
