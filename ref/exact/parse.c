#include "ref/exact/parse.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "ref/exact/rounding.h"

enum { LONGEST_TEXT = 4096 };

bool lb_convert_real(const lb_type_info *type, mpfr_ptr x, const char *shown, uint64_t *bits,
                     lb_error *error) {
    if (type->kind == LB_INTEGER && !mpfr_integer_p(x))
        return lb_fail(error, "%.100s is not a whole number, as %s needs", shown, type->name);
    bool out_of_range;
    *bits = lb_round_bits(type, x, LB_RINT, &out_of_range);
    out_of_range |= lb_is_truth(type) && mpfr_cmp_ui(x, *bits) != 0;
    out_of_range |= lb_is_nan(type, *bits) != (mpfr_nan_p(x) != 0) ||
                    lb_is_infinite(type, *bits) != (mpfr_inf_p(x) != 0);
    return !out_of_range || lb_fail(error, "%.100s does not fit %s", shown, type->name);
}

static bool has_hex_prefix(const char *text) {
    return strncasecmp(text, "0x", 2) == 0;
}

static bool is_bits(const char *text) {
    return has_hex_prefix(text) && text[2] && !text[2 + strspn(text + 2, "0123456789abcdefABCDEF")];
}

bool lb_parse_value(const lb_type_info *type, const char *text, uint64_t *bits, lb_error *error) {
    if (strnlen(text, LONGEST_TEXT + 1) > LONGEST_TEXT)
        return lb_fail(error, "a value may have at most %d characters", LONGEST_TEXT);
    if (is_bits(text)) {
        errno = 0;
        *bits = strtoull(text, NULL, 16);
        return (errno == 0 && *bits <= type->all_ones) ||
               lb_fail(error, "the bits %.100s do not fit %s", text, type->name);
    }
    if (lb_is_truth(type) &&
        ((*bits = strcasecmp(text, "true") == 0) || strcasecmp(text, "false") == 0))
        return true;
    const char *unsigned_text = text + (*text == '-' || *text == '+');
    if (is_bits(unsigned_text))
        return lb_fail(error, "\"%.100s\": bits have no sign; for a number, add p0", text);

    if (type->kind == LB_FLOAT && !lb_is_small(type) && strcasecmp(unsigned_text, "snan") == 0) {
        *bits = lb_with_sign(type, *text == '-', lb_signalling_nan(type));
        return true;
    }

    /* Rounding to odd at 128 bits leaves the one real rounding to come. */
    MPFR_DECL_INIT(x, 128);
    char *end;
    int inexact = mpfr_strtofr(x, text, &end, has_hex_prefix(unsigned_text) ? 16 : 10, MPFR_RNDZ);
    if (end == text || *end || isspace((unsigned char)*text) || strchr(text, '@'))
        return lb_fail(error, "\"%.100s\" is not a number", text);
    if (inexact < 0 && mpfr_min_prec(x) < mpfr_get_prec(x))
        mpfr_nextabove(x);
    if (inexact > 0 && mpfr_min_prec(x) < mpfr_get_prec(x))
        mpfr_nextbelow(x);
    return lb_convert_real(type, x, text, bits, error);
}

bool lb_parse_result(const lb_type_info *type, const char *text, uint64_t *bits, lb_error *error) {
    if (is_bits(text) && type->size == 1 && (*bits = strtoull(text, NULL, 16)) <= UINT8_MAX)
        return true;
    if (!lb_parse_value(type, text, bits, error))
        return false;
    if (!lb_is_small(type) || !lb_is_finite(type, *bits))
        return true;
    MPFR_DECL_INIT(x, 64);
    mpfr_strtofr(x, text, NULL, has_hex_prefix(text + (*text == '-' || *text == '+')) ? 16 : 10,
                 MPFR_RNDA);
    long double written = mpfr_get_ld(x, MPFR_RNDA), value = lb_to_real(type, *bits);
    return (fabsl(written - value) <= 5e-6L * fabsl(value) &&
            !signbit(written) == !signbit(value)) ||
           lb_fail(error,
                   "%.100s is not a value of %s, whose nearest is %.9Lg; write a result with "
                   "six digits or more, or as bits",
                   text, type->name, value);
}

bool lb_convert_number(const lb_type_info *type, long double number, uint64_t *bits,
                       lb_error *error) {
    if (type->kind == LB_INTEGER && number >= 0 && number <= type->largest &&
        (*bits = (uint64_t)number) == number)
        return true;
    MPFR_DECL_INIT(x, 128);
    mpfr_set_ld(x, number, MPFR_RNDN);
    if (lb_convert_real(type, x, "", bits, error))
        return true;
    char shown[40]; /* formatted only when it is needed */
    snprintf(shown, sizeof shown, "%.*Lg", mpfr_integer_p(x) && mpfr_get_exp(x) <= 64 ? 20 : 15,
             number);
    return lb_convert_real(type, x, shown, bits, error);
}
