#include "ref/ops/twins.h"

#include <math.h>

struct lb_twin {
    const char *name;
    long double (*of_one)(long double x);
    long double (*of_two)(long double x, long double y);
};

#define OF_ONE(name) {#name, name##l, NULL},
#define OF_TWO(name) {#name, NULL, name##l},
/* clang-format off */
static const lb_twin twins[] = {
    OF_ONE(exp) OF_ONE(exp2) OF_ONE(exp10) OF_ONE(expm1) OF_ONE(log) OF_ONE(log2) OF_ONE(log10)
    OF_ONE(log1p) OF_ONE(sqrt) OF_ONE(cbrt) OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) OF_ONE(asin)
    OF_ONE(acos) OF_ONE(atan) OF_ONE(sinh) OF_ONE(cosh) OF_ONE(tanh) OF_ONE(asinh) OF_ONE(acosh)
    OF_ONE(atanh) OF_ONE(erf) OF_ONE(erfc) OF_ONE(lgamma) OF_ONE(tgamma) OF_TWO(pow) OF_TWO(atan2)
    OF_TWO(hypot)};
/* clang-format on */

const lb_twin *lb_twin_of(const char *name, const lb_params *params) {
    for (size_t i = 0; i < LB_COUNT(twins); i++)
        if (strcmp(twins[i].name, name) == 0 && params->to == LB_F64 &&
            lb_has_one_type(params, params->inputs))
            return &twins[i];
    return NULL;
}

void lb_twin_guess(const lb_twin *twin, const void *const *in, size_t count, lb_truth *truth) {
    const lb_type_info *f64 = &lb_types[LB_F64];
    for (size_t i = 0; i < count; i++) {
        double x = lb_double_of(lb_load_bits(in[0], sizeof x, i));
        double y = twin->of_two ? lb_double_of(lb_load_bits(in[1], sizeof y, i)) : 0;
        long double z = twin->of_two ? twin->of_two(x, y) : twin->of_one(x);
        double want = (double)z;
        int place = z == 0 || !isfinite(want) ? lb_least_place(f64) : lb_last_place(f64, ilogbl(z));
        lb_store_bits(truth->want, sizeof want, i, lb_bits_of(want));
        truth->offset[i] = isfinite(want) ? (double)ldexpl(fabsl(z) - fabs(want), -place) : NAN;
        truth->radius[i] = 0;
        truth->mark[i] = LB_PLAIN;
    }
}
