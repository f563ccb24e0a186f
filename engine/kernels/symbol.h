/* A plain C function, called on each element, on whole arrays, or on one register at a time. Its
 * `variant` is the ABI. If it is `optional`, a library that lacks it has its rows skipped. */
#ifndef LB_ENGINE_KERNELS_SYMBOL_H
#define LB_ENGINE_KERNELS_SYMBOL_H

#include "engine/kernels/kernel.h"

typedef enum { LB_SCALAR_ABI, LB_ARRAY_ABI, LB_V128_ABI, LB_V256_ABI, LB_V512_ABI } lb_abi;

extern const char *const lb_abi_names[]; /* ends with a null */

lb_kernel lb_symbol_kernel(const char *library, const char *name, lb_abi abi);

#endif
