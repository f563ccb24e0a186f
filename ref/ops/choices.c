#include "ref/ops/choices.h"

#include <math.h>

#include "ref/screens/cast_screen.h"
#include "ref/screens/small_screen.h"

typedef struct {
    const lb_params *params;
    const lb_type_info *to;
    double x;
    uint64_t got;
} result;

static bool is_cast_of(const result *r, double x) {
    return lb_is_same(r->to, r->got, lb_small_cast(r->params, x).want);
}

static bool has_magnitude(const result *r, uint64_t magnitude) {
    return lb_is_same(r->to, r->got, lb_with_sign(r->to, signbit(r->x), magnitude));
}

static bool is_nan(const result *r) {
    return r->to->nan && lb_is_same(r->to, r->got, r->to->nan);
}

/* In units of the least positive value. */
static double leasts(const result *r) {
    return fabs(r->x) / (double)lb_size_of(r->to, 1);
}

static bool nan_to_zero(const result *r) {
    return isnan(r->x) && lb_is_zero(r->to, r->got);
}

static bool nan_to_nan(const result *r) {
    return isnan(r->x) && is_nan(r);
}

static bool nan_to_largest(const result *r) {
    return isnan(r->x) && r->got == lb_with_sign(r->to, false, r->to->largest);
}

static bool overflow_to_largest(const result *r) {
    return fabs(r->x) > lb_size_of(r->to, r->to->largest) && (r->x > 0 || r->to->sign) &&
           has_magnitude(r, r->to->largest);
}

static bool infinity_to_nan(const result *r) {
    return isinf(r->x) && is_nan(r);
}

static bool zero_to_least(const result *r) {
    return r->x == 0 && r->got == 0;
}

static bool negative_as_positive(const result *r) {
    return r->x < 0 && is_cast_of(r, -r->x);
}

static bool negative_to_any(const result *r) {
    return r->x < 0;
}

static bool underflow_to_nan(const result *r) {
    return leasts(r) < 1 && is_nan(r);
}

static bool underflow_to_zero(const result *r) {
    return leasts(r) < 0.75 && has_magnitude(r, 0);
}

static bool tie_to_even_code(const result *r) {
    return r->got % 2 == 0 && (r->x == 1.5L * lb_to_real(r->to, r->got) ||
                               (r->got && r->x == 0.75L * lb_to_real(r->to, r->got)));
}

static bool least_binade_up(const result *r) {
    return r->x > 0 && leasts(r) > 1 && leasts(r) < 2 && r->got == 1;
}

static bool saturates_in_part(const result *r) {
    bool just_past =
        lb_size_of(r->to, r->to->largest) + lb_size_of(r->to, r->to->infinity) <= 2 * fabs(r->x) &&
        fabs(r->x) < lb_size_of(r->to, r->to->infinity);
    return (just_past || isinf(r->x)) && has_magnitude(r, r->to->infinity);
}

static bool rounds_through(const result *r, lb_type type) {
    const lb_type_info *between = &lb_types[type];
    const lb_mode modes[] = {LB_RINT, r->params->mode};
    bool found = false;
    for (size_t i = 0; i < LB_COUNT(modes); i++) {
        double first = lb_round_to_precision(between, r->x, modes[i]);
        found |= is_cast_of(
            r, fabs(first) > lb_size_of(between, between->largest) ? first * INFINITY : first);
    }
    return found;
}

static bool through_f32(const result *r) {
    return rounds_through(r, LB_F32);
}

static bool through_bf16(const result *r) {
    return rounds_through(r, LB_BF16);
}

#define OF(type) LB_TYPE_BIT(LB_##type)
#define FEW_BITS (OF(E2M1) | OF(E1M2) | OF(E2M3) | OF(E3M2))
#define IN(mode) (1U << LB_##mode)
#define ANY_MODE (~0U)

/* A clause, its test, the types in which it holds without `sat` and with it, and its modes. */
#define CHOICES(X)                                                                                 \
    X("negative=abs", negative_as_positive, OF(E8M0), OF(E8M0), ANY_MODE, .drops_sign = true)      \
    X("negative=any", negative_to_any, OF(E8M0), OF(E8M0), ANY_MODE)                               \
    X("nan=zero", nan_to_zero, FEW_BITS, FEW_BITS | OF(E4M3FN) | OF(E5M2), ANY_MODE)               \
    X("nan=nan", nan_to_nan, 0, OF(HIFLOAT8), ANY_MODE)                                            \
    X("nan=largest", nan_to_largest, FEW_BITS, FEW_BITS, ANY_MODE)                                 \
    X("overflow=largest", overflow_to_largest, OF(E4M3FN) | OF(E8M0), 0, ANY_MODE)                 \
    X("infinity=nan", infinity_to_nan, 0, OF(E4M3FNUZ) | OF(E5M2FNUZ), ANY_MODE)                   \
    X("zero=least", zero_to_least, OF(E8M0), OF(E8M0), ANY_MODE)                                   \
    X("underflow=nan", underflow_to_nan, OF(E8M0), 0, ANY_MODE)                                    \
    X("underflow=zero", underflow_to_zero, OF(HIFLOAT8), OF(HIFLOAT8), IN(ROUND))                  \
    X("ties=even_code", tie_to_even_code, OF(E8M0), OF(E8M0), IN(RINT))                            \
    X("least_binade=up", least_binade_up, OF(E8M0), OF(E8M0), IN(RINT))                            \
    X("sat=partial", saturates_in_part, 0, OF(HIFLOAT8), ANY_MODE)                                 \
    X("through=f32", through_f32, LB_SMALL_FLOATS, LB_SMALL_FLOATS, ANY_MODE)                      \
    X("through=bf16", through_bf16, LB_SMALL_FLOATS, LB_SMALL_FLOATS, ANY_MODE)
#define NAME(name, ...) name,
#define ROW(name, test, plain, sat, ...) {test, {plain, sat}, .modes = __VA_ARGS__},

const char *const lb_choice_names[] = {CHOICES(NAME) NULL};

static const struct {
    bool (*test)(const result *r);
    lb_type_set types[2]; /* by `sat` */
    unsigned modes;
    bool drops_sign; /* under it, the others apply to the size of a negative number too */
} rows[] = {CHOICES(ROW)};

unsigned lb_choices_for(const lb_params *params) {
    unsigned choices = 0;
    for (size_t i = 0; i < LB_COUNT(rows); i++)
        if (lb_type_in(params->to, rows[i].types[params->sat]) &&
            rows[i].modes >> lb_plain_mode(params->mode) & 1)
            choices |= 1U << i;
    return choices;
}

unsigned lb_choices_giving(unsigned choices, const lb_params *params, double x, uint64_t got) {
    const result given = {params, &lb_types[params->to], x, got};
    result unsigned_one = given;
    choices &= lb_choices_for(params);
    for (size_t i = 0; i < LB_COUNT(rows); i++)
        if (choices >> i & 1 && rows[i].drops_sign)
            unsigned_one.x = fabs(x);
    unsigned found = 0;
    for (size_t i = 0; i < LB_COUNT(rows); i++)
        if (choices >> i & 1 && (rows[i].test(&given) || rows[i].test(&unsigned_one)))
            found |= 1U << i;
    return found;
}
