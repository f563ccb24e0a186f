#include "engine/ops/rows.h"

#include <math.h>

static bool check_work(const lb_extents *extents, lb_error *error) {
    double work = fmax(extents->products, extents->elements);
    return work <= ldexp(1, LB_MAX_WORK_LOG2) ||
           lb_fail(error, "its %.3g %s are past the limit of 2^%d in one call", work,
                   extents->products >= work ? "multiply-adds" : "values", LB_MAX_WORK_LOG2);
}

bool lb_shapes_over_rows(const char *name, const lb_params *params, lb_shape shape[LB_OPERANDS],
                         lb_error *error) {
    lb_extents extents;
    if (lb_find_extents(params, shape, &extents, error) && check_work(&extents, error))
        return true;
    char given[sizeof error->message / 2] = "";
    for (int i = 0; i < params->inputs; i++)
        lb_append(given, sizeof given, "%s%s",
                  !i                       ? ""
                  : i + 1 < params->inputs ? ", "
                                           : " and ",
                  lb_format_shape(&shape[i]).text);
    return lb_fail_in(error, "%.200s has the signature %s, and is given %s", name,
                      params->signature, given);
}

bool lb_works_along_last(const lb_params *params, int rank) {
    bool last = true;
    for (const int8_t *it = params->axes.axis; it < params->axes.axis + params->axes.count; it++)
        last &= (*it < 0 ? -*it : rank - *it) <= params->axes.count;
    return last || params->scheme;
}

#define ATTEND(head, scores)                                                                       \
    {                                                                                              \
        head " -> stored(softmax(" scores ")) @ v",                                                \
            head " -> stored(softmax(causal(" scores "))) @ v"                                     \
    }

const char *lb_attention_formula(const lb_params *params) {
    static const char *const formulas[][2] = {
        ATTEND("(q, k, v)", "scores(q, k)"), ATTEND("(q, k, v, mask)", "scores(q, k) + mask"),
        ATTEND("(q, k, v, mask)", "where(mask != 0, scores(q, k), -inf)")};
    int mask = !params->has_optional ? 0 : lb_types[params->in[3]].kind == LB_FLOAT ? 1 : 2;
    return formulas[mask][params->is_causal];
}
