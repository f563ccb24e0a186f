/* Keeps what a kernel leaves behind in its process away from the judge.
 *
 * The floating-point unit is checked after each call, and reset. lastbit's own thread always has
 * the C locale. The rest needs no undoing: the references have a private MPFR and GMP, paths do not
 * go by the working folder (lb_anchor_paths), and a worker serves one set of kernels. */
#ifndef LB_ENGINE_KERNELS_LEFTOVERS_H
#define LB_ENGINE_KERNELS_LEFTOVERS_H

#include "core/error.h"

/* From here on, no setlocale changes how this thread reads or writes numbers. */
bool lb_pin_locale(lb_error *error);

/* These two go around a kernel's code. The second returns what the kernel left wrong in the CPU, in
 * words, or null. */
void lb_enter_kernel(void);
const char *lb_leave_kernel(void);

#endif
