/* A kernel of lastbit's own library. Its `variant` is the family. */
#ifndef LB_ENGINE_KERNELS_BUILTIN_H
#define LB_ENGINE_KERNELS_BUILTIN_H

#include "engine/kernels/kernel.h"

bool lb_builtin_kernel(const char *name, lb_kernel *kernel, lb_error *error);

#endif
