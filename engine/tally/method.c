#include "engine/tally/method.h"

#include <math.h>

enum { CAP_ULPS = 32, MAX_OVER_MEAN = 10 };

static lb_method_figures figures_of(const lb_budget *budget, lb_type type) {
    return lb_method_figures_of(budget->method, lb_types[type].part);
}

lb_method_finding lb_method_assess(const lb_budget *budget, lb_type type, lb_value got,
                                   lb_value want, double distance) {
    const lb_type_info *part = lb_part_of(type);
    lb_method_finding it = {.finite = true};
    long double abs = 0, size = 0;
    lb_method method = budget->method;
    for (int i = 0; i < lb_part_count(type); i++) {
        long double a = lb_to_real(part, got.part[i]), g = lb_to_real(part, want.part[i]);
        it.finite &= isfinite(a) && isfinite(g);
        it.unmatched |= !(isfinite(a) && isfinite(g)) && a != g && !(isnan(a) && isnan(g));
        abs = i ? hypotl(abs, a - g) : fabsl(a - g);
        size = i ? hypotl(size, g) : fabsl(g);
    }
    if (!it.finite)
        return it;
    lb_tolerance tolerance = budget->tolerance;
    it.abs = method == LB_MIX_TOLERANCE && !isnan(distance) ? distance : (double)abs;
    it.rel = (double)(abs / (size + LB_REL_FLOOR));
    it.cap = fmax(figures_of(budget, type).cap,
                  ldexp(CAP_ULPS, lb_split_magnitude(part, want.part[0]).exponent));
    it.outside = method == LB_STAT_REL_ERR
                     ? it.rel >= MAX_OVER_MEAN * figures_of(budget, type).mean_rel
                     : it.abs > tolerance.atol + tolerance.rtol * size;
    return it;
}

/* Of equal differences, the one with the lower cap counts. */
static void keep_worst(lb_method_tally *tally, double rel, double abs, double cap) {
    tally->most_rel = fmax(tally->most_rel, rel);
    if (abs > tally->most_abs || (abs == tally->most_abs && cap < tally->cap)) {
        tally->most_abs = abs;
        tally->cap = cap;
    }
}

void lb_method_add(lb_method_tally *tally, const lb_method_finding *finding, uint64_t times) {
    tally->pairs += finding->finite * times;
    tally->unmatched += finding->unmatched * times;
    tally->outside += finding->outside * times;
    tally->rels.pending += (long double)finding->rel * times;
    keep_worst(tally, finding->rel, finding->abs, finding->cap);
}

void lb_method_merge(lb_method_tally *into, const lb_method_tally *from) {
    into->pairs += from->pairs;
    into->unmatched += from->unmatched;
    into->outside += from->outside;
    lb_sum_merge(&into->rels, &from->rels);
    keep_worst(into, from->most_rel, from->most_abs, from->cap);
}

static long double mean_of(const lb_method_tally *tally) {
    return tally->pairs ? lb_sum_value(&tally->rels) / tally->pairs : 0;
}

lb_method_fault lb_method_fault_of(const lb_budget *budget, lb_type type,
                                   const lb_method_tally *tally, uint64_t count) {
    if (budget->method != LB_CLOSE_METHOD && tally->unmatched)
        return LB_METHOD_UNMATCHED;
    if (budget->method == LB_STAT_REL_ERR)
        return tally->outside                                        ? LB_METHOD_LARGEST
               : mean_of(tally) >= figures_of(budget, type).mean_rel ? LB_METHOD_MEAN
                                                                     : LB_METHOD_HOLDS;
    if (tally->outside + tally->unmatched > lb_share_allows(budget, count))
        return LB_METHOD_SHARE;
    return budget->method == LB_MIX_TOLERANCE && tally->most_abs > tally->cap ? LB_METHOD_CAP
                                                                              : LB_METHOD_HOLDS;
}

void lb_method_describe(const lb_budget *budget, lb_type type, const lb_method_tally *tally,
                        uint64_t count, char *text, size_t size) {
    lb_method_fault fault = lb_method_fault_of(budget, type, tally, count);
    double limit = figures_of(budget, type).mean_rel;
    bool largest = fault == LB_METHOD_LARGEST;
    lb_append(text, size, "%s: ", lb_method_names[budget->method]);
    if (fault == LB_METHOD_UNMATCHED)
        lb_append(text, size, "%s of %s have a NaN or an infinity on one side only",
                  lb_format_count(tally->unmatched).text, lb_format_count(count).text);
    else if (fault == LB_METHOD_SHARE)
        lb_append(text, size, "%s of %s outside the tolerance, where a share of %.6g may be",
                  lb_format_count(tally->outside + tally->unmatched).text,
                  lb_format_count(count).text, budget->tolerance.share);
    else if (fault == LB_METHOD_CAP)
        lb_append(text, size, "the largest difference is %.6g, over the cap of %.6g",
                  tally->most_abs, tally->cap);
    else
        lb_append(text, size, "the %s relative error is %.6Lg, and must be under %.6g",
                  largest ? "largest" : "mean", largest ? tally->most_rel : mean_of(tally),
                  largest ? MAX_OVER_MEAN * limit : limit);
}
