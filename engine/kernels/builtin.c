#include "engine/kernels/builtin.h"

#include <stdlib.h>

#include "core/array.h"
#include "core/names.h"

static lb_fit fit(const lb_kernel *kernel, const lb_op *op, const lb_params *params,
                  const lb_placement *placement, lb_error *why) {
    lb_type type = params->in[0];
    if (!op->builtin) {
        lb_error_set(why,
                     "%s%s has no built-in kernel; name your own, such as an lb.symbol or a plugin",
                     op->attributes ? "the vendor's " : "", op->name);
        return LB_NO_SUCH;
    }
    if (!lb_has_family(op->builtin, kernel->variant)) {
        lb_error_set(why, "there is no \"%s\" kernel for %s", kernel->label, op->name);
        return LB_LACKS;
    }
    if (!lb_type_in(type, op->builtin->types)) {
        lb_error_set(why, "the \"%s\" %s takes %s, not %s", kernel->label, op->name,
                     lb_type_names(op->builtin->types).text, lb_types[type].name);
        return LB_REFUSES;
    }
    if (!lb_op_converts(op) && !lb_has_one_type(params, op->inputs)) {
        lb_error_set(why, "the inputs and the output of the \"%s\" %s must have one type",
                     kernel->label, op->name);
        return LB_REFUSES;
    }
    if (params->rounding != LB_RINT) {
        lb_error_set(why, "the \"%s\" %s rounds to nearest only", kernel->label, op->name);
        return LB_LACKS;
    }
    if (lb_saturates(params) && !lb_op_converts(op)) {
        lb_error_set(why, "the \"%s\" %s does not saturate", kernel->label, op->name);
        return LB_LACKS;
    }
    return !op->builtin->accepts ||
                   op->builtin->accepts((lb_family)kernel->variant, params, placement, why)
               ? LB_FITS
               : LB_REFUSES;
}

/* `explain` calls every family unasked. */
static bool replay(const lb_kernel *kernel, const char *flags[LB_REPLAY_WORDS]) {
    (void)kernel;
    flags[0] = NULL;
    return true;
}

static void move(const lb_operand *from, size_t source, const lb_operand *to, size_t place) {
    size_t size = lb_types[from->type].size;
    if (from->packed) /* into zeros */
        ((uint8_t *)to->data)[place / 2] |=
            (uint8_t)(lb_load_nibble(from->data, source) << place % 2 * 4);
    else
        lb_store_bits(to->data, size, place, lb_load_bits(from->data, size, source));
}

/* Unpacks an input into `matrix`, or packs an output from it, by the library's own offsets. */
static void rearrange(const lb_call *call, int operand, const lb_operand *matrix) {
    const lb_operand *laid = &call->operand[operand];
    const lb_layout layout = lb_library_layout(call, operand);
    size_t index = 0, capacity = (size_t)lb_layout_capacity(&layout);
    if (operand >= LB_OUT)
        memset(laid->data, 0, lb_operand_bytes(laid));
    for (size_t start = 0; capacity && start < (size_t)laid->capacity; start += capacity)
        for (int64_t row = 0; row < layout.rows; row++)
            for (int64_t col = 0; col < layout.cols; col++, index++) {
                size_t offset = start + (size_t)lb_layout_offset(&layout, row, col);
                if (operand < LB_OUT)
                    move(laid, offset, matrix, index);
                else
                    move(matrix, index, laid, offset);
            }
}

/* For a kernel that takes only row-major operands. */
static bool call_on_rows(const lb_kernel *kernel, const lb_call *call, lb_reply *reply,
                         lb_error *error) {
    lb_call plain = *call;
    void *copy[LB_OPERANDS] = {NULL};
    bool ok = true;
    plain.count = lb_shape_count(&call->operand[LB_OUT].shape);
    LB_EACH_OPERAND (i, call->op) {
        lb_operand *it = &plain.operand[i];
        if (!it->capacity)
            continue;
        it->capacity = 0;
        size_t bytes = (lb_operand_bytes(it) | 63) + 1;
        ok = ok && (it->data = copy[i] = aligned_alloc(64, bytes));
        if (ok)
            memset(it->data, 0, bytes);
        if (ok && i < LB_OUT)
            rearrange(call, i, it);
    }
    if (ok)
        reply->status = (int)call->op->builtin->call((lb_family)kernel->variant, &plain);
    for (int i = 0; i < LB_OPERANDS; i++) {
        if (ok && i >= LB_OUT && copy[i] && reply->status == LB_OK)
            rearrange(call, i, &plain.operand[i]);
        free(copy[i]);
    }
    return ok || lb_out_of_memory(error);
}

static bool run(const lb_kernel *kernel, const lb_opened *opened, const lb_call *call,
                lb_reply *reply, lb_error *error) {
    const lb_builtin *builtin = call->op->builtin;
    (void)opened;
    if (call->params.has_layouts && !builtin->takes_layouts)
        return call_on_rows(kernel, call, reply, error);
    reply->status = (int)builtin->call((lb_family)kernel->variant, call);
    return true;
}

bool lb_builtin_kernel(const char *name, lb_kernel *kernel, lb_error *error) {
    static const lb_kernel_kind kind = {
        .shares_buffers = true, .fit = fit, .replay = replay, .call = run};
    *kernel = (lb_kernel){
        .kind = &kind, .has_status = true, .has_shapes = true, .repeats = LB_DENSE_REPEATS};
    if (!lb_name_find("kernel", name, lb_family_names, &kernel->variant, error))
        return false;
    kernel->label = lb_family_names[kernel->variant];
    return true;
}
