#include "engine/results/words.h"

#include <math.h>
#include <stdlib.h>

#include "core/plural.h"

lb_phrase lb_format_share(long double part, long double whole) {
    long double percent = 100 * part / whole;
    lb_phrase out = {""};
    if (part > 0 && part < whole && (percent < 0.01L || percent > 99.9L))
        lb_append(out.text, sizeof out.text, "%s", percent < 1 ? "under 0.01%" : "over 99.9%");
    else
        lb_append(out.text, sizeof out.text, percent < 1 ? "%.2Lf%%" : "%.3Lg%%", percent);
    return out;
}

lb_phrase lb_describe_cover(bool swept, const char *sample, uint64_t inputs, uint64_t allowed) {
    lb_phrase out = {""};
    lb_append(out.text, sizeof out.text, "%s",
              !swept    ? sample
              : allowed ? "a sweep"
                        : "all inputs");
    if (allowed)
        lb_append(out.text, sizeof out.text, ", but for %s input%s (%s) allowed and not judged",
                  lb_format_count(allowed).text, lb_plural(allowed),
                  lb_format_share((long double)allowed, (long double)inputs).text);
    return out;
}

lb_phrase lb_result_cover(const lb_result *result) {
    const lb_case *c = result->c;
    const lb_counts *counts = &result->tally->count;
    bool in_note = counts->allowed == result->tally->band.wide;
    return lb_describe_cover(c->covers_all,
                             c->covers_run     ? LB_WHOLE_RANGE
                             : c->search_calls ? "a searched sample"
                                               : "a sample",
                             counts->inputs, in_note ? 0 : counts->allowed);
}

lb_phrase lb_format_band_used(const lb_result *result) {
    lb_phrase out = {""};
    double used = result->tally->band.used;
    if (!lb_op_has_band(result->c->op) || result->tally->stop != LB_RUNNING)
        return out;
    snprintf(out.text, sizeof out.text, "%.3e", used);
    double shown = strtod(out.text, NULL);
    if (shown < used)
        shown += pow(10, strtod(strchr(out.text, 'e') + 1, NULL) - 3);
    snprintf(out.text, sizeof out.text, "%.4g", shown);
    return out;
}

lb_phrase lb_describe_band_use(const lb_result *result) {
    lb_terms claims = result->row->terms, usual = {0};
    lb_fill_band_terms(&usual, &result->c->params);
    claims.is_band = false;
    claims.has_accumulate &= claims.accumulate != usual.accumulate;
    claims.has_compute &= claims.compute != usual.compute;
    claims.has_depth &= claims.depth != usual.depth;
    lb_field_text words = lb_format_budget(&claims);
    lb_phrase out = {""};
    lb_append(out.text, sizeof out.text, "used %s of the band%s%s",
              lb_format_band_used(result).text, *words.text ? " for " : "", words.text);
    return out;
}

static void describe_region(const lb_result *result, lb_field_text *out) {
    const lb_terms *terms = &result->row->terms;
    const lb_sample *largest = lb_result_largest(result);
    const lb_region_tally *regions = result->tally->region;
    lb_spec spec;
    char bounds[LB_MAX_SPEC + 1] = "";
    int i = 0;
    if (!lb_parse_spec(terms->spec, &spec, &(lb_error){""}))
        return;
    while (largest && i < spec.count &&
           !(regions[i].has_worst && regions[i].worst.position == largest->position))
        i++;
    if (i < spec.count)
        lb_describe_region(&spec.region[i], bounds, sizeof bounds);
    if (i < spec.count && spec.count > 1)
        lb_append(out->text, sizeof out->text, "%sregion %d", *out->text ? ", " : "", i + 1);
    lb_append(out->text, sizeof out->text, "%s%s", *out->text ? ": " : "",
              *bounds ? bounds : "the right result");
}

lb_field_text lb_result_terms(const lb_result *result) {
    const lb_terms *terms = &result->row->terms;
    lb_terms rules = *terms;
    lb_field_text out = {""};
    rules.has_max_ulp = rules.has_max_abs = rules.has_max_rel = false;
    rules.has_spec = rules.has_standard = false;
    lb_field_text of_row = lb_format_budget(&rules);
    lb_append(out.text, sizeof out.text, "%s", terms->has_standard ? terms->standard : "");
    if (terms->has_spec)
        describe_region(result, &out);
    if (terms->has_max_ulp)
        lb_append(out.text, sizeof out.text, "%s%s", lb_format_amount(terms->max_ulp).text,
                  terms->has_max_abs || terms->has_max_rel || *of_row.text ? " ULP" : "");
    if (terms->has_max_abs)
        lb_append(out.text, sizeof out.text, "%smax_abs=%s", *out.text ? " or " : "",
                  terms->max_abs);
    if (terms->has_max_rel)
        lb_append(out.text, sizeof out.text, "%smax_rel=%s", *out.text ? " or " : "",
                  terms->max_rel);
    if (*of_row.text)
        lb_append(out.text, sizeof out.text, "%s%s",
                  !*out.text                                ? ""
                  : terms->has_standard && !terms->has_spec ? ": "
                                                            : ", and ",
                  of_row.text);
    return out;
}
