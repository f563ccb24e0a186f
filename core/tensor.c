#include "core/tensor.h"

int64_t lb_extent_product(int rank, const int64_t *extent) {
    if (rank < 0 || rank > LB_MAX_RANK || (rank > 0 && !extent))
        return -1;
    int64_t product = 1;
    bool empty = false, too_many = false;
    for (int axis = 0; axis < rank; axis++) {
        if (extent[axis] < 0)
            return -1;
        empty |= extent[axis] == 0;
        too_many |= __builtin_mul_overflow(product, extent[axis], &product);
    }
    if (empty)
        return 0;
    return too_many || product > LB_MAX_ELEMENTS ? -1 : product;
}
