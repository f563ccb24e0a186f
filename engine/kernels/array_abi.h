/* Calls a function with the array ABI for an op over rows or matrices. docs/kernels.md has its
 * arguments: the pointers, the signature's sizes, and the number of items. */
#ifndef LB_ENGINE_KERNELS_ARRAY_ABI_H
#define LB_ENGINE_KERNELS_ARRAY_ABI_H

#include "engine/kernels/kernel.h"

/* The reply declines a call that those sizes cannot describe. */
bool lb_call_with_sizes(const void *function, const lb_call *call, lb_reply *reply,
                        lb_error *error);

#endif
