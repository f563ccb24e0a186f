/* The shapes of an op over rows and matrices. Its params have the formula, the signature and the
 * axes. */
#ifndef LB_REF_TENSORS_SHAPES_H
#define LB_REF_TENSORS_SHAPES_H

#include "ref/formulas/dims.h"

/* For those who choose the inputs. `summed` is the signature's letter for the axis of the last sum,
 * or of the like. */
bool lb_find_uses(const lb_params *params, lb_uses *uses, char *summed, lb_error *error);

/* A bit for each of the axes that the params name, among so many. */
bool lb_find_axes(const lb_axes *axes, int rank, uint64_t *set, lb_error *error);

/* Sets the outputs' shapes from the inputs'. It fails with the cause if those do not fit the
 * signature or the formula, an axis is out of range, or one that the signature names is empty.
 * `size`, unless it is null, gets the length of each letter of the signature, from 'a' on. */
bool lb_tensor_shapes(const lb_params *params, lb_shape shape[LB_OPERANDS], int64_t size[26],
                      lb_error *error);

/* The indices, in an output of that shape, of `count` results from a position: see tensors.h. */
void lb_indices_at(const lb_params *params, const lb_shape *shape, uint64_t first, size_t count,
                   uint64_t *index);

/* Some axes of an input, counted through as one. A stride of 0 broadcasts. */
typedef struct {
    int rank;
    int64_t extent[LB_MAX_RANK], stride[LB_MAX_RANK];
} lb_strides;

static inline int64_t lb_offset_at(const lb_strides *axes, int64_t index) {
    int64_t offset = 0;
    for (int axis = axes->rank - 1; axis > 0; index /= axes->extent[axis--])
        offset += index % axes->extent[axis] * axes->stride[axis];
    return axes->rank ? offset + index * axes->stride[0] : 0;
}

/* A call is a number of items, each of which has one matrix of each input. */
typedef struct {
    int64_t items;
    int64_t rows; /* of every result, where the rows are the leading axes; else 0 */
    lb_dims input[LB_MAX_INPUTS];
    struct lb_view {
        lb_strides item, row, col;
    } view[LB_MAX_INPUTS];
    lb_shape output[LB_MAX_OUTPUTS];
    int64_t size[26];
} lb_arrangement;

/* The params' program, and room for the dims of its steps. The caller frees both in any case. */
bool lb_compile_rows(const lb_params *params, lb_program *program, lb_dims **dims, lb_error *error);

/* As lb_tensor_shapes, for the params' program. It gives the dims of each step too. */
bool lb_arrange(const lb_params *params, const lb_program *program, const lb_shape *input,
                lb_arrangement *out, lb_dims *dims, lb_error *error);

#endif
