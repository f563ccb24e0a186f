/* Inputs and results that come from files. */
#ifndef LB_ENGINE_INPUTS_FILES_H
#define LB_ENGINE_INPUTS_FILES_H

#include "engine/inputs/gen.h"
#include "ref/ops/layout.h"

typedef struct {
    const char *path;
    const char *column; /* of a text file; null takes the usual names for the operand */
    lb_file_format format;
} lb_file_choice;

struct lb_input_file {
    lb_array_file file;
    const struct lb_input_file *before;
};

const char *lb_usual_column(int operand);

bool lb_open_operand(lb_arena *arena, lb_file_choice choice, const lb_op *op,
                     const lb_params *params, int operand, lb_array_file *file, lb_error *error);
/* Adds the file to the source's. */
const lb_array_file *lb_open_input(lb_gen_source *source, lb_file_choice choice, lb_error *error);

/* With a shape, the file must have as many elements, and may be empty. Without, it may not. */
const lb_gen *lb_gen_file(lb_gen_source *source, const lb_array_file *file, const lb_shape *shape,
                          lb_error *error);
/* The row-major values of a file that has this layout and checksum. Each use reads all of it. */
const lb_gen *lb_gen_laid_out_file(lb_gen_source *source, const lb_array_file *file,
                                   const lb_tiling *tiling, uint32_t checksum, lb_error *error);

#endif
