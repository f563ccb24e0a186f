#include "engine/inputs/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "ref/exact/parse.h"

enum { MOST_NAMES = 8 };

typedef struct {
    const char *item[MOST_NAMES];
} name_list;

const char *lb_usual_column(int operand) {
    return operand == 0 ? "input" : operand == LB_OUT ? "output" : lb_operand_names[operand];
}

/* Whether one of the op's other operands has this name. */
static bool is_taken(const lb_op *op, int operand, const char *name) {
    LB_EACH_OPERAND (i, op)
        if (i != operand && op->operand[i].name && strcasecmp(op->operand[i].name, name) == 0)
            return true;
    return false;
}

/* The common names for its place, and its own. One that is a position would be read as a value, and
 * an output may have an input's. */
static name_list names_of(const lb_op *op, int operand) {
    static const char *const common[LB_OPERANDS][MOST_NAMES - 2] = {
        {"in0", "x", "a", "p"}, {"b", "divisor"}, {"c"}, [LB_OUT] = {"out", "result", "got", "y"}};
    const char *own = op->operand[operand].name;
    name_list list = {{lb_usual_column(operand)}};
    size_t count = 1;
    if (own && !isdigit((unsigned char)*own) && (operand < LB_OUT || !is_taken(op, operand, own)))
        list.item[count++] = own;
    for (const char *const *name = common[operand]; *name; name++)
        if (!is_taken(op, operand, *name))
            list.item[count++] = *name;
    return list;
}

bool lb_open_operand(lb_arena *arena, lb_file_choice choice, const lb_op *op,
                     const lb_params *params, int operand, lb_array_file *file, lb_error *error) {
    bool is_output = operand >= LB_OUT;
    name_list own = choice.column ? (name_list){{choice.column}} : names_of(op, operand),
              others = names_of(op, is_output ? 0 : LB_OUT);
    lb_column_choice column = {.names = own.item,
                               .others = choice.column ? NULL : others.item,
                               .place =
                                   (size_t)(is_output ? op->inputs + operand - LB_OUT : operand),
                               .inputs = (size_t)(op->inputs + op->outputs - 1),
                               .parse = is_output ? lb_parse_result : lb_parse_value,
                               .first_input = params->in[0],
                               .result = params->to};
    file->type = lb_type_of(params, operand);
    file->packed = lb_is_packed(params, operand);
    file->of_results = is_output;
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
    input->before = source->files;
    source->files = input;
    return lb_open_operand(source->arena, choice, source->op, source->params, source->operand,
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

static void fill_laid_out(const lb_gen *gen, uint64_t first, size_t count, void *out) {
    size_t size = lb_types[gen->type].size, capacity = (size_t)lb_tiling_capacity(gen->values);
    char *packed = malloc((capacity + gen->count) * size);
    if (!packed) {
        fprintf(stderr, "out of memory for %s\n", gen->file->path);
        _exit(2);
    }
    char *matrix = packed + capacity * size;
    fill_file(gen, 0, capacity, packed);
    lb_tiling_unpack(gen->values, size, packed, matrix);
    memcpy(out, matrix + first * size, count * size);
    free(packed);
}

const lb_gen *lb_gen_laid_out_file(lb_gen_source *source, const lb_array_file *file,
                                   const lb_tiling *tiling, uint32_t checksum, lb_error *error) {
    lb_tiling *kept = lb_arena_alloc(source->arena, 1, sizeof *kept);
    if (!kept) {
        lb_error_set(error, "out of memory");
        return NULL;
    }
    *kept = *tiling;
    return lb_gen_keep(
        source, "file",
        (lb_gen){.fill = fill_laid_out, .start = checksum, .values = kept, .file = file},
        (uint64_t)(tiling->matrices * tiling->rows * tiling->cols), error);
}
