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
    int64_t index[LB_MAX_RANK] = {0};
    for (int axis = out->rank - 1; axis >= 0; axis--) {
        index[axis] = (int64_t)(first % (uint64_t)out->extent[axis]);
        first /= (uint64_t)out->extent[axis];
    }
    for (size_t i = 0; i < count; i++) {
        int64_t source = 0;
        for (int axis = 0; axis < out->rank; axis++)
            source = source * own.extent[axis] + (own.extent[axis] == 1 ? 0 : index[axis]);
        lb_store(type, row, i, lb_load(type, operand, (size_t)source));
        for (int axis = out->rank - 1; axis >= 0 && ++index[axis] == out->extent[axis]; axis--)
            index[axis] = 0;
    }
}
