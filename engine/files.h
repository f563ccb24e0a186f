/* Inputs and results that come from files. */
#ifndef LB_ENGINE_FILES_H
#define LB_ENGINE_FILES_H

#include "engine/plan.h"

typedef struct {
    const char *path;
    const char *column; /* of a text file; null takes the usual names for the operand */
    lb_file_format format;
} lb_file_choice;

/* In the source's arena. */
const lb_array_file *lb_open_input(lb_gen_source *source, lb_file_choice choice, lb_error *error);

/* An empty file is refused, unless the tensor that it fills is empty too. */
const lb_gen *lb_gen_file(lb_gen_source *source, const lb_array_file *file, bool may_be_empty,
                          lb_error *error);

/* Gives each dump of a completed case its file, which must hold one result for each output. Then
 * checks that no column of the case's files goes unread for want of a name. */
bool lb_open_dumps(lb_arena *arena, const lb_case *c, lb_error *error);

/* Starts a case with one row, for the callers that build one without Lua. */
bool lb_case_start(lb_plan *plan, lb_case *c, const lb_kernel *kernel, lb_gen_source **sources,
                   lb_error *error);

#endif
