/* One element as bits: loading, storing, classifying, decoding, encoding and printing it. With
 * core/array.h and core/small.h, this is all that knows how a type's bits are laid out. */
#ifndef LB_CORE_VALUE_H
#define LB_CORE_VALUE_H

#include <string.h>

#include "core/small.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are loaded as little-endian");

/* part[1] is the imaginary part, and 0 in a real value. Unused high bits are 0. */
typedef struct {
    uint64_t part[2];
} lb_value;

static inline lb_value lb_real(uint64_t bits) {
    return (lb_value){{bits, 0}};
}

/* With a constant size, these two compile to one move. */
static inline uint64_t lb_load_bits(const void *array, size_t size, size_t index) {
    const char *at = (const char *)array + size * index;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    switch (size) {
    case 1:
        return memcpy(&u8, at, 1), u8;
    case 2:
        return memcpy(&u16, at, 2), u16;
    case 4:
        return memcpy(&u32, at, 4), u32;
    default:
        return memcpy(&u64, at, 8), u64;
    }
}

static inline void lb_store_bits(void *array, size_t size, size_t index, uint64_t bits) {
    char *at = (char *)array + size * index;
    switch (size) {
    case 1:
        memcpy(at, &(uint8_t){(uint8_t)bits}, 1);
        break;
    case 2:
        memcpy(at, &(uint16_t){(uint16_t)bits}, 2);
        break;
    case 4:
        memcpy(at, &(uint32_t){(uint32_t)bits}, 4);
        break;
    default:
        memcpy(at, &bits, 8);
    }
}

lb_value lb_load(lb_type type, const void *array, size_t index);
void lb_store(lb_type type, void *array, size_t index, lb_value value);
/* Stores `count` copies. */
void lb_fill(lb_type type, void *array, size_t count, lb_value value);

static inline bool lb_same_bits(lb_value a, lb_value b) {
    return a.part[0] == b.part[0] && a.part[1] == b.part[1];
}

/* The rest take a real type, or the part type of a complex one. */

static inline bool lb_is_negative(const lb_type_info *type, uint64_t bits) {
    return bits & type->sign;
}

static inline bool lb_same_sign(const lb_type_info *type, uint64_t a, uint64_t b) {
    return !((a ^ b) & type->sign);
}

static inline uint64_t lb_magnitude(const lb_type_info *type, uint64_t bits) {
    if (type->kind == LB_FLOAT)
        return lb_is_small(type) ? lb_small_magnitude(type, bits) : bits & ~type->sign;
    return bits & type->sign ? -bits & type->all_ones : bits;
}

static inline bool lb_is_nan(const lb_type_info *type, uint64_t bits) {
    return type->kind == LB_FLOAT && lb_magnitude(type, bits) > type->infinity;
}

static inline bool lb_is_infinite(const lb_type_info *type, uint64_t bits) {
    return type->kind == LB_FLOAT && lb_magnitude(type, bits) == type->infinity;
}

static inline bool lb_is_finite(const lb_type_info *type, uint64_t bits) {
    return type->kind != LB_FLOAT || lb_magnitude(type, bits) < type->infinity;
}

/* Whether they have the same bits, or are both NaNs. A byte with stray bits is no NaN. */
static inline bool lb_is_same(const lb_type_info *type, uint64_t a, uint64_t b) {
    return a == b || (lb_is_nan(type, a) && lb_is_nan(type, b) && (a | b) <= type->all_ones);
}

static inline uint64_t lb_with_sign(const lb_type_info *type, bool negative, uint64_t magnitude) {
    return lb_is_small(type)        ? lb_small_bits(type, negative, magnitude)
           : !negative              ? magnitude
           : type->kind == LB_FLOAT ? magnitude | type->sign
                                    : -magnitude & type->all_ones;
}

/* The magnitude with the sign of `like`. */
static inline uint64_t lb_signed_like(const lb_type_info *type, uint64_t magnitude, uint64_t like) {
    return lb_with_sign(type, lb_is_negative(type, like), magnitude);
}

static inline bool lb_is_zero(const lb_type_info *type, uint64_t bits) {
    return lb_magnitude(type, bits) == 0;
}

/* The magnitude of the least normal float. */
static inline uint64_t lb_least_normal(const lb_type_info *type) {
    return (uint64_t)1 << type->fraction_bits;
}

/* The first and the last NaN of a float that is not small. */
static inline uint64_t lb_signalling_nan(const lb_type_info *type) {
    return type->infinity + 1;
}

static inline uint64_t lb_last_nan(const lb_type_info *type) {
    return type->all_ones - type->sign;
}

static inline bool lb_is_signalling(const lb_type_info *type, uint64_t bits) {
    return lb_is_nan(type, bits) && !lb_is_small(type) && lb_magnitude(type, bits) < type->nan;
}

static inline bool lb_is_subnormal(const lb_type_info *type, uint64_t bits) {
    return type->kind == LB_FLOAT && !lb_is_zero(type, bits) &&
           lb_magnitude(type, bits) < lb_least_normal(type);
}

/* The exponent of the last place in the binade of 2^power; 0 in an integer type. */
static inline int lb_last_place(const lb_type_info *type, long power) {
    return type->kind != LB_FLOAT ? 0
           : type->traits & LB_TAPERED
               ? lb_tapered_last_place(power)
               : (power > type->emin ? (int)power : type->emin) - type->fraction_bits;
}

/* The same around zero. */
static inline int lb_least_place(const lb_type_info *type) {
    return lb_last_place(type, INT16_MIN);
}

/* `infinity` comes out as the value that would follow the largest: in most types, 2^(emax+1). */
static inline lb_split lb_split_of(const lb_type_info *type, uint64_t magnitude) {
    if (type->kind != LB_FLOAT)
        return (lb_split){magnitude, 0};
    if (type->traits & LB_TAPERED)
        return lb_tapered_split(magnitude);
    uint64_t field = magnitude >> type->fraction_bits, above_least = field ? field - 1 : 0;
    return (lb_split){magnitude - (above_least << type->fraction_bits),
                      type->emin - type->fraction_bits + (int)above_least};
}

static inline lb_split lb_split_magnitude(const lb_type_info *type, uint64_t bits) {
    return lb_split_of(type, lb_magnitude(type, bits));
}

/* The reverse. The exponent is the last place of a binade up to emax, and the
 * significand reaches at most the start of the next. */
static inline uint64_t lb_join_magnitude(const lb_type_info *type, lb_split split) {
    if (type->traits & LB_TAPERED)
        return lb_tapered_join(split);
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it is never negative */
    return ((uint64_t)(split.exponent - lb_least_place(type)) << type->fraction_bits) +
           split.significand;
}

/* Whether a float is zero, infinite, or a normal power of two: the spacing may change there. */
static inline bool lb_starts_binade(const lb_type_info *type, uint64_t bits) {
    return lb_is_small(type) ? __builtin_popcountll(lb_split_magnitude(type, bits).significand) <= 1
                             : bits % lb_least_normal(type) == 0;
}

/* Whether the floats from `low` to `high`, as bits, are finite and strictly between the same two
 * starts of binades. Then any number that rounds to one of them has the same spacing. Not for
 * small floats. */
static inline bool lb_inside_binade(const lb_type_info *type, uint64_t low, uint64_t high) {
    return low && (low - 1) >> type->fraction_bits == high >> type->fraction_bits &&
           lb_is_finite(type, high);
}

/* Numbers the bit patterns in order of value, with -0 below +0 and NaNs beyond the infinities. */
static inline uint64_t lb_rank(const lb_type_info *type, uint64_t bits) {
    if (lb_is_small(type))
        return lb_small_rank(type, bits);
    bool negative_float = type->kind == LB_FLOAT && (bits & type->sign);
    return bits ^ (negative_float ? type->all_ones : type->sign);
}

static inline uint64_t lb_unrank(const lb_type_info *type, uint64_t rank) {
    if (lb_is_small(type))
        return lb_small_unrank(type, rank);
    bool negative_float = type->kind == LB_FLOAT && !(rank & type->sign);
    return rank ^ (negative_float ? type->all_ones : type->sign);
}

/* The value that many steps away, stopping at the least and the greatest, or the infinities. */
uint64_t lb_step_from(const lb_type_info *type, uint64_t bits, int64_t steps);
/* The two zeros count as one value. */
uint64_t lb_steps_between(const lb_type_info *type, uint64_t a, uint64_t b);

/* The float nearest to x, for making inputs. References round with MPFR. */
uint64_t lb_nearest_float(const lb_type_info *type, double x);

/* Exact: a long double holds every value of every real type. */
long double lb_to_real(const lb_type_info *type, uint64_t bits);
/* The size that a magnitude stands for, as lb_split_of has it. */
long double lb_size_of(const lb_type_info *type, uint64_t magnitude);

typedef struct {
    char text[64];
} lb_value_text;

/* "0x3f800000", with a space between the parts of a complex value. */
lb_value_text lb_format_bits(lb_type type, lb_value value);
/* The same for a result, where every NaN is "nan". */
lb_value_text lb_format_result(lb_type type, lb_value value);
/* Enough decimal digits to give the bits back. */
lb_value_text lb_format_decimal(lb_type type, lb_value value);

typedef struct {
    char text[32];
} lb_count_text;

/* "16,385". */
lb_count_text lb_format_count(uint64_t count);

#endif
