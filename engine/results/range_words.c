#include "engine/results/range_words.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/results/verdict.h"

size_t lb_result_ranges(const lb_result *result, lb_range out[LB_MAX_RANGES]) {
    return lb_failed_count(result, &result->tally->count)
               ? lb_ranges_list(&result->tally->ranges, &lb_types[result->c->params.in[0]], out)
               : 0;
}

/* Trailing zeros stay unless the decimal is exact, and it always gives the bits back. */
static lb_value_text format_end(lb_type id, uint64_t bits) {
    const lb_type_info *type = &lb_types[id];
    lb_value_text out = {""};
    if (type->kind != LB_FLOAT)
        return lb_format_decimal(id, lb_real(bits));
    double x = (double)lb_to_real(type, bits);
    if (!isfinite(x)) {
        lb_append(out.text, sizeof out.text, "%s", x < 0 ? "-∞" : "+∞");
        return out;
    }
    snprintf(out.text, sizeof out.text, "%.9g", x);
    if (strtod(out.text, NULL) == x)
        return out;
    snprintf(out.text, sizeof out.text, "%#.*g", 1 + (int)(0.302 * (type->fraction_bits + 1)), x);
    return lb_nearest_float(type, strtod(out.text, NULL)) == bits
               ? out
               : lb_format_decimal(id, lb_real(bits));
}

lb_range_text lb_describe_range(const lb_result *result, const lb_range *range) {
    static const char *const faults[] = {[LB_NAN_FAULT] = "NaN",
                                         [LB_NUMBER_FAULT] = "a number in place of NaN",
                                         [LB_INF_FAULT] = "an infinity in place of a number",
                                         [LB_FINITE_FAULT] = "a number in place of an infinity",
                                         [LB_ZERO_FAULT] = "zero",
                                         [LB_SIGN_FAULT] = "the wrong sign",
                                         [LB_ERROR_FAULT] = "too large an error",
                                         [LB_FLAG_FAULT] = "wrong exception flags"};
    lb_type type = result->c->params.in[0];
    bool nans = lb_is_nan(&lb_types[type], range->low);
    lb_count_text failed = lb_format_count(range->failed);
    lb_range_text out = {""};
    lb_append(out.text, sizeof out.text, "%s for ", faults[range->fault]);
    if (range->low == range->high && (!nans || range->failed == 1)) {
        lb_append(out.text, sizeof out.text, "the input %s",
                  nans ? "NaN" : format_end(type, range->low).text);
        return out;
    }
    if (range->failed == range->inputs)
        lb_append(out.text, sizeof out.text, "%s%s", range->failed == 2 ? "both" : "all ",
                  range->failed == 2 ? "" : failed.text);
    else
        lb_append(out.text, sizeof out.text, "%s of %s", failed.text,
                  range->inputs ? lb_format_count(range->inputs).text : "the");
    bool every = result->c->covers_all || result->c->covers_run;
    lb_append(out.text, sizeof out.text, "%s inputs%s", nans ? " NaN" : "", every ? "" : " tried");
    if (!nans)
        lb_append(out.text, sizeof out.text, " from %s to %s", format_end(type, range->low).text,
                  format_end(type, range->high).text);
    return out;
}
