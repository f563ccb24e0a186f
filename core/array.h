/* Exact operations on arrays of elements, for the screens and the judge.
 *
 * Their loops are plain C that compilers vectorize. They hold no FMA and sum in a fixed order,
 * so every CPU computes the same bits. */
#ifndef LB_CORE_ARRAY_H
#define LB_CORE_ARRAY_H

#include "core/value.h"

/* For static functions: compile for AVX2 as well, and choose when the program loads. */
#if defined(__x86_64__) && defined(__GLIBC__)
#define LB_VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define LB_VECTORIZED
#endif

/* For their helpers, which must become part of each version. */
#define LB_INLINE static inline __attribute__((always_inline))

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

/* Whether all `count` > 0 elements have the same bits. */
static inline bool lb_array_is_constant(const void *array, size_t size, size_t count) {
    return memcmp(array, (const char *)array + size, (count - 1) * size) == 0;
}

typedef struct {
    uint64_t least, most;
} lb_bit_range;

/* Of `count` > 0 real elements, as unsigned bit patterns. */
lb_bit_range lb_array_range(lb_type type, const void *array, size_t count);

/* Real elements as doubles. Exact, except that a 64-bit integer is cut to 53 bits with its last
 * bit set if any were lost, which keeps it on the same side of every shorter number. */
void lb_array_to_doubles(lb_type type, const void *array, size_t count, double *out);

/* Stores the low bits of each. */
void lb_array_from_bits(lb_type type, void *array, size_t count, const uint64_t *bits);

#endif
