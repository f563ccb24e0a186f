#include "core/value.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "core/error.h"

_Static_assert(LDBL_MANT_DIG >= 64 && LDBL_MAX_EXP >= 16384, "long double must be wide");

lb_value lb_load(lb_type type, const void *array, size_t index) {
    size_t size = lb_part_of(type)->size;
    if (lb_types[type].kind != LB_COMPLEX)
        return lb_real(lb_load_bits(array, size, index));
    return (lb_value){
        {lb_load_bits(array, size, 2 * index), lb_load_bits(array, size, 2 * index + 1)}};
}

void lb_store(lb_type type, void *array, size_t index, lb_value value) {
    size_t parts = (size_t)lb_part_count(type);
    for (size_t i = 0; i < parts; i++)
        lb_store_bits(array, lb_part_of(type)->size, parts * index + i, value.part[i]);
}

void lb_fill(lb_type type, void *array, size_t count, lb_value value) {
    if (count == 0)
        return;
    lb_store(type, array, 0, value);
    size_t total = count * lb_types[type].size;
    for (size_t done = lb_types[type].size; done < total; done *= 2)
        memcpy((char *)array + done, array, done < total - done ? done : total - done);
}

uint64_t lb_step_from(const lb_type_info *type, uint64_t bits, int64_t steps) {
    __int128 rank = (__int128)lb_rank(type, bits) + steps;
    uint64_t end = type->traits & LB_HAS_INFINITY ? type->infinity : type->largest;
    uint64_t least = lb_rank(type, type->kind != LB_FLOAT ? type->sign
                                   : type->sign           ? lb_with_sign(type, true, end)
                                                          : 0);
    uint64_t greatest = lb_rank(type, lb_with_sign(type, false, end));
    return lb_unrank(type, rank < least ? least : rank > greatest ? greatest : (uint64_t)rank);
}

uint64_t lb_steps_between(const lb_type_info *type, uint64_t a, uint64_t b) {
    uint64_t x = lb_magnitude(type, a), y = lb_magnitude(type, b);
    return !lb_same_sign(type, a, b) ? x + y : x > y ? x - y : y - x;
}

uint64_t lb_nearest_float(const lb_type_info *type, double x) {
    if (!(isfinite(x) && ilogb(x) <= type->emax))
        return lb_with_sign(type, signbit(x), type->infinity);
    int place = x == 0 ? lb_least_place(type) : lb_last_place(type, ilogb(x));
    lb_split split = {(uint64_t)rint(ldexp(fabs(x), -place)), place};
    return lb_with_sign(type, signbit(x), lb_join_magnitude(type, split));
}

long double lb_size_of(const lb_type_info *type, uint64_t magnitude) {
    lb_split split = lb_split_of(type, magnitude);
    return ldexpl((long double)split.significand, split.exponent);
}

long double lb_to_real(const lb_type_info *type, uint64_t bits) {
    if (lb_is_nan(type, bits))
        return NAN;
    long double size =
        lb_is_infinite(type, bits) ? INFINITY : lb_size_of(type, lb_magnitude(type, bits));
    return bits & type->sign ? -size : size;
}

typedef enum { BITS, RESULT, DECIMAL } notation;

static lb_value_text format(lb_type type, lb_value value, notation how) {
    const lb_type_info *part = lb_part_of(type);
    int digits = part->kind == LB_INTEGER ? 20 : part->size == 8 ? 17 : 9;
    lb_value_text out = {""};
    for (int i = 0; i < lb_part_count(type); i++) {
        const char *gap = i ? " " : "";
        uint64_t bits = value.part[i];
        if (how == DECIMAL && bits > part->all_ones)
            lb_append(out.text, sizeof out.text, "no %s", part->name);
        else if (how != BITS && lb_is_nan(part, bits) && bits <= part->all_ones)
            lb_append(out.text, sizeof out.text, "%snan", gap);
        else if (how == DECIMAL)
            lb_append(out.text, sizeof out.text, "%s%.*Lg", gap, digits, lb_to_real(part, bits));
        else
            lb_append(out.text, sizeof out.text, "%s0x%0*" PRIx64, gap, (int)part->size * 2, bits);
    }
    return out;
}

lb_value_text lb_format_bits(lb_type type, lb_value value) {
    return format(type, value, BITS);
}

lb_value_text lb_format_result(lb_type type, lb_value value) {
    return format(type, value, RESULT);
}

lb_value_text lb_format_decimal(lb_type type, lb_value value) {
    return format(type, value, DECIMAL);
}

lb_count_text lb_format_count(uint64_t count) {
    lb_count_text out = {""};
    uint64_t group = 1;
    while (count / group >= 1000)
        group *= 1000;
    for (; group; group /= 1000)
        lb_append(out.text, sizeof out.text, *out.text ? ",%03u" : "%u",
                  (unsigned)(count / group % 1000));
    return out;
}
