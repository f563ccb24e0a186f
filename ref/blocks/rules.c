/* Each quotient and product here is either exact in doubles, as all of MX's are, or has a band that
 * is 2^29 times as wide as a double's rounding. */
#include "ref/blocks/rules.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "ref/screens/small_screen.h"

enum { BIAS = 127, LAST_BYTE = 254 };

static void list_values(const lb_type_info *type, double *value) {
    for (uint64_t bits = 0; bits < 256 && type->size == 1; bits++)
        value[bits] = bits > type->all_ones ? NAN : (double)lb_to_real(type, bits);
}

void lb_format_start(lb_format *it, const lb_params *params) {
    bool quantizes = lb_quantizes(params->scheme);
    it->params = params;
    it->wide = &lb_types[quantizes ? params->in[0] : params->out[0]];
    it->data = &lb_types[quantizes ? params->out[0] : params->in[0]];
    it->scale = &lb_types[quantizes ? params->out[1] : params->in[1]];
    it->top = lb_largest_of(it->data);
    it->largest = params->largest != 0 ? params->largest : it->top;
    it->eps = strtod(params->constant, NULL);
    it->whole = 1;
    list_values(it->data, it->data_value);
    list_values(it->scale, it->scale_value);
}

static int bits_of(lb_type id) {
    return lb_types[id].kind == LB_INTEGER ? 7 : lb_types[id].fraction_bits + 1;
}

int lb_scaled_bits(lb_type data, lb_type scale) {
    return bits_of(data) + (scale == LB_E8M0 ? 0 : bits_of(scale));
}

bool lb_is_bit_exact(const lb_params *params, int bits) {
    if (params->scheme != LB_DEQUANTIZER)
        return params->scheme == LB_MX_QUANTIZER;
    return !params->has_optional && lb_scaled_bits(params->in[0], params->in[1]) <= bits;
}

/* The relative width of a band that has so many u of its own. D is one more product, and a narrow
 * `compute` also rounds two inputs. */
static double slack_of(const lb_format *it, const lb_leeway *leeway, int units) {
    units += it->params->has_optional + 2 * (leeway->bits < FLT_MANT_DIG);
    return lb_is_bit_exact(it->params, leeway->bits) ? 0 : ldexp(units, 1 - leeway->bits);
}

static bool is_subnormal_in(const lb_type_info *type, double x) {
    return type->kind == LB_FLOAT && x != 0 && fabs(x) < ldexp(1, type->emin);
}

/* It stops at the type's ends. */
static double saturated(const lb_type_info *type, double x, lb_mode mode) {
    double top = lb_largest_of(type), bottom = type->kind == LB_INTEGER ? -top - 1 : -top;
    return lb_round_to_precision(type, fmax(bottom, fmin(x, top)), mode);
}

static double overflowing(const lb_type_info *type, double x) {
    double near = lb_round_to_precision(type, x, LB_RINT);
    return fabs(near) > lb_largest_of(type) ? copysign(INFINITY, x) : near;
}

static uint64_t encoded(const lb_type_info *type, double x) {
    return type->kind == LB_INTEGER ? (uint64_t)(int64_t)x & type->all_ones
           : isnan(x)               ? type->nan
                                    : lb_nearest_float(type, x);
}

LB_INLINE double significand_of(double x) {
    return x * lb_inverse_power(lb_binade(x));
}

LB_INLINE uint64_t mx_byte(const lb_format *it, lb_mx_rule rule, double most) {
    if (most == 0)
        return 0;
    double m = significand_of(most);
    bool up = rule == LB_MX_CEIL    ? m > 1
              : rule == LB_MX_EVEN  ? m >= 2 - lb_inverse_power(2 << it->data->fraction_bits)
              : rule == LB_MX_RCEIL ? m > significand_of(it->top)
                                    : false;
    int byte = (int)(lb_bits_of(most) >> 52) - 1023 - it->data->emax + up + BIAS;
    return (uint64_t)(byte < 0 ? 0 : byte > LAST_BYTE ? LAST_BYTE : byte);
}

#define GIVES(rule) ((unsigned)(mx_byte(it, rule, most) == byte) << (rule))

unsigned lb_rules_giving(const lb_format *it, double most, uint64_t byte) {
    unsigned rules =
        GIVES(LB_MX_FLOOR) | GIVES(LB_MX_CEIL) | GIVES(LB_MX_EVEN) | GIVES(LB_MX_RCEIL);
    /* There a/Q rounds to the subnormal 2^-127. */
    if (byte == 0 && it->params->in[0] == LB_F32 &&
        most == nextafterf((float)(it->top * 0x1p-127), INFINITY))
        rules |= 1U << LB_MX_RCEIL;
    return rules;
}

static double unrounded_scale(const lb_format *it, double most) {
    return fmax(most, it->eps) / (it->largest * it->whole);
}

uint64_t lb_due_scale(const lb_format *it, lb_contents block) {
    if (block.has_nan || block.has_infinity)
        return it->scale->nan;
    return it->params->scheme == LB_MX_QUANTIZER
               ? mx_byte(it, it->params->rule, block.most)
               : encoded(it->scale, saturated(it->scale, unrounded_scale(it, block.most), LB_RINT));
}

static bool is_right_scale(const lb_format *it, const lb_leeway *leeway, double most,
                           uint64_t got) {
    if (it->params->scheme == LB_MX_QUANTIZER)
        return lb_rules_giving(it, most, got) >> it->params->rule & 1;
    const lb_type_info *type = it->scale;
    double z = unrounded_scale(it, most), y = lb_scale_value(it, got);
    const lb_grid grid = lb_grid_of(type);
    double normal = grid.least_normal, least = normal / grid.per_binade,
           per_one = lb_units_per_one(grid, z);
    if (rint(z * per_one) == y * per_one) /* the nearest, as most are */
        return true;
    double slack = slack_of(it, leeway, 5), low = z * (1 - slack), high = z * (1 + slack);
    if (low < normal && y == normal)
        return true;
    /* f32 may flush, or stop at the reciprocal of a largest value. */
    if (low < normal && type->size > 1 && (y == 0 || (low <= y && y < normal)))
        return true;
    if (low < least && (y == least || y == 0))
        return true;
    return saturated(type, low, LB_RINT) <= y && y <= saturated(type, high, LB_RINT);
}

lb_ruling lb_rule_on_scale(const lb_format *it, const lb_leeway *leeway, lb_contents block,
                           uint64_t got) {
    double y = lb_scale_value(it, got);
    if (block.has_infinity || (block.has_nan && isnan(y)))
        return LB_CALLED_RIGHT; /* the elements tell whether an infinity reads back */
    if (isfinite(y) && (block.most == 0 || is_right_scale(it, leeway, block.most, got)))
        return LB_CALLED_RIGHT;
    return (block.has_nan && leeway->any_nonfinite) ||
                   (leeway->flushes_inputs && isfinite(y) && is_subnormal_in(it->wide, block.most))
               ? LB_CALLED_ALLOWED
               : LB_CALLED_WRONG;
}

uint64_t lb_due_element(const lb_format *it, double x, double scale) {
    if (!isfinite(scale) || scale == 0)
        return 0;
    if (!isfinite(x))
        return it->data->nan;
    return encoded(it->data, saturated(it->data, x / scale, it->params->mode));
}

/* A kernel may also stop at `largest`, or at -127. */
static bool is_right_quotient(const lb_format *it, const lb_leeway *leeway, double x, double scale,
                              double got) {
    double slack = slack_of(it, leeway, 4), stop = fmin(it->largest, it->top);
    if (it->params->scheme == LB_F32_QUANTIZER && fabs(scale) < FLT_MIN)
        slack += FLT_TRUE_MIN / fabs(scale); /* it may have divided by the unrounded scale */
    double z = x / scale, low = z - fabs(z) * slack, high = z + fabs(z) * slack;
    return saturated(it->data, fmin(low, stop), it->params->mode) <= got &&
           got <= saturated(it->data, fmax(high, -stop), it->params->mode);
}

lb_ruling lb_rule_on_element(const lb_format *it, const lb_leeway *leeway, double x, double scale,
                             double got) {
    if (!isfinite(x))
        return isnan(got * scale) || got * scale == x ? LB_CALLED_RIGHT : LB_CALLED_WRONG;
    if (!isfinite(scale)) /* the scale's own row says whether it may be */
        return LB_CALLED_RIGHT;
    if (x == 0       ? got == 0
        : scale == 0 ? isfinite(got)
                     : is_right_quotient(it, leeway, x, scale, got))
        return LB_CALLED_RIGHT;
    bool is_least = it->params->scheme == LB_MX_QUANTIZER && scale == it->scale_value[0];
    return got == 0 && ((leeway->flushes_outputs && is_least) ||
                        (leeway->flushes_inputs && is_subnormal_in(it->wide, x)))
               ? LB_CALLED_ALLOWED
               : LB_CALLED_WRONG;
}

uint64_t lb_due_product(const lb_format *it, double element, double scale) {
    return encoded(it->wide, overflowing(it->wide, element * scale));
}

lb_ruling lb_rule_on_product(const lb_format *it, const lb_leeway *leeway, double element,
                             double scale, double got) {
    double z = element * scale, slack = slack_of(it, leeway, 1);
    if (!isfinite(z))
        return got == z || (isnan(z) && isnan(got)) ? LB_CALLED_RIGHT
               : leeway->any_nonfinite              ? LB_CALLED_ALLOWED
                                                    : LB_CALLED_WRONG;
    double reach = fabs(z) * slack;
    if (slack > 0 && z != 0) /* a step may flush, and with D the scale is a step's result too */
        reach += FLT_MIN * (it->params->has_optional ? 1 + fabs(element) : 1);
    if (overflowing(it->wide, z - reach) <= got && got <= overflowing(it->wide, z + reach))
        return LB_CALLED_RIGHT;
    return got == 0 && ((leeway->flushes_outputs && is_subnormal_in(it->wide, z)) ||
                        (leeway->flushes_inputs &&
                         (is_subnormal_in(it->data, element) || fabs(scale) < FLT_MIN)))
               ? LB_CALLED_ALLOWED
               : LB_CALLED_WRONG;
}
