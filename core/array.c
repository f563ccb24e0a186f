#include "core/array.h"

#include <math.h>

LB_VECTORIZED(lb_bit_range, range, (size, array, count), size_t size, const void *array,
              size_t count) {
    LB_BY_WIDTH(size, element, {
        const element *x = array;
        element least = x[0], most = x[0];
        for (size_t i = 0; i < count; i++) {
            least = x[i] < least ? x[i] : least;
            most = x[i] > most ? x[i] : most;
        }
        return (lb_bit_range){least, most};
    });
}

lb_bit_range lb_array_range(lb_type type, const void *array, size_t count) {
    return range(lb_types[type].size, array, count);
}

LB_VECTORIZED(bool, counts, (array, next, step, count), const void *array, uint32_t next,
              uint32_t step, size_t count) {
    uint32_t differ = 0;
    for (size_t i = 0; i < count; i++, next += step)
        differ |= (uint32_t)lb_load_bits(array, sizeof next, i) ^ next;
    return !differ;
}

bool lb_array_counts(const void *array, uint32_t first, uint32_t step, size_t count) {
    return counts(array, first, step, count);
}

LB_VECTORIZED(lb_common_bits, common_bits, (array, size, count), const void *array, size_t size,
              size_t count) {
    LB_BY_WIDTH(size, element, {
        element every = (element)UINT64_MAX, any = 0;
        for (size_t i = 0; i < count; i++) {
            every &= ((const element *)array)[i];
            any |= ((const element *)array)[i];
        }
        return ((lb_common_bits){every, any});
    });
}

lb_common_bits lb_array_common_bits(const void *array, size_t size, size_t count) {
    return common_bits(array, size, count);
}

LB_INLINE float float_of(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* A narrower float's bits in an f32's places are its value times a power of two, subnormals too. */
LB_INLINE void from_narrow_floats(const lb_type_info *type, const void *restrict array,
                                  size_t count, double *restrict out) {
    const uint32_t sign = (uint32_t)type->sign, infinity = (uint32_t)type->infinity;
    const int shift = 23 - type->fraction_bits;
    const double scale = ldexp(1, 127 - type->emax);
    LB_WITH_TYPE(16, element, {
        for (size_t i = 0; i < count; i++) {
            uint32_t bits = ((const element *)array)[i], size = bits & ~sign;
            uint32_t rest = (bits & sign ? 0x80000000 : 0) | (size >= infinity ? 0x7f800000 : 0);
            out[i] = (double)float_of(size << shift | rest) * scale;
        }
    })
}

/* Each type's values are worked out once. */
static void from_small_floats(lb_type type, const uint8_t *array, size_t count, double *out) {
    static double values[LB_TYPE_COUNT][UINT8_MAX + 1];
    for (int bits = values[type][1] != 0 ? -1 : UINT8_MAX; bits >= 0; bits--)
        values[type][bits] = (double)lb_to_real(&lb_types[type], (uint64_t)bits);
    for (size_t i = 0; i < count; i++)
        out[i] = values[type][array[i]];
}

static double from_64_bits(const lb_type_info *type, uint64_t bits) {
    uint64_t magnitude = lb_magnitude(type, bits);
    uint64_t lost = magnitude >> 53 ? UINT64_MAX >> (__builtin_clzll(magnitude) + 53) : 0;
    double cut = (double)((magnitude | ((magnitude & lost) + lost)) & ~lost);
    return bits & type->sign ? -cut : cut;
}

LB_VECTORIZED(void, to_doubles, (type, array, count, out), lb_type type, const void *restrict array,
              size_t count, double *restrict out) {
    const lb_type_info *info = &lb_types[type];
    if (type == LB_F64) {
        memcpy(out, array, count * sizeof *out);
    } else if (info->size == 8) {
        for (size_t i = 0; i < count; i++)
            out[i] = from_64_bits(info, lb_load_bits(array, 8, i));
    } else if (type == LB_F32) {
        for (size_t i = 0; i < count; i++)
            out[i] = float_of((uint32_t)lb_load_bits(array, 4, i));
    } else if (type == LB_BF16) {
        for (size_t i = 0; i < count; i++)
            out[i] = float_of((uint32_t)lb_load_bits(array, 2, i) << 16);
    } else if (info->kind == LB_FLOAT) {
        from_narrow_floats(info, array, count, out);
    } else { /* the rank, moved into int32_t's range for the conversion and back after it */
        uint32_t flip = (uint32_t)info->sign ^ 0x80000000;
        double shift = 0x1p31 - (double)info->sign;
        LB_BY_WIDTH(info->size, element, {
            for (size_t i = 0; i < count; i++)
                out[i] = (int32_t)((uint32_t)((const element *)array)[i] ^ flip) + shift;
        });
    }
}

void lb_array_to_doubles(lb_type type, const void *array, size_t count, double *out) {
    if (lb_is_small(&lb_types[type]))
        from_small_floats(type, array, count, out);
    else
        to_doubles(type, array, count, out);
}

LB_VECTORIZED(void, from_bits, (size, array, count, bits), size_t size, void *restrict array,
              size_t count, const uint64_t *restrict bits) {
    LB_BY_WIDTH(size, element, {
        for (size_t i = 0; i < count; i++)
            ((element *)array)[i] = (element)bits[i];
    });
}

void lb_array_from_bits(lb_type type, void *array, size_t count, const uint64_t *bits) {
    from_bits(lb_types[type].size, array, count, bits);
}

void lb_array_pack(const void *array, size_t count, uint8_t *out) {
    const uint8_t *x = array;
    for (size_t i = 0; i < count; i += 2)
        out[i / 2] = (uint8_t)((x[i] & 0xf) | (i + 1 < count ? x[i + 1] << 4 : 0));
}

LB_VECTORIZED(void, unpack, (packed, count, out), const uint8_t *restrict packed, size_t count,
              uint8_t *restrict out) {
    for (size_t i = 0; i < count / 2; i++) {
        out[2 * i] = packed[i] & 0xf;
        out[2 * i + 1] = packed[i] >> 4;
    }
    if (count % 2)
        out[count - 1] = packed[count / 2] & 0xf;
}

void lb_array_unpack(const void *packed, size_t count, uint8_t *out) {
    unpack(packed, count, out);
}
