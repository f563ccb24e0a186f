/* Exact operations on arrays of elements, for the screens and the judge.
 *
 * Their loops are plain C that compilers vectorize. They hold no FMA and sum in a fixed order,
 * so every CPU computes the same bits. */
#ifndef LB_CORE_ARRAY_H
#define LB_CORE_ARRAY_H

#include "core/simd/isa.h"
#include "core/value.h"

/* For the helpers of a vectorized function, which must become part of each version of it. */
#define LB_INLINE static inline __attribute__((always_inline))

/* Starts a static function that is compiled for each instruction set, and runs in the one that
 * --isa chose: LB_VECTORIZED(bool, name, (a, b), int a, int b) { ... } */
#if defined(__x86_64__) && !defined(__clang_analyzer__) /* which need read only one version */
#define LB_VECTORIZED(type, name, arguments, ...)                                                  \
    LB_INLINE type name##_body(__VA_ARGS__);                                                       \
    static type name##_generic(__VA_ARGS__) {                                                      \
        return name##_body arguments;                                                              \
    }                                                                                              \
    __attribute__((target("avx2,fma,f16c"))) static type name##_avx2(__VA_ARGS__) {                \
        return name##_body arguments;                                                              \
    }                                                                                              \
    __attribute__((target("avx2,fma,f16c,avx512f,avx512dq,avx512bw,avx512vl"))) static type        \
        name##_avx512(__VA_ARGS__) {                                                               \
        return name##_body arguments;                                                              \
    }                                                                                              \
    static type name(__VA_ARGS__) {                                                                \
        return LB_PICK(name) arguments;                                                            \
    }                                                                                              \
    LB_INLINE type name##_body(__VA_ARGS__)
#else
#define LB_VECTORIZED(type, name, arguments, ...) static type name(__VA_ARGS__)
#endif

/* LB_BY_WIDTH runs statements with `name` as the unsigned type of `size` bytes, so that each size
 * gets a loop of its own. The type may alias anything and lie at any address. */
#define LB_WITH_TYPE(bits, name, ...)                                                              \
    {                                                                                              \
        typedef uint##bits##_t __attribute__((may_alias, aligned(1))) name;                        \
        __VA_ARGS__                                                                                \
    }
#define LB_BY_WIDTH(size, name, ...)                                                               \
    do {                                                                                           \
        if ((size) == 1)                                                                           \
            LB_WITH_TYPE(8, name, __VA_ARGS__)                                                     \
        else if ((size) == 2)                                                                      \
            LB_WITH_TYPE(16, name, __VA_ARGS__)                                                    \
        else if ((size) == 4)                                                                      \
            LB_WITH_TYPE(32, name, __VA_ARGS__)                                                    \
        else                                                                                       \
            LB_WITH_TYPE(64, name, __VA_ARGS__)                                                    \
    } while (0)

#define LB_EXPONENT_FIELD ((uint64_t)0x7ff << 52) /* of a double */

LB_INLINE uint64_t lb_bits_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

LB_INLINE double lb_double_of(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* The power of two at or below |x|, and the reciprocal of a power of two; for normal doubles. */
LB_INLINE double lb_binade(double x) {
    return lb_double_of(lb_bits_of(x) & LB_EXPONENT_FIELD);
}

LB_INLINE double lb_inverse_power(double power) {
    return lb_double_of(((uint64_t)2046 << 52) - lb_bits_of(power));
}

LB_INLINE double lb_larger(double a, double b) {
    return a > b ? a : b;
}

LB_INLINE double lb_smaller(double a, double b) {
    return a < b ? a : b;
}

/* f16, bf16 or f32, as loops over doubles see it. */
typedef struct {
    double least_normal, huge; /* 2^emin and 2^(emax+1) */
    double per_binade;         /* values */
    int shift;                 /* from a double's fraction to the type's */
} lb_grid;

LB_INLINE lb_grid lb_grid_of(const lb_type_info *type) {
    return (lb_grid){lb_double_of((uint64_t)(1023 + type->emin) << 52),
                     lb_double_of((uint64_t)(1024 + type->emax) << 52),
                     (double)lb_least_normal(type), 52 - type->fraction_bits};
}

/* 1 / the type's spacing at a magnitude. */
LB_INLINE double lb_units_per_one(lb_grid grid, double size) {
    return lb_inverse_power(lb_larger(lb_binade(size), grid.least_normal)) * grid.per_binade;
}

/* Encodes a whole number of the spacings at `size`, as lb_join_magnitude does. */
LB_INLINE uint64_t lb_grid_bits(lb_grid grid, double size, uint64_t units) {
    uint64_t binade = lb_bits_of(lb_larger(lb_binade(size), grid.least_normal));
    return ((binade - lb_bits_of(grid.least_normal)) >> grid.shift) + units;
}

/* Whether all `count` > 0 elements have the same bits. */
static inline bool lb_array_is_constant(const void *array, size_t size, size_t count) {
    return memcmp(array, (const char *)array + size, (count - 1) * size) == 0;
}

/* Whether 32-bit elements are first, first + step, and so on. */
bool lb_array_counts(const void *array, uint32_t first, uint32_t step, size_t count);

/* The bits that are set in every element, and those that are set in any. */
typedef struct {
    uint64_t every, any;
} lb_common_bits;

lb_common_bits lb_array_common_bits(const void *array, size_t size, size_t count);

typedef struct {
    uint64_t least, most;
} lb_bit_range;

/* Of `count` > 0 real elements, as unsigned bit patterns. */
lb_bit_range lb_array_range(lb_type type, const void *array, size_t count);

/* Real elements as doubles. Exact, except that a 64-bit integer is cut to 53 bits with its last
 * bit set if any were lost, which keeps it on the same side of every shorter number. */
void lb_array_to_doubles(lb_type type, const void *array, size_t count, double *out);

/* 4-bit values, two to a byte with the first in the low half. A last half that is left over is 0.
 * Packing may be done in place. */
void lb_array_pack(const void *array, size_t count, uint8_t *out);
void lb_array_unpack(const void *packed, size_t count, uint8_t *out);

static inline uint8_t lb_load_nibble(const void *packed, size_t index) {
    return ((const uint8_t *)packed)[index / 2] >> index % 2 * 4 & 0xf;
}

/* Stores the low bits of each. */
void lb_array_from_bits(lb_type type, void *array, size_t count, const uint64_t *bits);

#endif
