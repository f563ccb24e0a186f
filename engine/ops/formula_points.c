#include "engine/ops/formula_points.h"

#include <math.h>

#include "ref/estimates/formula.h"
#include "ref/exact/oracle.h"
#include "ref/formulas/syntax.h"

enum { MOST_NUMBERS = 16, PROBES = 16 };

/* The search for the inputs of one sign at which the result changes its kind. */
typedef struct {
    const lb_type_info *from, *to;
    lb_oracle *oracle;
    bool negative, failed;
    uint64_t limit[2]; /* the results at 0 and at the largest input */
} search;

static uint64_t result_at(search *s, uint64_t magnitude) {
    lb_value in = lb_real(lb_with_sign(s->from, s->negative, magnitude));
    lb_answer answer = {0};
    s->failed = s->failed || !lb_oracle_ask(s->oracle, &in, &answer, &(lb_error){""});
    return answer.want.part[0];
}

static int kind_at(search *s, uint64_t magnitude) {
    uint64_t want = result_at(s, magnitude);
    const bool is[] = {lb_is_nan(s->to, want),
                       lb_is_infinite(s->to, want),
                       lb_is_zero(s->to, want),
                       lb_is_subnormal(s->to, want),
                       want == s->limit[0],
                       want == s->limit[1],
                       fabsl(lb_to_real(s->to, want)) == lb_size_of(s->from, magnitude),
                       true};
    int kind = 0;
    while (!is[kind])
        kind++;
    return kind;
}

/* Bisects between probes that differ. It may miss a change, or stop at an input that the oracle
 * cannot decide; the points only choose inputs. */
static size_t add_changes(search *s, long double *points, size_t count) {
    s->limit[0] = result_at(s, 0);
    s->limit[1] = result_at(s, s->from->largest);
    uint64_t low = 0;
    for (int probe = 1, kind = kind_at(s, low);
         probe <= PROBES && !s->failed && count < LB_MAX_POINTS;) {
        uint64_t high = s->from->largest / PROBES * (uint64_t)probe;
        high = probe == PROBES ? s->from->largest : high;
        if (kind_at(s, high) == kind) {
            low = high;
            probe++;
            continue;
        }
        while (high - low > 1 && !s->failed) {
            uint64_t middle = low + (high - low) / 2;
            *(kind_at(s, middle) == kind ? &low : &high) = middle;
        }
        points[count++] = lb_size_of(s->from, low = high);
        kind = kind_at(s, low);
    }
    return count;
}

static size_t add(long double *points, size_t count, const long double *more, size_t more_count) {
    memcpy(points + count, more, more_count * sizeof *points);
    return count + more_count;
}

/* For pairs: Annex F's cases need whole numbers, odd and even, and fractions; sums tie where the
 * last place is 1 or 2; and squares overflow and underflow long before a hypot does. One input also
 * gets the places where activations are often cut off, and those of exp, which most of them use. */
size_t lb_formula_points(const lb_params *params, long double points[LB_MAX_POINTS]) {
    static const long double seams[] = {4, 5, 6, 8, 9, 10, 15, 20, 100};
    const lb_type_info *from = &lb_types[params->in[0]], *to = &lb_types[params->to];
    const long double whole = ldexpl(1, from->fraction_bits + 1);
    const long double pairs[] = {1.5L,
                                 4,
                                 100,
                                 whole,
                                 1 / whole,
                                 sqrtl(lb_size_of(to, to->largest)),
                                 sqrtl(ldexpl(1, to->emin))};
    lb_formula_names names;
    lb_params of_one = *params;
    of_one.inputs = 1;
    size_t count = lb_formula_numbers(params, NULL, points, MOST_NUMBERS);
    if (!lb_check_formula(params->formula, params->inputs, &names, &(lb_error){""}) ||
        names.used != 1 || from->kind != LB_FLOAT)
        return add(points, count, pairs, LB_COUNT(pairs));
    count = add(points, count, seams, LB_COUNT(seams));
    count += lb_exp_points(params, points + count);
    search s = {from, to,
                .oracle = lb_oracle_new(lb_formula_reference(1, to->kind, false), &of_one)};
    for (int sign = 0; sign < 2 && s.oracle; sign++, s.negative = true)
        count = add_changes(&s, points, count);
    lb_oracle_free(s.oracle);
    return count;
}
