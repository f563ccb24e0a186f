#include "engine/kernels/builtin.h"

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

static bool run(const lb_kernel *kernel, const lb_opened *opened, const lb_call *call,
                lb_reply *reply, lb_error *error) {
    (void)opened, (void)error;
    reply->status = (int)call->op->builtin->call((lb_family)kernel->variant, call);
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
