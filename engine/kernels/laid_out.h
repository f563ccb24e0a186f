/* The operands that a case's `layouts` names. Only kernels and their files see them packed. */
#ifndef LB_ENGINE_KERNELS_LAID_OUT_H
#define LB_ENGINE_KERNELS_LAID_OUT_H

#include "engine/ops/ops.h"
#include "ref/ops/layout.h"

/* Fails, with the operand and its shape, unless each layout fits. The rest take such a call. */
bool lb_check_layouts(const lb_call *call, lb_error *error);

/* Of an operand that has a layout. */
lb_tiling lb_tiling_of(const lb_call *call, int operand);
/* "out, of shape 17x31, is 2x2x16x16 in nz". */
lb_error lb_describe_layout(const lb_call *call, int operand);

/* The shape of any operand as a kernel has it. */
lb_shape lb_stored_shape(const lb_call *call, int operand);
/* The call with the capacities and the count that a kernel gets. Its data stay as they are. */
lb_call lb_laid_out_call(const lb_call *call);
/* A copy in the operand's layout, for the caller to free; null if memory runs out. */
void *lb_lay_out(const lb_call *call, int operand, const void *matrix);

/* Whether the elements at one offset of every operand belong together, if their shapes are equal.
 */
bool lb_has_one_layout(const lb_params *params);

#endif
