#include "core/array.h"

#include <math.h>

LB_VECTORIZED static lb_bit_range range(size_t size, const void *array, size_t count) {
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

LB_INLINE float float_of(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* An f16's bits in an f32's places are its value times 2^-112, subnormals included. */
LB_INLINE double from_f16(uint32_t bits) {
    uint32_t beyond = (bits & 0x7c00) == 0x7c00 ? 0x7f800000 : 0;
    return (double)float_of((bits & 0x8000) << 16 | (bits & 0x7fff) << 13 | beyond) * 0x1p112;
}

static double from_64_bits(const lb_type_info *type, uint64_t bits) {
    uint64_t magnitude = lb_magnitude(type, bits);
    uint64_t lost = magnitude >> 53 ? UINT64_MAX >> (__builtin_clzll(magnitude) + 53) : 0;
    double cut = (double)((magnitude | ((magnitude & lost) + lost)) & ~lost);
    return bits & type->sign ? -cut : cut;
}

LB_VECTORIZED static void to_doubles(lb_type type, const void *restrict array, size_t count,
                                     double *restrict out) {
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
    } else if (type == LB_F16) {
        for (size_t i = 0; i < count; i++)
            out[i] = from_f16((uint32_t)lb_load_bits(array, 2, i));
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
    to_doubles(type, array, count, out);
}

LB_VECTORIZED static void from_bits(size_t size, void *restrict array, size_t count,
                                    const uint64_t *restrict bits) {
    LB_BY_WIDTH(size, element, {
        for (size_t i = 0; i < count; i++)
            ((element *)array)[i] = (element)bits[i];
    });
}

void lb_array_from_bits(lb_type type, void *array, size_t count, const uint64_t *bits) {
    from_bits(lb_types[type].size, array, count, bits);
}
