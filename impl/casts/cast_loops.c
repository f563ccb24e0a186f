/* Casts for both families. Every source becomes f32 lanes without a second rounding: a float
 * widens exactly, and an integer keeps all that decides its rounding.
 *
 * The 3510 departs from IEEE 754 in four ways, marked (1) to (4) here and listed in docs/cast.md.
 */
#include "impl/floats.h"

/* The longer loops would otherwise compute and wait for memory in turn. */
enum { PREFETCH_BYTES = 2048 };

/* What happens at the edges of f16 and bf16, as lane masks and bounds set up once a call. */
typedef struct {
    vi32 most_positive, most_negative; /* the magnitude that a finite overflow gets */
    vi32 at_infinity;                  /* and the one that an infinity gets */
    vi32 most_float; /* for rint to f16: the bits of the f32 at which magnitudes stop */
    vi32 keep_nan;
    vi32 software; /* the device's software routine, with its flaws */
    vi32 lose_carry;
    vi32 least_integer, most_integer; /* integers beyond these give the same f16 as they do */
} edge_rules;

/* Rounds to a float. */
LB_INLINE vf32 shorten(vf64x2 x, lb_mode mode) {
    const int dropped = 52 - 23;
    const vi64 mask = (vi64){0} + ((1 << dropped) - 1);
    for (int i = 0; i < 2 && mode != LB_RINT; i++) {
        vi64 bits = (vi64)x.half[i], last = (vi64)((vu64)bits >> dropped) & 1;
        x.half[i] = (vf64)((bits + LB_ROUNDING_INCREMENT(mode, mask, last, bits < 0)) & ~mask);
    }
    return lb_narrow(x);
}

/* The bits under `low` shrink to one sticky bit above them, which leaves any coarser rounding as it
 * was. That holds for negative integers too. Serves unsigned lanes of either width. */
#define STICKY(bits, low) (((bits) | (((bits) & (low)) + (low))) & ~(low))

/* From 2^53, the low 11 bits are sticky, so that a double can hold the rest. */
LB_INLINE vf64 from_64_bits(const char *src, bool is_signed) {
    vu64 bits = (vu64)lb_load32(src);
    vi64 small = (is_signed ? (bits + ((uint64_t)1 << 53)) >> 54 : bits >> 53) == 0;
    bits = STICKY(bits, (vu64)~small & 0x7ff);
    /* Each half is set under the exponent that gives it its weight; a signed one is biased. */
    vf64 high_base = lb_splat_wide(is_signed ? 0x1p84 + 0x1p63 : 0x1p84);
    vf64 high = (vf64)((bits >> 32) ^ (vu64)high_base) - (high_base + 0x1p52);
    return high + (vf64)((bits & 0xffffffff) | (vu64)lb_splat_wide(0x1p52));
}

/* To nearest. Both halves and the product are exact. */
LB_INLINE vf32 from_u32(vu32 x) {
    return __builtin_convertvector((vi32)(x >> 16), vf32) * 0x1p16f +
           __builtin_convertvector((vi32)(x & 0xffff), vf32);
}

LB_INLINE vf32 from_32_bits(vi32 x, bool is_signed, lb_type to, lb_mode mode,
                            const edge_rules *rules) {
    if (to == LB_F16) {
        x = is_signed ? lb_max_int(x, rules->least_integer) : (x | x >> 31) & INT32_MAX;
        return __builtin_convertvector(lb_min_int(x, rules->most_integer), vf32);
    }
    if (to == LB_BF16) { /* from 2^24, the low 8 bits are sticky, and a float holds the rest */
        vi32 small = (is_signed ? ((vu32)x + (1 << 24)) >> 25 : (vu32)x >> 24) == 0;
        x = (vi32)STICKY((vu32)x, (vu32)~small & 0xff);
    }
    if (to == LB_BF16 || mode == LB_RINT)
        return is_signed ? __builtin_convertvector(x, vf32) : from_u32((vu32)x);
    if (is_signed)
        return shorten(lb_widen_int(x), mode);
    vf64x2 biased = lb_widen_int(x ^ INT32_MIN);
    return shorten((vf64x2){{biased.half[0] + 0x1p31, biased.half[1] + 0x1p31}}, mode);
}

LB_INLINE vf32 load_source(const char *src, lb_type from, lb_type to, lb_mode mode,
                           const edge_rules *rules) {
    if (from == LB_I32 || from == LB_U32)
        return from_32_bits(lb_load32(src), from == LB_I32, to, mode, rules);
    if (from == LB_I64 || from == LB_U64)
        return shorten((vf64x2){{from_64_bits(src, from == LB_I64),
                                 from_64_bits(src + LB_VECTOR_BYTES, from == LB_I64)}},
                       mode);
    return lb_load_float(src, from);
}

/* Whether every lane is in range, and is neither -0 nor among f16's subnormals. */
LB_INLINE bool is_ordinary(vf32 x, lb_type to) {
    vi32 bits = (vi32)x, absolute = (vi32)lb_abs(x);
    if (to == LB_BF16)
        return !lb_any((absolute > (vi32)lb_splat(0x1.fep127f)) | (bits == INT32_MIN));
    return !lb_any((absolute > (vi32)lb_splat(65504)) |
                   ((absolute < (vi32)lb_splat(0x1p-14f)) & (bits != 0)));
}

/* Such lanes meet no edge, and all lose the same bits. No carry reaches the sign. */
LB_INLINE void store_ordinary(char *dst, vf32 x, lb_type to, lb_mode mode) {
    int dropped = to == LB_F16 ? 13 : 16;
    vi32 bits = (vi32)x, mask = lb_splat_int((1 << dropped) - 1);
    bits += LB_ROUNDING_INCREMENT(mode, mask, (bits >> dropped) & 1, bits >> 31);
    if (to == LB_BF16)
        lb_store16(dst, lb_shift_right(bits, 16));
    else
        lb_store_float(dst, mode == LB_RINT ? x : (vf32)(bits & ~mask), LB_F16);
}

LB_INLINE vi32 to_half(vf32 x, lb_type from, lb_type to, lb_mode mode, const edge_rules *rules) {
    vi32 bits = (vi32)x, absolute = (vi32)lb_abs(x);
    vi32 most = lb_select_int(bits >> 31, rules->most_negative, rules->most_positive);
    most = lb_select_int(absolute == 0x7f800000, rules->at_infinity, most);
    vi32 magnitude = lb_min_int(lb_half_magnitude(x, to, mode), most);
    vi32 zeroed = lb_is_nan_lane(x) & ~rules->keep_nan;
    if (from != LB_F32) /* the software routines take only f32 */
        return lb_half_finish(magnitude, x) & ~zeroed;
    zeroed |= rules->software & (absolute == 0); /* (2): -0 becomes +0 */
    return lb_half_finish(magnitude, x) & ~zeroed;
}

/* Narrowing to f16 rounds to nearest anyway, so that mode applies the edges to x beforehand.
 * It serves `round` from bf16 too, where a last bit that is otherwise 0 breaks ties upward. */
LB_INLINE vf32 before_rint_to_f16(vf32 x, lb_type from, lb_mode mode, const edge_rules *rules) {
    vi32 absolute = (vi32)lb_abs(x), nan = lb_is_nan_lane(x);
    vi32 magnitude =
        lb_min_int(absolute | (mode == LB_ROUND), rules->most_float) | (nan & INT32_MAX);
    vi32 zeroed = nan & ~rules->keep_nan;
    if (from == LB_F32) {
        /* (3): just under 2^-14, the carry into the exponent is lost. (2): -0 becomes +0. */
        magnitude &= ~(rules->lose_carry & (absolute >> 13 == 0x387fe000 >> 13));
        zeroed |= rules->software & (absolute == 0);
    }
    return (vf32)((magnitude | ((vi32)x & INT32_MIN)) & ~zeroed);
}

/* The next three take an integral x, saturate, and give 0 for NaN. */
LB_INLINE vi32 to_i32(vf32 x) {
    vi32 fits = lb_abs(x) < 0x1p31f;
    return __builtin_convertvector((vf32)((vi32)x & fits), vi32) | ((x >= 0x1p31f) & INT32_MAX) |
           ((x <= -0x1p31f) & INT32_MIN);
}

LB_INLINE vi32 to_u32(vf32 x) {
    vi32 top_bit = x >= 0x1p31f, fits = (x > 0) & (x < 0x1p32f);
    vf32 rest = (vf32)((vi32)lb_select(top_bit, x - 0x1p31f, x) & fits);
    return __builtin_convertvector(rest, vi32) | (top_bit & INT32_MIN) | (x >= 0x1p32f);
}

LB_INLINE void store_halves(char *dst, vi32 low, vi32 high) {
    lb_store32(dst, lb_zip_first(low, high));
    lb_store32(dst + LB_VECTOR_BYTES, lb_zip_second(low, high));
}

/* x = 2^32 upper + rest, exactly, with |rest| <= 2^31. As the lower half, 2^31 is also -2^31. */
LB_INLINE void store_i64(char *dst, vf32 x) {
    vf32 in_range = (vf32)((vi32)x & (lb_abs(x) < 0x1p63f));
    vf32 upper = lb_rint(in_range * 0x1p-32f), rest = in_range - upper * 0x1p32f;
    vi32 low = __builtin_convertvector(lb_flip_sign(rest, (vf32)(rest == 0x1p31f)), vi32);
    vi32 high = __builtin_convertvector(upper, vi32) + (rest < 0);
    vi32 over = x >= 0x1p63f, under = x <= -0x1p63f;
    store_halves(dst, low | over, high | (over & INT32_MAX) | (under & INT32_MIN));
}

LB_INLINE void store_u64(char *dst, vf32 x) {
    vf32 upper = lb_floor(x * 0x1p-32f);
    store_halves(dst, (to_u32(x - upper * 0x1p32f) & (x > 0)) | (x >= 0x1p64f), to_u32(upper));
}

LB_INLINE void store_64_bits(char *dst, vf32 x, bool is_signed) {
    if (!lb_any(~(lb_abs(x) < 0x1p31f))) { /* the usual case: only the sign is extended */
        vi32 small = __builtin_convertvector(x, vi32);
        small = is_signed ? small : lb_max_int(small, lb_splat_int(0));
        store_halves(dst, small, small >> 31);
    } else if (is_signed) {
        store_i64(dst, x);
    } else {
        store_u64(dst, x);
    }
}

LB_INLINE void convert(char *dst, const char *src, size_t count, lb_type from, lb_type to,
                       lb_mode mode, const edge_rules *rules) {
    size_t in_step = LB_LANES * lb_types[from].size, out_step = LB_LANES * lb_types[to].size;
    bool to_16_bits = to == LB_F16 || to == LB_BF16;
    for (size_t i = 0; i < count; i += LB_LANES, src += in_step, dst += out_step) {
        __builtin_prefetch(src + PREFETCH_BYTES);
        __builtin_prefetch(dst + PREFETCH_BYTES, 1);
        vf32 x = load_source(src, from, to, mode, rules);
        if (to == LB_F32)
            lb_store32(dst, (vi32)x);
        else if (to_16_bits && (!lb_type_in(from, LB_FLOATS) || is_ordinary(x, to)))
            store_ordinary(dst, x, to, from == LB_BF16 ? LB_RINT : mode); /* bf16 is then exact */
        else if (to == LB_F16 && (mode == LB_RINT || (mode == LB_ROUND && from == LB_BF16)))
            lb_store_float(dst, before_rint_to_f16(x, from, mode, rules), LB_F16);
        else if (to_16_bits)
            lb_store16(dst, to_half(x, from, to, mode, rules));
        else if (to == LB_I32)
            lb_store32(dst, to_i32(lb_integral(x, mode)));
        else if (to == LB_U32)
            lb_store32(dst, to_u32(lb_integral(x, mode)));
        else
            store_64_bits(dst, lb_integral(x, mode), to == LB_I64);
    }
}

static lb_mode rounding_of(lb_loop_options options) {
    if (options.mode != LB_ZERO)
        return options.mode == LB_EVEN || options.mode == LB_NONE ? LB_RINT : options.mode;
    return options.device && options.to == LB_F32 ? LB_RINT : LB_TRUNC; /* (4) */
}

static edge_rules rules_of(lb_loop_options options, lb_mode mode) {
    bool software = options.device && (options.mode == LB_EVEN || options.mode == LB_ZERO);
    bool saturate = options.saturate && !software;                          /* (2) */
    bool both_ways = mode == LB_RINT || mode == LB_ROUND || options.device; /* (1) */
    int32_t largest = lb_half_infinity(options.to) - 1;
    bool up_to_infinity = !saturate && (both_ways || mode == LB_CEIL);
    bool down_to_infinity = !saturate && (both_ways || mode == LB_FLOOR);
    return (edge_rules){.most_positive = lb_splat_int(largest + up_to_infinity),
                        .most_negative = lb_splat_int(largest + down_to_infinity),
                        .most_integer = lb_splat_int(up_to_infinity ? 65536 : 65504),
                        .least_integer = lb_splat_int(down_to_infinity ? -65536 : -65504),
                        .at_infinity = lb_splat_int(largest + !saturate),
                        .most_float = (vi32)lb_splat(saturate ? 65504 : 65536),
                        .keep_nan = lb_splat_int(saturate ? 0 : -1),
                        .software = lb_splat_int(software ? -1 : 0),
                        .lose_carry = lb_splat_int(software && options.mode == LB_EVEN ? -1 : 0)};
}

/* One loop for each pair and mode, so that nothing is decided per element. */
LB_INLINE void convert_pair(char *dst, const char *src, size_t count, lb_type from, lb_type to,
                            lb_loop_options options) {
    lb_mode mode = rounding_of(options);
    edge_rules rules = rules_of(options, mode);
    if (mode == LB_RINT)
        convert(dst, src, count, from, to, LB_RINT, &rules);
    else if (mode == LB_FLOOR)
        convert(dst, src, count, from, to, LB_FLOOR, &rules);
    else if (mode == LB_CEIL)
        convert(dst, src, count, from, to, LB_CEIL, &rules);
    else if (mode == LB_ROUND)
        convert(dst, src, count, from, to, LB_ROUND, &rules);
    else if (mode == LB_ODD && from == LB_F32 && to == LB_F16)
        convert(dst, src, count, from, to, LB_ODD, &rules);
    else
        convert(dst, src, count, from, to, LB_TRUNC, &rules);
}

#define BOTH_WAYS(X, a, b) X(a, b) X(b, a)
#define PAIRS(X)                                                                                   \
    BOTH_WAYS(X, LB_F16, LB_I32)                                                                   \
    BOTH_WAYS(X, LB_F16, LB_U32)                                                                   \
    BOTH_WAYS(X, LB_BF16, LB_I32)                                                                  \
    BOTH_WAYS(X, LB_BF16, LB_U32)                                                                  \
    BOTH_WAYS(X, LB_F32, LB_I32)                                                                   \
    BOTH_WAYS(X, LB_F32, LB_U32)                                                                   \
    BOTH_WAYS(X, LB_F32, LB_I64)                                                                   \
    BOTH_WAYS(X, LB_F32, LB_U64)                                                                   \
    BOTH_WAYS(X, LB_F16, LB_BF16)                                                                  \
    BOTH_WAYS(X, LB_F16, LB_F32)                                                                   \
    BOTH_WAYS(X, LB_BF16, LB_F32)

#define DEFINE(from, to)                                                                           \
    static void from##_to_##to(char *dst, const char *src, size_t count,                           \
                               lb_loop_options options) {                                          \
        convert_pair(dst, src, count, from, to, options);                                          \
    }
PAIRS(DEFINE)

void LB_FOR_ISA(lb_cast_loop)(char *dst, const char *src, size_t count, lb_loop_options options) {
#define ENTRY(from, to) [from][to] = from##_to_##to,
    static lb_unary_loop *const loops[LB_TYPE_COUNT][LB_TYPE_COUNT] = {PAIRS(ENTRY)};
    loops[options.from][options.to](dst, src, count, options);
}
