#include "engine/inputs/files.h"

#include <string.h>
#include <unistd.h>

#include "ref/exact/parse.h"

static const char *const usual_names[LB_OPERANDS][7] = {
    {"input", "in0", "x", "a", "p", NULL},
    {"in1", "b", "divisor", NULL},
    {"in2", "c", NULL},
    {"output", "out", "result", "got", "y", NULL}};

const char *lb_usual_column(int operand) {
    return usual_names[operand][0];
}

/* Where an op's inputs are called x, y and z, a column "y" is not its output. */
static const char *const *names_of(const lb_op *op, int operand) {
    static const char *const lettered[LB_OPERANDS][7] = {
        [1] = {"in1", "b", "y", "divisor"},
        [2] = {"in2", "c", "z"},
        [LB_OUT] = {"output", "out", "result", "got"}};
    bool has_y = op->inputs > 1 && strcmp(op->operand[1].name, "y") == 0;
    return (has_y && operand ? lettered : usual_names)[operand];
}

bool lb_open_operand(lb_arena *arena, lb_file_choice choice, const lb_op *op,
                     const lb_params *params, int operand, lb_array_file *file, lb_error *error) {
    lb_column_choice column = {
        .names = choice.column ? (const char *[]){choice.column, NULL} : names_of(op, operand),
        .others = choice.column ? NULL : names_of(op, operand == LB_OUT ? 0 : LB_OUT),
        .place = (size_t)(operand == LB_OUT ? op->inputs : operand),
        .inputs = (size_t)op->inputs,
        .parse = operand == LB_OUT ? lb_parse_result : lb_parse_value,
        .first_input = params->in[0],
        .result = params->to};
    file->of_results = operand == LB_OUT;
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
    *input = (struct lb_input_file){
        {.type = source->type, .packed = lb_is_packed(&source->params, source->type)},
        source->files};
    source->files = input;
    return lb_open_operand(source->arena, choice, source->op, &source->params, source->operand,
                           &input->file, error)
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

/* A flat file takes the shape that the user gave it, by which its elements are then named. */
static const lb_array_file *with_shape(lb_arena *arena, const lb_array_file *file,
                                       const lb_shape *shape, lb_error *error) {
    if (shape->rank < 2 || file->layout.shape.rank >= 2)
        return file;
    lb_array_file *shaped = lb_arena_alloc(arena, 1, sizeof *shaped);
    if (!shaped) {
        lb_error_set(error, "out of memory");
        return NULL;
    }
    *shaped = *file;
    shaped->has_shape = true;
    shaped->layout.shape = *shape;
    shaped->layout.fortran = false;
    return shaped;
}

const lb_gen *lb_gen_file(lb_gen_source *source, const lb_array_file *file, const lb_shape *shape,
                          lb_error *error) {
    static const lb_value unused;
    uint32_t checksum;
    uint64_t count = shape ? (uint64_t)lb_shape_count(shape) : file->count;
    if (!lb_array_expect(file, count, shape, error))
        return NULL;
    if (count == 0 && shape)
        return lb_gen_values(source, &unused, 1, error);
    if (file->count == 0) {
        lb_error_set(error, "%s holds 0 elements, and at least 1 is expected", file->path);
        return NULL;
    }
    if (!lb_array_checksum(file, &checksum, error) ||
        (shape && !(file = with_shape(source->arena, file, shape, error))))
        return NULL;
    return lb_gen_keep(source, "file", (lb_gen){.fill = fill_file, .start = checksum, .file = file},
                       count, error);
}
