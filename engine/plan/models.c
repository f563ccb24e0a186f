#include "engine/plan/models.h"

#include <float.h>
#include <limits.h>

bool lb_is_as_fine(const lb_arithmetic *a, const lb_arithmetic *b) {
    return !lb_is_coarser(a->accumulate, b->accumulate) && !lb_is_coarser(a->compute, b->compute);
}

/* A sum that is narrower than its terms has one more rounding. */
static bool lies_within(const lb_arithmetic *a, const lb_arithmetic *b) {
    return lb_is_as_fine(a, b) &&
           (a->accumulate.bits >= a->compute.bits || b->accumulate.bits < b->compute.bits);
}

static void add(lb_models *models, lb_terms terms, const lb_params *params, int accumulate,
                int compute) {
    const lb_arithmetic given = lb_arithmetic_of(terms, params);
    terms.accumulate = accumulate;
    terms.compute = compute;
    lb_model it = {accumulate, compute, .arithmetic = lb_arithmetic_of(terms, params)};
    /* No kernel on one type of 16 bits computes in the other. */
    bool is_new =
        !lb_is_as_fine(&it.arithmetic, &given) && compute != (params->in[0] == LB_F16    ? LB_BF16
                                                              : params->in[0] == LB_BF16 ? LB_F16
                                                                                         : INT_MAX);
    for (const lb_model *other = models->item; other < models->item + models->count; other++)
        is_new &= other->accumulate != accumulate || other->compute != compute;
    if (is_new && lies_within(&given, &it.arithmetic))
        models->item[models->count++] = it;
}

void lb_list_models(const lb_terms *terms, const lb_params *params, lb_models *models) {
    static const int types[] = {LB_F32, LB_F16, LB_BF16};
    models->count = 0;
    if (!terms->is_band || !terms->has_compute)
        return;
    const lb_type_info *first = &lb_types[params->in[0]];
    if (first->size > 2) /* tf32 is what becomes of a wider input */
        add(models, *terms, params, terms->accumulate, LB_TF32);
    for (size_t i = 0; i < LB_COUNT(types); i++)
        add(models, *terms, params, terms->accumulate, types[i]);
    for (int bits = DBL_MANT_DIG - 1; bits >= lb_precision_of(LB_BF16).bits; bits--) {
        int accumulate = -bits;
        for (size_t i = 0; i < LB_COUNT(types); i++)
            accumulate = lb_precision_of((lb_type)types[i]).bits == bits ? types[i] : accumulate;
        add(models, *terms, params, accumulate, terms->compute);
    }
    for (size_t i = 0; i < LB_COUNT(types); i++)
        add(models, *terms, params, types[i], types[i]);
    for (int i = 0; i < models->count; i++)
        for (int k = 0; k < models->count; k++)
            if (lies_within(&models->item[i].arithmetic, &models->item[k].arithmetic)) {
                models->item[i].coarser |= (uint64_t)1 << k;
                models->item[k].finer |= (uint64_t)1 << i;
            }
}
