/* A kernel behind lastbit/plugin.h. Its `name` may be null if the library holds one; its `words`
 * are its options, as "key=value". */
#ifndef LB_ENGINE_KERNELS_PLUGIN_H
#define LB_ENGINE_KERNELS_PLUGIN_H

#include "engine/kernels/kernel.h"

lb_kernel lb_plugin_kernel(const char *library, const char *name);

/* From LIB or LIB:NAME. */
bool lb_parse_plugin(lb_arena *arena, const char *text, lb_kernel *kernel, lb_error *error);

#endif
