/* How large one call of an op over rows and matrices is, for those who plan it or make it. */
#ifndef LB_REF_TENSORS_EXTENTS_H
#define LB_REF_TENSORS_EXTENTS_H

#include "core/error.h"
#include "core/params.h"

typedef struct {
    int64_t size[26]; /* of each letter of the signature, from 'a' on; 0 for any other */
    int64_t items;    /* the product of the leading axes */
    int64_t longest;  /* row of any output */
    bool has_matrices;
    double products, elements; /* its multiply-adds in `@`, and the values of its largest step */
} lb_extents;

/* It sets the outputs' shapes and fails as lb_tensor_shapes does. */
bool lb_find_extents(const lb_params *params, lb_shape shape[LB_OPERANDS], lb_extents *extents,
                     lb_error *error);

/* As lb_uses has them. */
bool lb_find_weights(const lb_params *params, unsigned *weights, bool *has_matrices,
                     lb_error *error);

#endif
