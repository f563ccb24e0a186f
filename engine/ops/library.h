/* How ops are called in the kernel library, through its public functions only. */
#ifndef LB_ENGINE_OPS_LIBRARY_H
#define LB_ENGINE_OPS_LIBRARY_H

#include <lastbit/kernels.h>

#include "engine/ops/call.h"

enum { LB_FAMILY_COUNT = LB_TUNED + 1 };

extern const char *const lb_family_names[]; /* ends with a null */

/* Sets of types. The last two are the elements of block-scaled formats. */
#define LB_OF(type) LB_TYPE_BIT(LB_##type)
#define LB_MX_ELEMENTS (LB_SMALL_FLOATS & ~LB_OF(E8M0) & ~LB_OF(HIFLOAT8))
#define LB_BYTE_ELEMENTS                                                                           \
    (LB_OF(E4M3FN) | LB_OF(E5M2) | LB_OF(E4M3FNUZ) | LB_OF(E5M2FNUZ) | LB_OF(HIFLOAT8) | LB_OF(I8))

typedef struct {
    unsigned families; /* one bit each */
    lb_type_set types; /* of the first input */
    lb_status (*call)(lb_family family, const lb_call *call);
    /* Fails, with the reason, if a family refuses a call that the reference accepts. May be null.
     */
    bool (*accepts)(lb_family family, const lb_params *params, const lb_placement *placement,
                    lb_error *error);
    bool takes_layouts; /* otherwise `call` gets row-major operands */
} lb_builtin;

extern const lb_builtin lb_builtin_ndtri, lb_builtin_asin, lb_builtin_cast, lb_builtin_round,
    lb_builtin_div, lb_builtin_layout, lb_builtin_mx_quantize, lb_builtin_dequantize,
    lb_builtin_scaled_matmul;

/* The library's description of an operand's layout, which is `nd` if it has none. */
lb_layout lb_library_layout(const lb_call *call, int operand);

static inline bool lb_has_family(const lb_builtin *builtin, int family) {
    return builtin && builtin->families >> family & 1;
}

#endif
