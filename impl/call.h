/* The argument checks that all kernels share. */
#ifndef LB_IMPL_CALL_H
#define LB_IMPL_CALL_H

#include <lastbit/kernels.h>

#include "core/tensor.h"

/* Whether a tensor has data, a known type and a shape within the limits. */
bool lb_tensor_usable(const lb_tensor *tensor);
int64_t lb_tensor_count(const lb_tensor *tensor);
bool lb_tensor_has_shape(const lb_tensor *tensor, int rank, const int64_t *shape);

/* Of its first `count` elements. With `nibbles`, 4-bit floats lie two in a byte. */
size_t lb_tensor_bytes(const lb_tensor *tensor, size_t count, bool nibbles);

bool lb_bytes_overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes);
/* Whether the first elements of two tensors share a byte. */
bool lb_tensors_overlap(const lb_tensor *a, int64_t a_count, const lb_tensor *b, int64_t b_count);
/* Whether they overlap in any way but element for element. */
bool lb_tensors_clash(const lb_tensor *a, int64_t a_count, const lb_tensor *b, int64_t b_count);
/* Whether two whole tensors share a byte. */
bool lb_tensors_meet(const lb_tensor *a, const lb_tensor *b, bool nibbles);

static inline size_t lb_least_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline int64_t lb_tiles_in(int64_t extent, int64_t tile) {
    return extent / tile + (extent % tile != 0);
}

static inline bool lb_usual_family(lb_family family) {
    return family == LB_3510 || family == LB_TUNED;
}

/* How many threads a call may use. */
int lb_thread_count(void);

#endif
