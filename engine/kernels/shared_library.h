/* What the kinds of kernel that live in a shared library have in common. Their `path` is the
 * library. */
#ifndef LB_ENGINE_KERNELS_SHARED_LIBRARY_H
#define LB_ENGINE_KERNELS_SHARED_LIBRARY_H

#include "engine/kernels/kernel.h"

/* A bare name stays bare, for the system's search, unless the working folder has that file. Null if
 * memory runs out. */
const char *lb_library_from_flag(lb_arena *arena, const char *name);

bool lb_describe_library(const lb_kernel *kernel, lb_fingerprints *known, uint64_t *id,
                         lb_error *error);

/* Leaves `code` null if the library has no such symbol. It is not its `own` if only a library that
 * it links defines it, as the system's expf would be for a library that has none. */
bool lb_find_symbol(const lb_kernel *kernel, const char *symbol, const void **code, bool *own,
                    lb_error *error);

#define LB_NO_SYMBOL "%s has no symbol \"%s\""

#endif
