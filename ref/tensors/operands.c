#include "ref/tensors/operands.h"

#include <stdlib.h>

#include "core/array.h"

enum { PANEL = 1 << 20 }; /* elements */

bool lb_operands_start(lb_operands *operands, const lb_params *params, const lb_program *program) {
    *operands =
        (lb_operands){*params, program, .dims = calloc((size_t)program->count, sizeof(lb_dims)),
                      .plan = calloc((size_t)program->count, sizeof(lb_step_plan))};
    return operands->dims && operands->plan;
}

void lb_operands_end(lb_operands *operands) {
    for (int i = 0; operands->plan && i < operands->program->count; i++) {
        free(operands->plan[i].leaves);
        free(operands->plan[i].panel[0].memory);
        free(operands->plan[i].panel[1].memory);
    }
    free(operands->plan);
    free(operands->dims);
}

static void mark_kept(lb_operands *it) {
    const lb_program *program = it->program;
    for (int i = 0; i < program->count; i++) {
        const lb_step *step = &program->step[i];
        it->plan[i].is_kept =
            i == program->result || step->kind == LB_STEP_INPUT || lb_is_over_rows(step->kind);
        it->plan[i].panel[0].rect.rows = it->plan[i].panel[1].rect.rows = 0;
        for (int k = 0; k < step->operands && !lb_is_source(step->kind); k++) {
            int operand = step->operand[k];
            it->plan[operand].is_kept |=
                lb_is_over_rows(step->kind) ||
                (program->step[operand].reads &&
                 memcmp(&it->dims[operand], &it->dims[i], sizeof(lb_dims)) != 0);
        }
    }
}

/* `needed` has room for each step. */
static bool list_leaves(lb_operands *it, int kept, bool *needed) {
    int **leaves = &it->plan[kept].leaves, count = 0;
    if (!*leaves && !(*leaves = malloc(((size_t)kept + 1) * sizeof **leaves)))
        return false;
    memset(needed, 0, (size_t)kept);
    needed[kept] = true;
    for (int i = kept; i >= 0; i--) {
        const lb_step *step = &it->program->step[i];
        if (needed[i] && i < kept && it->plan[i].is_kept && step->reads)
            (*leaves)[count++] = i;
        else if (needed[i])
            for (int k = 0; k < step->operands; k++)
                needed[step->operand[k]] = true;
    }
    (*leaves)[count] = -1;
    return true;
}

bool lb_operands_bind(lb_operands *operands, const lb_shape *shape, const void *const *data,
                      lb_error *error) {
    const lb_program *program = operands->program;
    bool needed[LB_MAX_STEPS];
    operands->serial++;
    memcpy(operands->data, data, (size_t)operands->params.inputs * sizeof *data);
    if (!lb_arrange(&operands->params, program, shape, &operands->arranged, operands->dims, error))
        return false;
    operands->results = operands->dims[program->result];
    if (operands->arranged.rows && !lb_is_across(&program->step[program->result]))
        operands->results.rows = operands->arranged.rows;
    operands->from = 0;
    operands->end = (uint64_t)lb_shape_count(&operands->arranged.output[operands->params.output]);
    mark_kept(operands);
    for (int i = 0; i < program->count; i++)
        if (operands->plan[i].is_kept && !list_leaves(operands, i, needed))
            return lb_out_of_memory(error);
    return true;
}

lb_spot lb_spot_at(const lb_operands *operands, uint64_t position) {
    lb_dims dims = operands->results;
    int64_t row = (int64_t)position / dims.cols;
    return (lb_spot){row / dims.rows, row % dims.rows, (int64_t)position % dims.cols};
}

static void read_input(const lb_operands *it, int input, lb_spot at, size_t count, double *head,
                       double *rest) {
    enum { PIECE = 256 };
    const struct lb_view *view = &it->arranged.view[input];
    const lb_type_info *type = &lb_types[it->params.in[input]];
    const char *row = (const char *)it->data[input] +
                      (lb_offset_at(&view->item, at.item) + lb_offset_at(&view->row, at.row)) *
                          (int64_t)type->size;
    bool is_dense = view->col.rank == 1 && view->col.stride[0] == 1;
    uint64_t gathered[PIECE];
    for (size_t done = 0, now; done < count; done += now) {
        now = is_dense || count - done < PIECE ? count - done : PIECE;
        for (size_t i = 0; i < now && !is_dense; i++)
            lb_store_bits(
                gathered, type->size, i,
                lb_load_bits(row, type->size,
                             (size_t)lb_offset_at(&view->col, at.col + (int64_t)(done + i))));
        const void *bits = is_dense ? row + (size_t)at.col * type->size : (const char *)gathered;
        lb_array_to_doubles(it->params.in[input], bits, now, head + done);
        for (size_t i = 0; i < now && type->kind == LB_INTEGER && type->size == sizeof(int64_t);
             i++)
            rest[done + i] = (double)((__int128)(lb_load_bits(bits, type->size, i) ^ type->sign) -
                                      type->sign - (__int128)head[done + i]);
    }
}

void lb_read_source(const lb_operands *operands, int index, lb_spot at, size_t count, double *head,
                    double *rest) {
    const lb_step *step = &operands->program->step[index];
    memset(rest, 0, count * sizeof *rest);
    if (step->kind == LB_STEP_INPUT)
        read_input(operands, step->input, at, count, head, rest);
    else if (step->kind == LB_STEP_EPSILON)
        *head = operands->params.in[0] == LB_F64 ? 0x1p-52 : 0x1p-23;
    else if (step->kind == LB_STEP_COUNT)
        *head = (double)operands->dims[*step->operand].cols;
    else if (step->kind == LB_STEP_ROW)
        *head = (double)at.row;
    else
        for (size_t i = 0; i < count; i++)
            head[i] = (double)(at.col + (int64_t)i);
}

int lb_factor_of(const lb_operands *operands, int step, int side) {
    const lb_step *all = operands->program->step, *factor = &all[all[step].operand[side]];
    factor = factor->kind == LB_STEP_TRANSPOSE ? &all[*factor->operand] : factor;
    return factor->kind == LB_STEP_INPUT ? factor->input : -1;
}

static lb_matrix matrix_from(const lb_operands *it, int step, int side, lb_spot at) {
    const lb_step *all = it->program->step;
    int input = lb_factor_of(it, step, side);
    bool turned = all[all[step].operand[side]].kind == LB_STEP_TRANSPOSE;
    int64_t cols = it->arranged.input[input].cols;
    lb_matrix out = {it->params.in[input], NULL, turned ? 1 : cols, turned ? cols : 1};
    int64_t offset = lb_offset_at(&it->arranged.view[input].item, at.item) +
                     at.row * out.row_stride + at.col * out.col_stride;
    out.data = (const char *)it->data[input] + offset * (int64_t)lb_types[out.type].size;
    return out;
}

/* The exact values and the band each pass over a block of results, so a panel starts where the
 * block does. It ends with the results that are wanted. */
static lb_rect choose_panel(const lb_operands *it, int step, lb_spot at) {
    lb_dims dims = it->dims[step];
    int64_t cols = lb_fewer(dims.cols, PANEL), most = PANEL / cols, end = dims.rows;
    lb_spot from = lb_spot_at(it, it->from), last = lb_spot_at(it, it->end - 1);
    if (from.item == at.item && from.row <= at.row && at.row - from.row < most / 2)
        at.row = from.row;
    if (last.item == at.item && last.row >= at.row && dims.rows == it->results.rows)
        end = last.row + 1;
    at.col -= at.col % cols;
    return (lb_rect){at, lb_fewer(most, end - at.row), lb_fewer(cols, dims.cols - at.col)};
}

static bool make_room(lb_panel *panel, lb_rect rect) {
    size_t count = (size_t)(rect.rows * rect.cols),
           bytes = 4 * count * sizeof(double) + (size_t)(rect.rows + rect.cols) * sizeof(lb_line);
    if (bytes > panel->bytes) {
        free(panel->memory);
        panel->bytes = (panel->memory = malloc(bytes)) ? bytes : 0;
    }
    double *at = panel->memory;
    if (at)
        panel->product = (lb_product){at,
                                      at + count,
                                      at + 2 * count,
                                      at + 3 * count,
                                      (lb_line *)(at + 4 * count),
                                      (lb_line *)(at + 4 * count) + rect.rows};
    return at;
}

const lb_panel *lb_panel_at(lb_operands *operands, int step, lb_spot at) {
    const int *operand = operands->program->step[step].operand;
    lb_panel *panel = &operands->plan[step].panel[at.item % 2]; /* a block may span two items */
    if (lb_covers(panel->rect, (lb_rect){at, 1, 1}))
        return panel;
    lb_rect rect = choose_panel(operands, step, at);
    panel->rect.rows = 0;
    if (!make_room(panel, rect) ||
        !lb_multiply(matrix_from(operands, step, 0, (lb_spot){at.item, rect.at.row, 0}),
                     matrix_from(operands, step, 1, (lb_spot){at.item, 0, rect.at.col}), rect.rows,
                     operands->dims[operand[0]].cols, rect.cols, &panel->product))
        return NULL;
    panel->rect = rect;
    return panel;
}
