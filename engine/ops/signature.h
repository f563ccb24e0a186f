/* An op's signature, as NumPy's generalized ufuncs have it: "(m,k),(k,n)->(m,n)". Each operand ends
 * with the axes in its brackets, which have one letter each. The axes before those broadcast. */
#ifndef LB_ENGINE_OPS_SIGNATURE_H
#define LB_ENGINE_OPS_SIGNATURE_H

#include "core/params.h"

typedef struct {
    char text[LB_OPERANDS * 16];
} lb_signature;

/* "(),()->()". */
lb_signature lb_elementwise_signature(int inputs, int outputs);

/* Sets the outputs' shapes from the inputs'. False if those do not fit together. */
bool lb_signature_shapes(const char *signature, lb_shape shape[LB_OPERANDS]);

#endif
