/* Casts to HiFloat8, for both families, on the bits of a bf16 in 16-bit lanes.
 *
 * A binade has one magnitude from 2^-22, two from 2^-15, four from 2^-7 to 2^8, and eight from 2^-3
 * to 2^4. So a size's place among them is a sum of ramps, which any mode rounds as an integer. */
#include "impl/casts/small_floats.h"

enum { STEP = 2 * LB_LANES, PIECE = 4 * LB_LOOP_STEP, PREFETCH_BYTES = 2048, LINE = 64 };

/* These are too many for the registers, and gcc would build literals anew in every pass of a loop.
 */
typedef struct {
    vi16 most_positive, most_negative, most_infinite, infinity, nan;
    vi16 from[4],
        span[2]; /* where binades have 1, 2, 4 and 8 magnitudes, and how far the last two go */
    vi16 before_tie, past_tie, one, extra, sign;
} tapered_rules;

static vi16 power_of_two(int exponent) {
    return lb_splat16((127 + exponent) << 7);
}

__attribute__((noinline)) static tapered_rules tapered_rules_of(lb_loop_options options) {
    lb_small_rules wide = lb_small_rules_of(&lb_types[options.to], options);
    return (tapered_rules){
        .most_positive = lb_splat16(wide.most_positive[0] >> 16),
        .most_negative = lb_splat16(wide.most_negative[0] >> 16),
        .most_infinite = lb_splat16(wide.most_infinite[0] >> 16),
        .infinity = lb_splat16(LB_BF16_INFINITY),
        .nan = lb_splat16(wide.nan[0]),
        .from = {power_of_two(-23), power_of_two(-15), power_of_two(-7), power_of_two(-3)},
        .span = {power_of_two(8) - power_of_two(-7), power_of_two(4) - power_of_two(-3)},
        .before_tie = power_of_two(-23) - 0x40,
        .past_tie = lb_splat16(0x41),
        .one = lb_splat16(1),
        .extra = lb_splat16(0x7f),
        .sign = lb_splat16(0x80)};
}

/* A size's place among the 128 magnitudes, with 7 extra bits. */
LB_INLINE vi16 tapered_place(vi16 size, lb_mode mode, const tapered_rules *r) {
    vi16 two = lb_excess16(size, r->from[1]);
    vi16 four = lb_min16(lb_excess16(size, r->from[2]), r->span[0]);
    vi16 eight = lb_min16(lb_excess16(size, r->from[3]), r->span[1]);
    vi16 place = lb_excess16(size, r->from[0]) + two + 2 * (four + 2 * eight);
    if (mode == LB_RINT) /* between two powers of two, the larger is the even one */
        place |= lb_excess16(r->one, two);
    /* Under the least magnitude, all that counts is which side of 0, or of the tie, a size is on.
     */
    return lb_max16(place, lb_is_directed(mode)
                               ? lb_min16(size, r->one)
                               : lb_min16(lb_excess16(size, r->before_tie), r->past_tie));
}

LB_INLINE vi16 select16(vi16 mask, vi16 yes, vi16 no) {
    return (mask & yes) | (~mask & no);
}

/* The codes of each eight magnitudes differ from them in the same bits. */
LB_INLINE void narrow_to_tapered(char *dst, const char *src, size_t count, lb_mode mode,
                                 tapered_rules r) {
    static const uint8_t flipped[] = {0x00, 0x76, 0x66, 0x44, 0x74, 0x10, 0x00, 0x20,
                                      0x48, 0x58, 0x70, 0x70, 0x20, 0x20, 0x10, 0x10};
#pragma GCC unroll 1
    for (size_t i = 0; i < count; i += STEP) {
        vi16 x = lb_load_short(src + i * sizeof(int16_t), LB_BF16);
        vi16 size = x & (r.infinity | r.extra), negative = x >> 15, most = r.most_infinite;
        if (lb_is_directed(mode))
            most = lb_max16(most & (size == r.infinity),
                            select16(negative, r.most_negative, r.most_positive));
        vi16 place = tapered_place(lb_min16(size, most), mode, &r);
        vi16 magnitude =
            (place + LB_ROUNDING_INCREMENT(mode, r.extra, place >> 7 & r.one, negative)) >> 7;
        vi16 code = (magnitude ^ lb_look_up(flipped, magnitude >> 3)) |
                    (negative & (magnitude > 0) & r.sign);
        lb_store_bytes(dst + i, select16(size > r.infinity, r.nan, code));
    }
}

LB_INLINE const char *shorten(vi16 *to, const char *src, size_t count, lb_type from) {
    for (size_t i = 0; i < count / STEP; i++)
        to[i] = lb_load_short(src + i * STEP * lb_float_size(from), from);
    return (const char *)to;
}

void LB_FOR_ISA(lb_hifloat8_loop)(char *dst, const char *src, size_t count,
                                  lb_loop_options options) {
    tapered_rules rules = tapered_rules_of(options);
    size_t size = lb_float_size(options.from);
    for (size_t done = 0; done < count; done += PIECE) {
        vi16 shortened[PIECE / STEP];
        size_t now = count - done < PIECE ? count - done : PIECE;
        const char *x = src + done * size;
        for (size_t at = 0; at < PIECE * size; at += LINE)
            __builtin_prefetch(x + PREFETCH_BYTES + at);
        x = options.from == LB_F32   ? shorten(shortened, x, now, LB_F32)
            : options.from == LB_F16 ? shorten(shortened, x, now, LB_F16)
                                     : x;
        if (options.mode == LB_RINT)
            narrow_to_tapered(dst + done, x, now, LB_RINT, rules);
        else if (options.mode == LB_ROUND)
            narrow_to_tapered(dst + done, x, now, LB_ROUND, rules);
        else if (options.mode == LB_FLOOR)
            narrow_to_tapered(dst + done, x, now, LB_FLOOR, rules);
        else if (options.mode == LB_CEIL)
            narrow_to_tapered(dst + done, x, now, LB_CEIL, rules);
        else
            narrow_to_tapered(dst + done, x, now, LB_TRUNC, rules);
    }
}
