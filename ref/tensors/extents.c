#include "ref/tensors/extents.h"

#include <math.h>
#include <stdlib.h>

#include "ref/tensors/shapes.h"

static lb_extents extents_of(const lb_params *params, const lb_program *program,
                             const lb_arrangement *call, const lb_dims *dims) {
    lb_extents it = {.items = call->rows ? call->rows : call->items, .has_matrices = !call->rows};
    memcpy(it.size, call->size, sizeof it.size);
    for (int i = 0; i < params->outputs; i++)
        if (dims[program->output[i]].cols > it.longest)
            it.longest = dims[program->output[i]].cols;
    for (int i = 0; i < program->count; i++) {
        double values = (double)call->items * (double)dims[i].rows * (double)dims[i].cols;
        it.elements = fmax(it.elements, values);
        if (program->step[i].kind == LB_STEP_MATMUL)
            it.products += values * (double)dims[program->step[i].operand[0]].cols;
    }
    return it;
}

bool lb_find_extents(const lb_params *params, lb_shape shape[LB_OPERANDS], lb_extents *extents,
                     lb_error *error) {
    lb_program program;
    lb_dims *dims;
    lb_arrangement call;
    bool ok = lb_compile_rows(params, &program, &dims, error) &&
              lb_arrange(params, &program, shape, &call, dims, error);
    if (ok) {
        memcpy(shape + LB_OUT, call.output, (size_t)params->outputs * sizeof *shape);
        *extents = extents_of(params, &program, &call, dims);
    }
    lb_program_free(&program);
    free(dims);
    return ok;
}

bool lb_find_weights(const lb_params *params, unsigned *weights, bool *has_matrices,
                     lb_error *error) {
    lb_uses uses = {0};
    bool ok = lb_find_uses(params, &uses, &(char){0}, error);
    *weights = uses.weights;
    *has_matrices = uses.has_matrices;
    return ok;
}
