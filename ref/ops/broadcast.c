#include "ref/ops/broadcast.h"

#include "core/value.h"

/* The shape with ones in front, up to `rank`. */
static lb_shape lifted(const lb_shape *shape, int rank) {
    lb_shape out = {.rank = rank};
    for (int axis = 0, added = rank - shape->rank; axis < rank; axis++)
        out.extent[axis] = axis < added ? 1 : shape->extent[axis - added];
    return out;
}

bool lb_broadcast_shape(const lb_shape *a, const lb_shape *b, lb_shape *out) {
    int rank = a->rank > b->rank ? a->rank : b->rank;
    lb_shape other = lifted(b, rank);
    *out = lifted(a, rank);
    for (int axis = 0; axis < rank; axis++) {
        if (out->extent[axis] == 1)
            out->extent[axis] = other.extent[axis];
        else if (other.extent[axis] != 1 && other.extent[axis] != out->extent[axis])
            return false;
    }
    return true;
}

void lb_broadcast_gather(lb_type type, const void *operand, const lb_shape *shape,
                         const lb_shape *out, uint64_t first, size_t count, void *row) {
    size_t size = lb_types[type].size;
    if (lb_shape_count(shape) == lb_shape_count(out)) {
        memcpy(row, (const char *)operand + first * size, count * size);
        return;
    }
    lb_shape own = lifted(shape, out->rank);
    int64_t index[LB_MAX_RANK], stride[LB_MAX_RANK], source = 0;
    for (int64_t axis = out->rank - 1, inner = 1; axis >= 0; inner *= own.extent[axis--]) {
        index[axis] = (int64_t)(first % (uint64_t)out->extent[axis]);
        first /= (uint64_t)out->extent[axis];
        stride[axis] = own.extent[axis] == 1 ? 0 : inner;
        source += index[axis] * stride[axis];
    }
    for (size_t i = 0; i < count; i++) {
        if (size > sizeof(uint64_t))
            lb_store(type, row, i, lb_load(type, operand, (size_t)source));
        else
            lb_store_bits(row, size, i, lb_load_bits(operand, size, (size_t)source));
        for (int axis = out->rank - 1; axis >= 0; axis--) {
            source += stride[axis];
            if (++index[axis] < out->extent[axis])
                break;
            source -= index[axis] * stride[axis];
            index[axis] = 0;
        }
    }
}
