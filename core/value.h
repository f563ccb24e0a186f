/* One element as bits: loading, storing, classifying and printing it. Nothing here rounds. */
#ifndef LB_CORE_VALUE_H
#define LB_CORE_VALUE_H

#include <string.h>

#include "core/type.h"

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

static inline bool lb_is_nan(const lb_type_info *type, uint64_t bits) {
    return type->kind == LB_FLOAT && (bits & ~type->sign) > type->infinity;
}

static inline bool lb_is_infinite(const lb_type_info *type, uint64_t bits) {
    return type->kind == LB_FLOAT && (bits & ~type->sign) == type->infinity;
}

static inline bool lb_is_finite(const lb_type_info *type, uint64_t bits) {
    return type->kind != LB_FLOAT || (bits & ~type->sign) < type->infinity;
}

static inline uint64_t lb_magnitude(const lb_type_info *type, uint64_t bits) {
    if (type->kind == LB_FLOAT)
        return bits & ~type->sign;
    return bits & type->sign ? -bits & type->all_ones : bits;
}

static inline bool lb_is_subnormal(const lb_type_info *type, uint64_t bits) {
    uint64_t magnitude = bits & ~type->sign;
    return type->kind == LB_FLOAT && magnitude != 0 && magnitude >> type->fraction_bits == 0;
}

static inline uint64_t lb_quiet_nan(const lb_type_info *type) {
    return type->infinity | (uint64_t)1 << (type->fraction_bits - 1);
}

/* Numbers the bit patterns in order of value, with -0 below +0 and NaNs beyond the infinities. */
static inline uint64_t lb_rank(const lb_type_info *type, uint64_t bits) {
    bool negative_float = type->kind == LB_FLOAT && (bits & type->sign);
    return bits ^ (negative_float ? type->all_ones : type->sign);
}

static inline uint64_t lb_unrank(const lb_type_info *type, uint64_t rank) {
    bool negative_float = type->kind == LB_FLOAT && !(rank & type->sign);
    return rank ^ (negative_float ? type->all_ones : type->sign);
}

/* A finite magnitude is significand * 2^exponent; an infinity comes out as 2^(emax+1). */
typedef struct {
    uint64_t significand;
    int exponent;
} lb_split;

static inline lb_split lb_split_magnitude(const lb_type_info *type, uint64_t bits) {
    uint64_t magnitude = lb_magnitude(type, bits);
    if (type->kind != LB_FLOAT)
        return (lb_split){magnitude, 0};
    uint64_t field = magnitude >> type->fraction_bits, above_least = field ? field - 1 : 0;
    return (lb_split){magnitude - (above_least << type->fraction_bits),
                      lb_emin(type) - type->fraction_bits + (int)above_least};
}

/* Exact: a long double holds every value of every real type. */
long double lb_to_real(const lb_type_info *type, uint64_t bits);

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
    char text[2 * sizeof(lb_value_text)];
} lb_inputs_text;

/* The inputs of one element, in bits or in decimal, with spaces between them. */
lb_inputs_text lb_format_inputs(lb_type type, int count, const lb_value *in);
lb_inputs_text lb_format_input_values(lb_type type, int count, const lb_value *in);

#endif
