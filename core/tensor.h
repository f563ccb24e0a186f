/* Shapes, and how many elements they hold. */
#ifndef LB_CORE_TENSOR_H
#define LB_CORE_TENSOR_H

#include "core/type.h"

typedef struct {
    int rank;
    int64_t extent[LB_MAX_RANK];
} lb_shape;

/* Keeps every byte count of a tensor inside int64_t. */
#define LB_MAX_ELEMENTS ((int64_t)1 << 58)

/* The product of the extents; -1 for a bad rank, a negative extent, or over LB_MAX_ELEMENTS. */
int64_t lb_extent_product(int rank, const int64_t *extent);

static inline int64_t lb_shape_count(const lb_shape *shape) {
    return lb_extent_product(shape->rank, shape->extent);
}

static inline int64_t lb_fewer(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline lb_shape lb_vector_shape(int64_t length) {
    return (lb_shape){.rank = 1, .extent = {length}};
}

#endif
