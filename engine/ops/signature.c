#include "engine/ops/signature.h"

#include "core/error.h"
#include "ref/ops/broadcast.h"

lb_signature lb_elementwise_signature(int inputs, int outputs) {
    lb_signature out = {""};
    for (int i = 0; i < inputs + outputs; i++)
        lb_append(out.text, sizeof out.text, "%s()", i == inputs ? "->" : i ? "," : "");
    return out;
}

/* A letter and its comma take two characters. */
static int axes_in(const char *brackets) {
    return (int)strcspn(brackets, ")") / 2;
}

bool lb_signature_shapes(const char *signature, lb_shape shape[LB_OPERANDS]) {
    int64_t size['z' - 'a' + 1];
    lb_shape leading = {0};
    const char *arrow = strstr(signature, "->"), *at = signature;
    memset(size, -1, sizeof size);
    for (const lb_shape *in = shape; at < arrow; in++, at = strchr(at + 1, '(')) {
        lb_shape own = *in, so_far = leading;
        own.rank -= axes_in(at);
        if (own.rank < 0 || !lb_broadcast_shape(&so_far, &own, &leading))
            return false;
        for (int axis = own.rank; axis < in->rank; axis++) {
            int64_t *known = &size[at[1 + 2 * (axis - own.rank)] - 'a'];
            if (*known >= 0 && *known != in->extent[axis])
                return false;
            *known = in->extent[axis];
        }
    }
    for (lb_shape *out = shape + LB_OUT; at; out++, at = strchr(at + 1, '(')) {
        if (leading.rank + axes_in(at) > LB_MAX_RANK)
            return false;
        *out = leading;
        for (int axis = 0; axis < axes_in(at); axis++)
            out->extent[out->rank++] = size[at[1 + 2 * axis] - 'a'];
    }
    return true;
}
