/* One result over rows, in the exact numbers of ref/formulas/number.h, for the oracle. Each kept
 * step remembers its last row, so the other results of that row cost little. */
#ifndef LB_REF_TENSORS_SINGLY_H
#define LB_REF_TENSORS_SINGLY_H

#include "ref/estimates/formula.h"
#include "ref/tensors/operands.h"

typedef struct lb_singly lb_singly;

/* Null if memory runs out. */
lb_singly *lb_singly_new(const lb_operands *operands);
void lb_singly_free(lb_singly *singly);

/* Its context is the lb_singly. The result is unknown at a precision that would take minutes. */
lb_result_function lb_singly_find;

/* Roughly the microseconds that one result takes. */
uint64_t lb_singly_cost(lb_singly *singly);

#endif
