#include "engine/results/range_words.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/plural.h"
#include "engine/results/verdict.h"
#include "engine/results/words.h"

size_t lb_result_ranges(const lb_result *result, lb_range out[LB_MAX_RANGES]) {
    return lb_failed_count(result, &result->tally->count)
               ? lb_ranges_list(&result->tally->ranges, result->c->params.in, out)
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

static void say_inputs(const lb_case *c, const lb_range *range, lb_range_text *out) {
    lb_type type = c->params.in[0];
    bool nans = lb_is_nan(&lb_types[type], range->low[0]);
    lb_count_text failed = lb_format_count(range->failed);
    if (range->low[0] == range->high[0] && (!nans || range->failed == 1)) {
        LB_SAY(out, "the input %s", nans ? "NaN" : format_end(type, range->low[0]).text);
        return;
    }
    if (range->failed == range->inputs)
        LB_SAY(out, "%s%s", range->failed == 2 ? "both" : "all ",
               range->failed == 2 ? "" : failed.text);
    else
        LB_SAY(out, "%s of %s", failed.text,
               range->inputs ? lb_format_count(range->inputs).text : "the");
    LB_SAY(out, "%s inputs%s", nans ? " NaN" : "", c->covers_all || c->covers_run ? "" : " tried");
    if (!nans)
        LB_SAY(out, " from %s to %s", format_end(type, range->low[0]).text,
               format_end(type, range->high[0]).text);
}

/* "x = 2", or "x from 2 to 3". */
static void say_pair(const lb_case *c, const uint64_t *low, const uint64_t *high,
                     lb_range_text *out) {
    for (int k = 0; k < 2; k++) {
        lb_type type = c->params.in[k];
        const char *name = c->op->operand[k].name;
        LB_SAY(out, "%s%s ", k ? " and " : "", name ? name : k ? "y" : "x");
        if (lb_is_nan(&lb_types[type], low[k]))
            LB_SAY(out, "= NaN");
        else if (low[k] == high[k])
            LB_SAY(out, "= %s", format_end(type, low[k]).text);
        else
            LB_SAY(out, "from %s to %s", format_end(type, low[k]).text,
                   format_end(type, high[k]).text);
    }
}

static void say_worst(const lb_case *c, const lb_range *range, lb_range_text *out) {
    const lb_failure *worst = &range->worst;
    bool is_alone = memcmp(range->low, range->high, sizeof range->low) == 0;
    LB_SAY(out, "%s%s ULP", is_alone ? ": " : "; the worst is ", lb_format_ulps(worst->error).text);
    if (is_alone)
        return;
    LB_SAY(out, " at ");
    if (c->op->inputs == 2)
        say_pair(c, worst->in, worst->in, out);
    else
        LB_SAY(out, "%s",
               lb_is_nan(&lb_types[c->params.in[0]], worst->in[0])
                   ? "NaN"
                   : format_end(c->params.in[0], worst->in[0]).text);
}

lb_range_text lb_describe_range(const lb_result *result, const lb_range *range) {
    static const char *const faults[] = {[LB_NAN_FAULT] = "NaN",
                                         [LB_NUMBER_FAULT] = "a number in place of NaN",
                                         [LB_INF_FAULT] = "an infinity in place of a number",
                                         [LB_FINITE_FAULT] = "a number in place of an infinity",
                                         [LB_ZERO_FAULT] = "zero",
                                         [LB_SIGN_FAULT] = "the wrong sign",
                                         [LB_ZERO_SIGN_FAULT] = "a zero of the wrong sign",
                                         [LB_ERROR_FAULT] = "too large an error",
                                         [LB_FLAG_FAULT] = "wrong exception flags"};
    const lb_case *c = result->c;
    lb_range_text out = {""};
    LB_SAY(&out, "%s for ", faults[range->fault]);
    if (c->op->inputs == 2) {
        LB_SAY(&out, "%s pair%s%s with ", lb_format_count(range->failed).text,
               lb_plural(range->failed), c->covers_all || c->covers_run ? "" : " tried");
        say_pair(c, range->low, range->high, &out);
    } else {
        say_inputs(c, range, &out);
    }
    LB_SAY(&out, "%s", range->has_worse ? ", besides the worse ones among them" : "");
    if (!range->worst.special && range->fault != LB_FLAG_FAULT)
        say_worst(c, range, &out);
    return out;
}
