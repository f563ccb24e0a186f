#include "ref/tensors/batch.h"

#include <string.h>

#include "ref/tensors/shapes.h"

/* An operand's leading axes are the last of the batch's `rank`. `own` has a bit for the others. */
static void align(lb_batch *batch, int rank, int operand, const lb_shape *shape, uint64_t own) {
    for (int axis = LB_MAX_RANK - 1; axis >= 0; axis--)
        if (axis < shape->rank && !(own >> axis & 1))
            batch->axis[operand][--rank] = axis;
}

static uint64_t axes_of_row(uint64_t own, int rank, const lb_shape *shape) {
    return shape->rank == __builtin_popcountll(own) ? UINT64_MAX
           : shape->rank < rank                     ? own >> (rank - shape->rank)
                                                    : own << (shape->rank - rank);
}

static int leading_axes(const lb_params *params, int input, const lb_shape *shape) {
    int own =
        params->broadcasts >> input & 1 ? 2 : lb_own_axes(params->signature, input, (char[2]){0});
    return shape->rank > own ? shape->rank - own : 0;
}

static void find_in_matrices(const lb_params *params, const lb_shape *shape, lb_batch *batch) {
    int rank = 0;
    char first[2] = "";
    lb_own_axes(params->signature, 0, first);
    for (int i = 0; i < params->inputs; i++)
        rank =
            leading_axes(params, i, &shape[i]) > rank ? leading_axes(params, i, &shape[i]) : rank;
    batch->has_rows &= shape->rank >= 2;
    LB_EACH_OPERAND (i, params) {
        int lead = i < LB_OUT ? leading_axes(params, i, &shape[i]) : rank;
        char letters[2] = "";
        int named = lb_own_axes(params->signature, i, letters);
        align(batch, rank, i, &shape[i], UINT64_MAX << lead);
        if (*letters == *first && shape[i].rank >= lead + named && rank < LB_MAX_RANK)
            batch->axis[i][rank] = lead;
        else if (i >= LB_OUT || (named < 2 && shape[i].rank >= 2 && shape[i].extent[lead] > 1))
            batch->has_rows = false; /* it may have rows, though its signature names none */
    }
    batch->shape.rank = rank + batch->has_rows;
}

static bool find_in_rows(const lb_params *params, const lb_shape *shape, lb_batch *batch,
                         lb_error *error) {
    uint64_t own[LB_OPERANDS] = {0}, of_row;
    int rank = 0;
    for (int i = 0; i < params->inputs; i++)
        if (lb_own_axes(params->signature, i, (char[2]){0}) && shape[i].rank > rank)
            rank = shape[i].rank;
    if (!lb_find_axes(&params->axes, rank, &of_row, error))
        return false;
    LB_EACH_OPERAND (i, params)
        own[i] = lb_own_axes(params->signature, i, (char[2]){0})
                     ? axes_of_row(of_row, rank, &shape[i])
                     : 0;
    batch->shape.rank = shape[LB_OUT].rank - (own[LB_OUT] ? __builtin_popcountll(of_row) : 0);
    LB_EACH_OPERAND (i, params)
        align(batch, batch->shape.rank, i, &shape[i], own[i]);
    return batch->has_rows = true;
}

bool lb_find_batch(const lb_params *params, const lb_shape shape[LB_OPERANDS], lb_batch *batch,
                   lb_error *error) {
    lb_uses uses;
    if (!lb_find_uses(params, &uses, &(char){0}, error))
        return false;
    memset(batch->axis, -1, sizeof batch->axis);
    batch->has_rows = !uses.is_causal && !uses.mixes_rows;
    if (uses.has_matrices)
        find_in_matrices(params, shape, batch);
    else if (!find_in_rows(params, shape, batch, error))
        return false;
    for (int i = 0; i < batch->shape.rank; i++)
        batch->shape.extent[i] = shape[LB_OUT].extent[batch->axis[LB_OUT][i]];
    return true;
}
