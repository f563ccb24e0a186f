#ifndef __clang__ /* this pass of GCC turns a maximum into a comparison and a blend */
#pragma GCC optimize("no-tree-pre")
#endif

#include "engine/bulk/strip.h"

#include <math.h>

#include "engine/bulk/records.h"

/* Errors are in 2^-31 ULP, and are binned as whole numbers. Up to half a ULP the histogram's edges
 * are the eighths, and an error passes one once its figure does, which is 5e-7 later. */
enum { HALF_ULP = 1 << 30, EIGHTH_BITS = 28, EIGHTHS = 4, PAST_EDGE = 1074 };
#define PER_ULP 0x1p31

enum { SUMS = 4 }; /* whatever the CPU's width, so that every CPU adds in the same order */

typedef uint16_t __attribute__((may_alias, aligned(1))) result;

typedef struct {
    double errors, rels, squares, most, most_abs, most_rel;
    uint32_t bins, below; /* a byte for each eighth counts its errors; those of results below z */
} figures;

LB_INLINE double total(const double *x) {
    return (x[0] + x[2]) + (x[1] + x[3]);
}

LB_INLINE double highest(const double *x) {
    return lb_larger(lb_larger(x[0], x[2]), lb_larger(x[1], x[3]));
}

/* For finite results. A value that is not finite shows in the sums. */
LB_INLINE void measure(lb_grid grid, const result *restrict got, const double *restrict value,
                       const double *restrict rest, double *restrict error, figures *restrict out) {
    const int shift = grid.shift - 29; /* to the places of an f32, as in core/array.c */
    const uint32_t mask = 0x80000000 | ((uint32_t)INT16_MAX << shift);
    const double scale = 0x1p128 * lb_inverse_power(grid.huge);
    const uint64_t per_unit = lb_bits_of(grid.per_binade * PER_ULP) + lb_bits_of(1);
    _Alignas(64) float given[LB_STRIP];
    for (size_t i = 0; i < LB_STRIP; i++) {
        uint32_t bits = (uint32_t)(int16_t)got[i] << shift & mask;
        memcpy(&given[i], &bits, sizeof bits);
    }
    _Alignas(64) double wide[LB_STRIP];
    for (size_t i = 0; i < LB_STRIP; i++)
        wide[i] = given[i];
    double sum[3][SUMS] = {{0}}, most[3][SUMS] = {{0}};
    for (size_t first = 0; first < LB_STRIP; first += SUMS) {
#pragma GCC unroll 1
        for (size_t k = 0; k < SUMS; k++) {
            size_t i = first + k;
            double size = fabs(value[i]), apart = fma(wide[i], scale, -value[i]);
            double binade = lb_binade(lb_larger(size, grid.least_normal));
            apart = rest ? apart - rest[i] : apart;
            error[i] = apart * lb_double_of(per_unit - lb_bits_of(binade));
            double abs = fabs(apart), rel = abs / (size + (double)LB_REL_FLOOR);
            sum[0][k] += fabs(error[i]);
            sum[1][k] += rel;
            sum[2][k] = fma(abs, abs, sum[2][k]);
            most[0][k] = lb_larger(most[0][k], fabs(error[i]));
            most[1][k] = lb_larger(most[1][k], abs);
            most[2][k] = lb_larger(most[2][k], rel);
        }
    }
    *out = (figures){total(sum[0]),    total(sum[1]),    total(sum[2]),
                     highest(most[0]), highest(most[1]), .most_rel = highest(most[2])};
}

/* False if an error is within the margin of an edge, or a tie has an odd result. */
LB_INLINE bool sort(const result *restrict got, const double *restrict error, int32_t margin,
                    figures *restrict out) {
    uint32_t bins = 0, below = 0;
    int32_t clearance = HALF_ULP, most = 0;
    for (size_t i = 0; i < LB_STRIP; i++) {
        int32_t whole = (int32_t)error[i], size = whole < 0 ? -whole : whole;
        int32_t past = size + (margin - PAST_EDGE), since = past & ((1 << EIGHTH_BITS) - 1);
        uint32_t one = ((uint32_t)~past >> 31) << (past >> (EIGHTH_BITS - 3) & 24);
        bins += one;
        below += one & (uint32_t)(whole >> 31);
        clearance = since < clearance ? since : clearance;
    }
    for (size_t i = 0, count = out->most == HALF_ULP ? LB_STRIP : 0; i < count; i++) {
        int32_t whole = (int32_t)error[i], size = (whole < 0 ? -whole : whole) + (got[i] & 1);
        most = size > most ? size : most;
    }
    out->bins = bins;
    out->below = below;
    return clearance >= 2 * margin && most <= HALF_ULP;
}

/* Each error is known within the margin. Whether the results are right, and their bins certain. */
LB_VECTORIZED(bool, are_nearest, (grid, got, strip, margin, out), const lb_grid *grid,
              const result *got, const lb_strip *strip, int32_t margin, figures *out) {
    _Alignas(64) double error[LB_STRIP];
    if (strip->rest)
        measure(*grid, got, strip->value, strip->rest, error, out);
    else
        measure(*grid, got, strip->value, NULL, error, out);
    return out->errors >= 0 && out->most + margin <= HALF_ULP &&
           (out->most + margin < PAST_EDGE - 1 || sort(got, error, margin, out));
}

LB_VECTORIZED(lb_bit_range, magnitudes, (got), const result *got) {
    int16_t least = INT16_MAX, most = 0;
    for (size_t i = 0; i < LB_STRIP; i++) {
        int16_t size = (int16_t)(got[i] & INT16_MAX);
        least = (int16_t)(size < least ? size : least);
        most = (int16_t)(size > most ? size : most);
    }
    return (lb_bit_range){(uint64_t)least, (uint64_t)most};
}

LB_INLINE int32_t high_half(double x) {
    return (int32_t)(lb_bits_of(x) >> 32);
}

/* Counts the values that are not finite. Negative unless every sign is right, and so is each result
 * that is not finite. The high half of a value tells, since a NaN is quiet here. */
LB_VECTORIZED(int32_t, check_ends, (type, got, strip), const lb_type_info *type,
              const result *restrict got, const lb_strip *strip) {
    const lb_grid grid = lb_grid_of(type);
    const int32_t infinity = (int32_t)type->infinity, beyond = high_half(INFINITY),
                  overflow =
                      high_half(grid.huge * (1 - 0.25 / grid.per_binade)) + (strip->doubt != 0);
    const double *restrict value = strip->value;
    int32_t wrong = 0, unmeasured = 0;
    for (size_t i = 0; i < LB_STRIP; i++) {
        int32_t given = (int16_t)got[i], exact = high_half(value[i]);
        int32_t size = given & INT16_MAX, exact_size = exact & INT32_MAX;
        int32_t is_nan = -(size > infinity), is_infinite = -(size == infinity);
        wrong |= (is_nan ^ (beyond - exact_size)) | (~is_nan & (given ^ exact)) |
                 (is_infinite & (exact_size - overflow));
        unmeasured += exact_size >= beyond;
    }
    return wrong < 0 ? -1 : unmeasured;
}

/* Makes 0 of each result that is not finite, and of its value. */
LB_VECTORIZED(void, keep_finite, (infinity, got, value, got_out, value_out), int16_t infinity,
              const result *restrict got, const double *restrict value, uint16_t *restrict got_out,
              double *restrict value_out) {
    for (size_t i = 0; i < LB_STRIP; i++) {
        int64_t keep = (int16_t)(((got[i] & INT16_MAX) - infinity) >> 15);
        got_out[i] = got[i] & (uint16_t)keep;
        value_out[i] = lb_double_of(lb_bits_of(value[i]) & (uint64_t)keep);
    }
}

static bool stays_under(double bound, double *maximum) {
    if (bound > *maximum && lb_may_raise(bound, *maximum))
        return false;
    *maximum = lb_larger(bound, *maximum);
    return true;
}

/* Whether the finite results are right and no records, and their figures are certain. `largest` is
 * the bits of their greatest size. */
static bool weigh(lb_strip_work *work, const result *got, const lb_strip *strip, uint64_t largest,
                  figures *it) {
    const lb_type_info *type = &lb_types[work->judge->out_type];
    const lb_grid grid = work->grid;
    const double least = (double)lb_least_error(LB_F32), per_floor = (double)(1 / LB_REL_FLOOR);
    /* The end of their binades. If that is near the grain, every error is a whole number. */
    double end = grid.least_normal * lb_double_of(((largest >> type->fraction_bits) + 1023) << 52);
    double doubt = strip->rest ? 0 : strip->doubt;
    bool whole = !strip->doubt && end <= PER_ULP * grid.per_binade * strip->grain;
    int32_t margin = whole ? 0 : 3 + (int32_t)(doubt * 2 * grid.per_binade * PER_ULP);
    if (!are_nearest(&work->grid, got, strip, margin, it) ||
        !(it->most + margin < work->record * PER_ULP) || strip->faint > least / 4)
        return false;
    double abs = doubt * lb_smaller(strip->most, end);
    if (it->most_abs + abs < least / 2) {
        it->errors = it->rels = it->squares = 0;
        return true;
    }
    double rel = lb_smaller(doubt, abs * per_floor) + least * per_floor;
    return abs + least <= work->sharp_abs && rel <= work->sharp_rel &&
           stays_under(it->most_abs * (1 + LB_SLACK) + abs + least, &work->max_abs) &&
           stays_under(it->most_rel * (1 + 2 * LB_MOST_DOUBT) + rel, &work->max_rel);
}

static bool weigh_finite(lb_strip_work *work, const result *got, lb_strip strip, figures *it) {
    _Alignas(64) double value[LB_STRIP];
    uint16_t finite[LB_STRIP];
    keep_finite((int16_t)lb_types[work->judge->out_type].infinity, got, strip.value, finite, value);
    strip.value = value;
    return !strip.rest && weigh(work, finite, &strip, magnitudes(finite).most, it);
}

bool lb_take_strip(lb_strip_work *work, size_t first, const lb_strip *strip) {
    const lb_judge *judge = work->judge;
    const lb_type_info *type = &lb_types[judge->out_type];
    const result *got = (const result *)work->block.got + first;
    uint8_t *cell = lb_heat_cell(&judge->tally->heat, work->x, work->y[first / LB_STRIP]);
    lb_bit_range sizes = magnitudes(got);
    bool finite = sizes.most < type->infinity;
    int32_t unmeasured = finite && sizes.least ? 0 : check_ends(type, got, strip);
    if (!cell || unmeasured < 0 || (unmeasured && judge->derived) ||
        (unmeasured < LB_STRIP && work->record < 0))
        return false;
    figures it = {0};
    if (finite ? !weigh(work, got, strip, sizes.most, &it)
               : sizes.least < type->infinity && !weigh_finite(work, got, *strip, &it))
        return false;
    work->taken |= 1U << first / LB_STRIP;
    work->measured += (uint64_t)(LB_STRIP - unmeasured);
    work->errors += it.errors / PER_ULP;
    work->rels += it.rels;
    work->squares += it.squares;
    uint8_t grade = 1;
    for (int k = 0; k < EIGHTHS; k++) {
        work->bins[0][k] += (it.bins - it.below) >> 8 * k & UINT8_MAX;
        work->bins[1][k] += it.below >> 8 * k & UINT8_MAX;
        grade += it.bins >> 8 * k != 0;
    }
    *cell = grade > *cell ? grade : *cell;
    return true;
}

bool lb_start_strips(const lb_judge *judge, const lb_block *block, lb_strip_work *work,
                     lb_error *error) {
    lb_tally *tally = judge->tally;
    lb_place place;
    size_t count = block->count;
    work->judge = NULL;
    if (!judge->shortcuts.for_blocks)
        return true;
    if (!lb_regions_locate(judge->regions, block->in, &count, &place, error))
        return false;
    if (count < block->count || place.any)
        return true;
    *work = (lb_strip_work){judge, *block, place.region, .record = -1,
                            .grid = lb_grid_of(&lb_types[judge->out_type])};
    uint16_t ends[LB_BLOCK / LB_STRIP][2];
    for (size_t k = 0; k < LB_COUNT(ends); k++) {
        ends[k][0] = (uint16_t)(lb_load_bits(block->in[1], 2, 0) + k * LB_STRIP);
        ends[k][1] = (uint16_t)(ends[k][0] + LB_STRIP - 1);
    }
    lb_array_to_doubles(judge->in_type[1], ends, 2 * LB_COUNT(ends), work->y[0]);
    lb_array_to_doubles(judge->in_type[0], block->in[0], 1, &work->x);
    work->stretch = lb_axis_stretch(judge->axis, work->x);
    if (tally->slot[work->stretch]) {
        const lb_stretch *stretch = lb_tally_stretch(tally, work->stretch);
        work->record = lb_least_record(tally, place.region, stretch);
        work->max_abs = fmin((double)tally->region[place.region].max_abs, stretch->review.max_abs);
    }
    work->max_rel = (double)tally->max_vendor_rel;
    double measured = (double)tally->count.measured + 1;
    work->sharp_abs = LB_SHARP * sqrt((double)tally->squares.pending / measured);
    work->sharp_rel = LB_SHARP * (double)tally->rels.pending / measured;
    return true;
}

void lb_end_strips(const lb_strip_work *work) {
    lb_tally *tally = work->judge->tally;
    lb_tally_count(tally, work->region,
                   &(lb_counts){(uint64_t)__builtin_popcount(work->taken) * LB_STRIP,
                                .measured = work->measured});
    if (!work->measured)
        return;
    tally->histogram[LB_ZERO_BIN] += work->measured;
    for (int k = 0; k < EIGHTHS; k++) {
        tally->histogram[LB_ZERO_BIN + 1 + k] += work->bins[0][k];
        tally->histogram[LB_ZERO_BIN - 1 - k] += work->bins[1][k];
        tally->histogram[LB_ZERO_BIN] -= work->bins[0][k] + work->bins[1][k];
    }
    tally->errors.pending += work->errors;
    tally->rels.pending += work->rels;
    tally->squares.pending += work->squares;
    lb_stretch *stretch = lb_tally_stretch(tally, work->stretch);
    stretch->count += work->measured;
    stretch->errors.pending += work->errors;
}
