/* Holds a case's files to the case. */
#ifndef LB_ENGINE_PLAN_KERNEL_FILES_H
#define LB_ENGINE_PLAN_KERNEL_FILES_H

#include "engine/plan/case.h"

/* Prepares each kernel. A file of results must hold one for each output, and no column of the
 * case's files may go unread for want of a name. */
bool lb_prepare_kernels(lb_arena *arena, const lb_case *c, lb_error *error);

/* The row's results cannot be read, for the reason in `error`. That costs no other row. */
bool lb_row_errs(lb_arena *arena, lb_row *row, lb_error *error);

#endif
