#include "ref/tensors/shapes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ref/formulas/parser.h"
#include "ref/ops/broadcast.h"

static const char *const ordinals[LB_MAX_INPUTS] = {"first", "second", "third",   "fourth",
                                                    "fifth", "sixth",  "seventh", "eighth"};

/* An input's axes, parted into the leading ones and the op's own. */
typedef struct {
    lb_shape lead, own;
    int64_t lead_stride[LB_MAX_RANK], own_stride[LB_MAX_RANK];
} parted;

bool lb_find_axes(const lb_axes *axes, int rank, uint64_t *set, lb_error *error) {
    *set = 0;
    for (int i = 0; i < (axes->count ? axes->count : 1); i++) {
        int given = axes->count ? axes->axis[i] : -1, axis = given < 0 ? given + rank : given;
        if (axis < 0 || axis >= rank)
            return rank ? lb_fail(error,
                                  "axis %d is out of range: with %d ax%s, it is from %d to %d",
                                  given, rank, rank == 1 ? "is" : "es", -rank, rank - 1)
                        : lb_fail(error, "a scalar has no axis to work along");
        if (*set >> axis & 1)
            return lb_fail(error, "axis %d is named twice", axis);
        *set |= (uint64_t)1 << axis;
    }
    return true;
}

/* Takes the shape to have `rank` axes, of which those that it lacks come first. */
static void part(const lb_shape *shape, int rank, uint64_t own, parted *out) {
    int64_t stride = lb_shape_count(shape);
    out->lead.rank = out->own.rank = 0;
    for (int axis = 0; axis < rank; axis++) {
        int64_t extent = axis < rank - shape->rank ? 1 : shape->extent[axis - rank + shape->rank];
        lb_shape *into = own >> axis & 1 ? &out->own : &out->lead;
        (own >> axis & 1 ? out->own_stride : out->lead_stride)[into->rank] = stride /= extent;
        into->extent[into->rank++] = extent;
    }
}

/* Steps through the axes of `all` in an input whose last ones are `its`. */
static lb_strides strides_for(const lb_shape *all, const lb_shape *its, const int64_t *stride) {
    lb_strides out = {0};
    for (int axis = 0; axis < all->rank; axis++) {
        int own = axis - all->rank + its->rank;
        int64_t extent = all->extent[axis], by = own < 0 || its->extent[own] == 1 ? 0 : stride[own];
        if (extent == 1)
            continue;
        bool joins = out.rank && out.stride[out.rank - 1] == by * extent;
        out.rank += !joins;
        out.extent[out.rank - 1] = joins ? out.extent[out.rank - 1] * extent : extent;
        out.stride[out.rank - 1] = by;
    }
    return out;
}

typedef struct {
    const lb_params *params;
    bool has_matrices;
    int rank;     /* with no matrices: that of the inputs, and */
    uint64_t own; /* a bit for each axis of a row */
    parted input[LB_MAX_INPUTS];
    lb_shape lead, row;
    int giver[26]; /* the input from which each letter has its size */
    lb_arrangement *out;
} arranging;

static bool may_broadcast(const arranging *it, int input) {
    return it->params->broadcasts >> input & 1;
}

static bool give_size(arranging *it, int input, char letter, int64_t size, lb_error *error) {
    int64_t *known = &it->out->size[letter - 'a'];
    int *giver = &it->giver[letter - 'a'];
    if (*known && (*known == size || (size == 1 && may_broadcast(it, input))))
        return true;
    if (*known && !(*known == 1 && may_broadcast(it, *giver)))
        return lb_fail(error, "%c is %" PRId64 " in the %s input, but %" PRId64 " in the %s",
                       letter, *known, ordinals[*giver], size, ordinals[input]);
    *known = size;
    *giver = input;
    return true;
}

static bool part_matrix(arranging *it, int input, const lb_shape *shape, lb_error *error) {
    char letters[2];
    int named = lb_own_axes(it->params->signature, input, letters),
        own = !may_broadcast(it, input) ? named
              : shape->rank < 2         ? shape->rank
                                        : 2;
    if (shape->rank < own)
        return lb_fail(error, "the %s input needs at least %d ax%s, and has %d", ordinals[input],
                       own, own == 1 ? "is" : "es", shape->rank);
    part(shape, shape->rank, ~(uint64_t)0 << (shape->rank - own), &it->input[input]);
    for (int i = 1; i <= named && i <= own; i++)
        if (!give_size(it, input, letters[named - i], shape->extent[shape->rank - i], error))
            return false;
    return true;
}

/* An input with only as many axes as a row has is one row, as a weight is. */
static bool part_rows(arranging *it, int input, const lb_shape *shape, lb_error *error) {
    char letters[2];
    parted *own = &it->input[input];
    bool is_row = shape->rank == __builtin_popcountll(it->own);
    if (!lb_own_axes(it->params->signature, input, letters)) {
        part(shape, shape->rank, 0, own);
        return true;
    }
    part(shape, is_row ? shape->rank : it->rank, is_row ? ~(uint64_t)0 : it->own, own);
    lb_shape so_far = it->row;
    return give_size(it, input, *letters, lb_shape_count(&own->own), error) &&
           ((lb_broadcast_shape(&so_far, &own->own, &it->row) &&
             lb_shape_count(&it->row) == it->out->size[*letters - 'a']) ||
            lb_fail(error, "the rows of the %s input have the shape %s, and those before it %s",
                    ordinals[input], lb_format_shape(&own->own).text,
                    lb_format_shape(&so_far).text));
}

static bool part_all(arranging *it, const lb_shape *input, lb_error *error) {
    const lb_params *params = it->params;
    for (int i = 0; i < params->inputs; i++) {
        if (lb_shape_count(&input[i]) == 0)
            return lb_fail(error, "the %s input has an empty axis, so there is nothing to judge",
                           ordinals[i]);
        if (lb_shape_count(&input[i]) < 0)
            return lb_fail(error, "the %s input has more elements than can be counted",
                           ordinals[i]);
        if (lb_own_axes(params->signature, i, (char[2]){0}) && input[i].rank > it->rank)
            it->rank = input[i].rank;
    }
    if (it->has_matrices && params->axes.count)
        return lb_fail(error, "it works on the last two axes, so it takes no axis");
    if (!it->has_matrices && !lb_find_axes(&params->axes, it->rank, &it->own, error))
        return false;
    for (int i = 0; i < params->inputs; i++) {
        lb_shape so_far = it->lead;
        if (!(it->has_matrices ? part_matrix : part_rows)(it, i, &input[i], error))
            return false;
        if (!lb_broadcast_shape(&so_far, &it->input[i].lead, &it->lead))
            return lb_fail(error,
                           "the leading axes of the %s input, %s, do not broadcast with those "
                           "before it, %s",
                           ordinals[i], lb_format_shape(&it->input[i].lead).text,
                           lb_format_shape(&so_far).text);
    }
    return lb_shape_count(&it->lead) > 0 ||
           lb_fail(error, "the leading axes have more elements than can be counted");
}

static void view(arranging *it, int input) {
    const parted *own = &it->input[input];
    lb_dims *dims = &it->out->input[input];
    struct lb_view *out = &it->out->view[input];
    lb_strides lead = strides_for(&it->lead, &own->lead, own->lead_stride);
    if (!it->has_matrices) {
        *dims = (lb_dims){lb_shape_count(&own->lead) == 1 ? 1 : lb_shape_count(&it->lead),
                          lb_shape_count(&own->own) == 1 ? 1 : lb_shape_count(&it->row)};
        *out =
            (struct lb_view){.row = lead, .col = strides_for(&it->row, &own->own, own->own_stride)};
        return;
    }
    *dims = (lb_dims){own->own.rank == 2 ? own->own.extent[0] : 1,
                      own->own.rank ? own->own.extent[own->own.rank - 1] : 1};
    *out = (struct lb_view){lead, {1, {dims->rows}, {dims->cols}}, {1, {dims->cols}, {1}}};
}

/* A sum over the leading axes has none. */
static bool shape_output(const arranging *it, int output, lb_dims dims, bool is_summed,
                         lb_error *error) {
    lb_shape *out = &it->out->output[output];
    int named = lb_own_axes(it->params->signature, LB_OUT + output, (char[2]){0});
    bool both = it->has_matrices && (named == 2 || (dims.rows > 1 && dims.cols > 1));
    lb_shape own = both                                 ? (lb_shape){2, {dims.rows, dims.cols}}
                   : !it->has_matrices                  ? (named ? it->row : (lb_shape){0})
                   : named || dims.rows * dims.cols > 1 ? lb_vector_shape(dims.rows * dims.cols)
                                                        : (lb_shape){0};
    if (is_summed)
        return *out = dims.cols == 1 && named ? lb_vector_shape(1) : own, true;
    if ((out->rank = it->lead.rank + own.rank) > LB_MAX_RANK)
        return lb_fail(error, "the result is past the limit of %d axes", LB_MAX_RANK);
    uint64_t is_own = it->has_matrices || !named ? ~(uint64_t)0 << it->lead.rank
                                                 : it->own << (out->rank - it->rank);
    for (int axis = 0, lead = 0, next = 0; axis < out->rank; axis++)
        out->extent[axis] = !(is_own >> axis & 1)                 ? it->lead.extent[lead++]
                            : !it->has_matrices && dims.cols == 1 ? 1
                                                                  : own.extent[next++];
    return true;
}

bool lb_arrange(const lb_params *params, const lb_program *program, const lb_shape *input,
                lb_arrangement *out, lb_dims *dims, lb_error *error) {
    arranging it = {params, lb_uses_of(program).has_matrices, .out = out};
    memset(out->size, 0, sizeof out->size);
    if (!part_all(&it, input, error))
        return false;
    out->items = it.has_matrices ? lb_shape_count(&it.lead) : 1;
    out->rows = it.has_matrices ? 0 : lb_shape_count(&it.lead);
    for (int i = 0; i < params->inputs; i++)
        view(&it, i);
    bool ok = lb_find_dims(program, out->input, dims, error);
    for (int i = 0; ok && i < params->outputs; i++)
        ok = shape_output(&it, i, dims[program->output[i]],
                          lb_is_across(&program->step[program->output[i]]), error);
    return ok;
}

bool lb_compile_rows(const lb_params *params, lb_program *program, lb_dims **dims,
                     lb_error *error) {
    *dims = NULL;
    return lb_parse_op(params, program, error) &&
           ((*dims = calloc((size_t)program->count, sizeof **dims)) || lb_out_of_memory(error));
}

bool lb_tensor_shapes(const lb_params *params, lb_shape shape[LB_OPERANDS], int64_t size[26],
                      lb_error *error) {
    lb_program program;
    lb_dims *dims;
    lb_arrangement it;
    bool ok = lb_compile_rows(params, &program, &dims, error) &&
              lb_arrange(params, &program, shape, &it, dims, error);
    if (ok)
        memcpy(shape + LB_OUT, it.output, (size_t)params->outputs * sizeof *shape);
    if (ok && size)
        memcpy(size, it.size, sizeof it.size);
    lb_program_free(&program);
    free(dims);
    return ok;
}

/* Each letter stands in for its size. */
bool lb_find_uses(const lb_params *params, lb_uses *uses, char *summed, lb_error *error) {
    lb_program program;
    lb_dims *dims, input[LB_MAX_INPUTS] = {0};
    for (int i = 0; i < params->inputs; i++) {
        char letters[2];
        int count = lb_own_axes(params->signature, i, letters);
        input[i] = (lb_dims){count == 2 ? letters[0] : 1, count ? letters[count - 1] : 1};
    }
    bool ok = lb_compile_rows(params, &program, &dims, error) &&
              lb_find_dims(&program, input, dims, error);
    *summed = params->signature[strcspn(params->signature, "abcdefghijklmnopqrstuvwxyz")];
    for (const lb_step *step = program.step; ok && step < program.step + program.count; step++)
        if (step->kind >= LB_STEP_SUM && step->kind <= LB_STEP_MATMUL && !step->is_backward &&
            dims[*step->operand].cols > 1)
            *summed = (char)dims[*step->operand].cols;
    if (ok)
        *uses = lb_uses_of(&program);
    for (int i = 0; ok && i < program.count; i++)
        uses->mixes_rows |= input->rows > 1 && dims[i].cols == input->rows;
    lb_program_free(&program);
    free(dims);
    return ok;
}

void lb_indices_at(const lb_params *params, const lb_shape *shape, uint64_t first, size_t count,
                   uint64_t *index) {
    uint64_t own;
    parted it;
    if (!lb_own_axes(params->signature, LB_OUT + params->output, (char[2]){0}) ||
        !lb_find_axes(&params->axes, shape->rank, &own, &(lb_error){""}))
        own = 0;
    part(shape, shape->rank, own, &it);
    lb_strides lead = strides_for(&it.lead, &it.lead, it.lead_stride),
               row = strides_for(&it.own, &it.own, it.own_stride);
    for (int64_t at = (int64_t)first, length = lb_shape_count(&it.own); count--; at++)
        *index++ = (uint64_t)(lb_offset_at(&lead, at / length) + lb_offset_at(&row, at % length));
}
