/* Inputs and results that come from files. */
#ifndef LB_ENGINE_FILES_H
#define LB_ENGINE_FILES_H

#include "engine/plan.h"

/* Opens the file of an operand, in the arena. `column` names a CSV column; null takes the usual
 * names for that operand. */
const lb_array_file *lb_open_operand(lb_arena *arena, const char *path, lb_type type, int operand,
                                     const char *column, lb_error *error);

/* An empty file is refused, unless the tensor that it fills is empty too. */
const lb_gen *lb_gen_file(lb_gen_source *source, const lb_array_file *file, bool may_be_empty,
                          lb_error *error);

/* Gives a dump its file, which must hold one result for each output of the completed case. */
bool lb_open_dump(lb_arena *arena, const lb_case *c, lb_kernel *kernel, lb_error *error);

/* Starts a case with one row, for the callers that build one without Lua. */
bool lb_case_start(lb_plan *plan, lb_case *c, const lb_kernel *kernel, lb_gen_source **sources,
                   lb_error *error);

#endif
