#include "engine/judge/method.h"

#include <math.h>

#define CLOSE_ATOL 1e-8
#define MIXED_SHARE 0.01
enum { CAP_ULPS = 32, MAX_OVER_MEAN = 10 };

typedef struct {
    double close;           /* both the relative tolerance and the share */
    double rtol, atol, cap; /* of mix_tolerance */
    double mean_rel;
} defaults;

static defaults defaults_of(lb_type type) {
    lb_type part = lb_types[type].part;
    double mean_rel = part == LB_E4M3FN ? 0x1p-3 : part == LB_E5M2 ? 0x1p-2 : 0x1p-13;
    return part == LB_F16    ? (defaults){1e-3, 0x1p-9, 0x1p-9, 0.1, 0x1p-10}
           : part == LB_BF16 ? (defaults){1e-3, 0x1p-6, 0x1p-6, 1, 0x1p-7}
                             : (defaults){1e-4, 0x1p-10, 0x1p-16, 0.01, mean_rel};
}

bool lb_method_for(const lb_terms *terms, lb_type type, lb_method *method) {
    *method = lb_types[type].kind == LB_COMPLEX ? LB_CLOSE_METHOD : terms->compare;
    return terms->has_compare && lb_types[type].kind != LB_INTEGER;
}

lb_tolerance lb_close_tolerance(lb_type type) {
    return (lb_tolerance){defaults_of(type).close, CLOSE_ATOL, defaults_of(type).close};
}

/* Only `close` reads the case's own. */
static lb_tolerance tolerance_of(const lb_terms *terms, lb_type type, lb_method method) {
    defaults usual = defaults_of(type);
    return method == LB_MIX_TOLERANCE ? (lb_tolerance){usual.rtol, usual.atol, MIXED_SHARE}
           : terms->has_tolerance     ? terms->tolerance
                                      : lb_close_tolerance(type);
}

lb_method_finding lb_method_assess(const lb_terms *terms, lb_type type, lb_value got, lb_value want,
                                   double distance) {
    const lb_type_info *part = lb_part_of(type);
    lb_method_finding it = {.finite = true};
    long double abs = 0, size = 0;
    lb_method method;
    lb_method_for(terms, type, &method);
    for (int i = 0; i < lb_part_count(type); i++) {
        long double a = lb_to_real(part, got.part[i]), g = lb_to_real(part, want.part[i]);
        it.finite &= isfinite(a) && isfinite(g);
        it.unmatched |= !(isfinite(a) && isfinite(g)) && a != g && !(isnan(a) && isnan(g));
        abs = i ? hypotl(abs, a - g) : fabsl(a - g);
        size = i ? hypotl(size, g) : fabsl(g);
    }
    if (!it.finite)
        return it;
    lb_tolerance tolerance = tolerance_of(terms, type, method);
    it.abs = method == LB_MIX_TOLERANCE && !isnan(distance) ? distance : (double)abs;
    it.rel = (double)(abs / (size + LB_REL_FLOOR));
    it.cap = fmax(defaults_of(type).cap,
                  ldexp(CAP_ULPS, lb_split_magnitude(part, want.part[0]).exponent));
    it.outside = method == LB_STAT_REL_ERR ? it.rel >= MAX_OVER_MEAN * defaults_of(type).mean_rel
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

void lb_method_describe(const lb_terms *terms, lb_type type, const lb_method_tally *tally,
                        uint64_t count, char *text, size_t size) {
    lb_method method;
    if (!lb_method_for(terms, type, &method))
        return;
    const char *name = lb_method_names[method];
    double limit = defaults_of(type).mean_rel, share = tolerance_of(terms, type, method).share;
    long double mean = tally->pairs ? lb_sum_value(&tally->rels) / tally->pairs : 0;
    uint64_t misses = tally->outside + tally->unmatched;
    if (method != LB_CLOSE_METHOD && tally->unmatched)
        lb_append(text, size, "%s: %s of %s have a NaN or an infinity on one side only", name,
                  lb_format_count(tally->unmatched).text, lb_format_count(count).text);
    else if (method == LB_STAT_REL_ERR && (mean >= limit || tally->outside))
        lb_append(text, size, "%s: the %s relative error is %.6Lg, and must be under %.6g", name,
                  tally->outside ? "largest" : "mean", tally->outside ? tally->most_rel : mean,
                  tally->outside ? MAX_OVER_MEAN * limit : limit);
    else if (method != LB_STAT_REL_ERR &&
             (long double)misses > share * (1 + 0x1p-52L) * (long double)count)
        lb_append(text, size, "%s: %s of %s outside the tolerance, where a share of %.6g may be",
                  name, lb_format_count(misses).text, lb_format_count(count).text, share);
    else if (method == LB_MIX_TOLERANCE && tally->most_abs > tally->cap)
        lb_append(text, size, "%s: the largest difference is %.6g, over the cap of %.6g", name,
                  tally->most_abs, tally->cap);
}
