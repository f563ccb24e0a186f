#include "engine/bulk/failing.h"

#include <math.h>

/* What an error must reach to displace the worst, which came earlier. */
static double to_beat(const lb_failure *worst) {
    return worst->error < 0 ? 0 : (double)lb_ulps_ceiling(worst->error);
}

/* What it must reach to have as large a figure as an error of at least `low`. */
static double to_match(double low) {
    lb_ulps figure = lb_ulps_near(low);
    return figure ? (double)lb_ulps_ceiling(figure - 1) : 0;
}

/* Offers a result of the block, which errs by `size` to within `radius`. The judge is asked only if
 * that leaves its figure in doubt, or the caller is not `sure` of the rest of `it`. */
static bool offer(const lb_judge *judge, const lb_block *block, lb_failure it, double size,
                  double radius, bool sure, lb_failure *worst, lb_error *error) {
    lb_finding finding;
    it.error = lb_ulps_near(size - radius);
    if (!sure || it.error != lb_ulps_near(size + radius)) {
        if (!lb_judge_assess(judge, block, it.position - block->position, &finding, error))
            return false;
        it.error = finding.sample.error;
        it.want = finding.sample.want.part[0];
    }
    lb_offer_failure(worst, &it);
    return true;
}

enum { PASSES = UINT8_MAX, UNSORTED = LB_FAR_LAYER };

typedef struct {
    const lb_judge *judge;
    const lb_block *block;
    const lb_errors *errors;
    bool has_errors;
    lb_error *error;
    uint8_t layer[LB_BLOCK];
} sorted;

/* Most failures are mere errors, between finite floats of one sign that are not zero. Any other
 * pair sets the top bit of `odd`. */
LB_VECTORIZED(void, sort_errors, (type, block, fails, steps, layers), const lb_type_info *type,
              const lb_block *block, const uint8_t *restrict fails, const uint8_t *restrict steps,
              uint8_t *restrict layers) {
    const size_t count = block->count;
    LB_BY_WIDTH(type->size, element, {
        const element *restrict got = block->got, *restrict want = (const void *)block->truth->want;
        const element size = type->kind == LB_FLOAT ? (element)~type->sign : 0,
                      largest = (element)type->largest;
        for (size_t i = 0; i < count; i++) {
            element low = got[i] < want[i] ? got[i] : want[i],
                    high = got[i] < want[i] ? want[i] : got[i];
            element odd = (element)((element)((low & size) - 1) |
                                    (element)(largest - (high & size)) | (low ^ high));
            layers[i] = (uint8_t)(odd >> (8 * sizeof odd - 1));
        }
    });
    for (size_t i = 0; i < count; i++) {
        uint8_t layer = lb_near_layer(steps[i]), odd = (uint8_t)-layers[i];
        layer = layer > (odd & UNSORTED) ? layer : odd & UNSORTED;
        layers[i] = layer | (uint8_t) - (fails[i] == 0);
    }
}

/* Whether they are floats of one class and one sign. */
static bool are_alike(lb_type type, const void *array, size_t count) {
    lb_bit_range range = lb_array_range(type, array, count);
    unsigned classes = lb_classes_between(&lb_types[type], range.least, range.most);
    return lb_types[type].kind == LB_FLOAT && !(classes & (classes - 1));
}

LB_VECTORIZED(void, sort_into, (layers, count, layer), uint8_t *layers, size_t count,
              uint8_t layer) {
    for (size_t i = 0; i < count; i++)
        layers[i] = layers[i] == UNSORTED ? layer : layers[i];
}

/* Classes and signs decide a fault, so in a sweep one result often speaks for its block. */
static void sort_rest(sorted *all, const uint8_t *steps, size_t first) {
    const lb_block *block = all->block;
    const lb_type id = all->judge->out_type;
    const lb_type_info *type = &lb_types[id];
    for (size_t i = first, count = block->count; i < count; i++) {
        if (all->layer[i] != UNSORTED)
            continue;
        uint64_t got = lb_load_bits(block->got, type->size, i),
                 want = lb_load_bits(block->truth->want, type->size, i);
        lb_fault fault = lb_fault_of(type, got, want);
        all->layer[i] = lb_layer_of(fault, steps[i], got, want);
        if (i == first && fault != LB_ERROR_FAULT && are_alike(id, block->got, count) &&
            are_alike(id, block->truth->want, count)) {
            sort_into(all->layer, count, all->layer[i]);
            return;
        }
    }
}

/* The least that is not below `least`. */
LB_VECTORIZED(uint8_t, next_layer, (layers, count, least), const uint8_t *layers, size_t count,
              uint8_t least) {
    uint8_t found = PASSES;
    for (size_t i = 0; i < count; i++) {
        uint8_t its = layers[i] | (layers[i] < least ? PASSES : 0);
        found = its < found ? its : found;
    }
    return found;
}

LB_VECTORIZED(size_t, find_ends, (layers, layer, inputs, size, count, ends),
              const uint8_t *restrict layers, uint8_t layer, const void *inputs, size_t size,
              size_t count, lb_bit_range *ends) {
    uint16_t found = 0;
    LB_BY_WIDTH(size, element, {
        const element *restrict in = inputs;
        element least = (element)~0, most = 0;
        for (size_t i = 0; i < count; i++) {
            element mask = layers[i] == layer ? (element)~0 : 0;
            element low = in[i] | (element)~mask, high = in[i] & mask;
            least = low < least ? low : least;
            most = high > most ? high : most;
            found += layers[i] == layer;
        }
        *ends = (lb_bit_range){least, most};
    });
    return found;
}

/* As whole numbers, the bits of doubles that are not negative have the order of their values. */
LB_VECTORIZED(double, largest_of, (layers, layer, errors, first, end),
              const uint8_t *restrict layers, uint8_t layer, const lb_errors *restrict errors,
              size_t first, size_t end) {
    int64_t most = 0;
    for (size_t i = first; i < end; i++) {
        int64_t its = (int64_t)lb_bits_of(fabs(errors->error[i]) + errors->radius[i]) &
                      -(int64_t)(layers[i] == layer);
        most = its > most ? its : most;
    }
    return lb_double_of((uint64_t)most);
}

static uint64_t input_at(const sorted *all, int k, size_t index) {
    return k < all->judge->inputs
               ? lb_load_bits(all->block->in[k], lb_types[all->judge->in_type[k]].size, index)
               : 0;
}

static bool offer_result(const sorted *all, size_t i, lb_failure *worst) {
    const lb_block *block = all->block;
    size_t size = lb_types[all->judge->out_type].size;
    bool special = all->errors->state[i] == LB_SPECIAL;
    lb_failure it = {block->position + i,
                     {input_at(all, 0, i), input_at(all, 1, i)},
                     lb_load_bits(block->got, size, i),
                     lb_load_bits(block->truth->want, size, i),
                     .misrounded = true,
                     .special = special};
    return offer(all->judge, block, it, special ? 0 : fabs(all->errors->error[i]),
                 special ? 0 : all->errors->radius[i], true, worst, all->error);
}

/* Of those from `first`, which is one of the layer's. */
static bool offer_worst(const sorted *all, uint8_t layer, size_t first, size_t end,
                        lb_failure *worst) {
    const lb_errors *errors = all->errors;
    if (worst->error < 0 && !offer_result(all, first, worst))
        return false;
    double bar = to_beat(worst), most;
    if (!all->has_errors || errors->most < bar ||
        (most = largest_of(all->layer, layer, errors, first, end)) < bar)
        return true;
    size_t top = end - 1;
    while (all->layer[top] != layer || fabs(errors->error[top]) + errors->radius[top] < most)
        top--;
    bar = fmax(bar, to_match(fabs(errors->error[top]) - errors->radius[top]));
    for (size_t i = first; i < end; i++) {
        if (all->layer[i] != layer || fabs(errors->error[i]) + errors->radius[i] < bar)
            continue;
        if (!offer_result(all, i, worst))
            return false;
        bar = fmax(bar, to_beat(worst));
    }
    return true;
}

static bool add_singly(const sorted *all, uint8_t layer, size_t first, size_t end) {
    const lb_judge *judge = all->judge;
    for (size_t i = first; i < end; i++) {
        if (all->layer[i] != layer)
            continue;
        uint64_t x = input_at(all, 0, i), y = input_at(all, 1, i);
        lb_failure *worst = lb_ranges_add(
            &judge->tally->ranges,
            &(lb_failures){judge->inputs, judge->in_type, layer, {{x, x}, {y, y}}, 1});
        if (!offer_worst(all, layer, i, i + 1, worst))
            return false;
    }
    return true;
}

/* A layer's failures are added together if they share a span. Else inputs that lie close together,
 * as those of a sweep do, are halved. */
static bool add_layer(const sorted *all, uint8_t layer) {
    const lb_judge *judge = all->judge;
    lb_ranges *ranges = &judge->tally->ranges;
    const size_t count = all->block->count;
    for (size_t first = 0, length = count; first < count;) {
        const uint8_t *next = memchr(all->layer + first, layer, count - first);
        if (!next)
            break;
        first = (size_t)(next - all->layer);
        length = length < count - first ? length : count - first;
        lb_failures some = {judge->inputs, judge->in_type, .layer = layer};
        bool are_close = true;
        for (int k = 0; k < judge->inputs; k++) {
            size_t size = lb_types[judge->in_type[k]].size;
            some.failed = find_ends(next, layer, (const char *)all->block->in[k] + first * size,
                                    size, length, &some.bits[k]);
            are_close &= some.bits[k].most - some.bits[k].least < length;
        }
        bool together = lb_share_a_span(ranges, &some);
        if (!together && are_close && length > 1) {
            length /= 2;
            continue;
        }
        if (!(together
                  ? offer_worst(all, layer, first, first + length, lb_ranges_add(ranges, &some))
                  : add_singly(all, layer, first, first + length)))
            return false;
        first += length;
        length *= 2;
    }
    return true;
}

bool lb_add_block_to_ranges(const lb_judge *judge, const lb_block *block, const lb_errors *errors,
                            bool has_errors, const uint8_t *fails, const uint8_t *steps,
                            lb_error *error) {
    const lb_type_info *type = &lb_types[judge->out_type];
    const size_t count = block->count;
    sorted all;
    all.judge = judge, all.block = block, all.errors = errors;
    all.has_errors = has_errors, all.error = error;
    sort_errors(type, block, fails, steps, all.layer);
    const uint8_t *unsorted = memchr(all.layer, UNSORTED, count);
    if (unsorted)
        sort_rest(&all, steps, (size_t)(unsorted - all.layer));
    for (uint8_t layer = 0; (layer = next_layer(all.layer, count, layer)) != PASSES; layer++)
        if (!add_layer(&all, layer))
            return false;
    return true;
}

/* The errors of a piece that are above `low`, and at most `high`. */
typedef struct {
    const double *error;
    double low, high;
} band;

LB_INLINE bool holds(band it, size_t i) {
    return (fabs(it.error[i]) > it.low) & (fabs(it.error[i]) <= it.high);
}

enum { GRAIN = LB_CUBIC_GRAIN };

LB_INLINE bool holds_any(band it, size_t first) {
    int64_t any = 0;
    for (size_t i = first; i < first + GRAIN; i++)
        any |= -(int64_t)holds(it, i);
    return any;
}

/* `end` if there is none. */
LB_VECTORIZED(size_t, first_in, (it, first, end), band it, size_t first, size_t end) {
    while (first + GRAIN <= end && !holds_any(it, first))
        first += GRAIN;
    while (first < end && !holds(it, first))
        first++;
    return first;
}

/* There must be one. */
LB_VECTORIZED(size_t, last_in, (it, end), band it, size_t end) {
    while (end >= GRAIN && !holds_any(it, end - GRAIN))
        end -= GRAIN;
    while (!holds(it, --end))
        continue;
    return end;
}

LB_VECTORIZED(size_t, count_in, (it, first, end), band it, size_t first, size_t end) {
    size_t found = 0;
    for (size_t i = first; i < end; i++)
        found += holds(it, i);
    return found;
}

typedef struct {
    const lb_judge *judge;
    const lb_piece_results *results;
    const lb_place *place;
    const lb_cubic_errors *found;
    lb_error *error;
} piece;

static bool offer_worst_of_piece(const piece *all, band it, size_t first, size_t end,
                                 lb_failure *worst) {
    const double radius = all->found->radius + 0x1p-40;
    const uint32_t *results = all->results->got;
    it.low = fmax(it.low, to_beat(worst) - radius);
    if (it.low >= fmin(it.high, all->found->most) || (first = first_in(it, first, end)) == end)
        return true;
    double most = 0;
    for (size_t i = first; i < end; i++)
        most = holds(it, i) ? lb_larger(most, fabs(it.error[i])) : most;
    it.low = fmax(it.low, to_match(most - radius) - radius);
    for (size_t i = first; (i = first_in(it, i, end)) < end; i++) {
        uint32_t in = all->results->piece->first + (uint32_t)i;
        uint64_t got = lb_load_bits(results, sizeof *results, i);
        double steps = rint(it.error[i]);
        lb_block alone = {all->results->position + i, 1, {&in}, results + i, .place = all->place};
        lb_failure failure = {
            alone.position, {in}, got, got - (uint64_t)(int64_t)steps, .misrounded = true};
        if (!offer(all->judge, &alone, failure, fabs(it.error[i]), radius,
                   !all->judge->directed && fabs(it.error[i] - steps) + radius < 0.5, worst,
                   all->error))
            return false;
        it.low = fmax(it.low, to_beat(worst) - radius);
    }
    return true;
}

/* Takes its failures from those that are `left`, which they all are if it `is_last`. */
static bool add_layer_of_piece(const piece *all, uint8_t layer, band it, bool is_last,
                               uint64_t *left) {
    const lb_judge *judge = all->judge;
    const size_t count = all->found->count;
    const uint64_t start = all->results->piece->first;
    for (size_t first = 0, end; *left && (first = first_in(it, first, count)) < count;
         first = end) {
        uint64_t reach = lb_ranges_reach(&judge->tally->ranges, &lb_types[judge->in_type[0]], layer,
                                         start + first) -
                         start;
        end = reach < count ? reach + 1 : count;
        size_t last = last_in(it, end);
        lb_failures some = {1,
                            judge->in_type,
                            layer,
                            {{start + first, start + last}},
                            is_last && end == count ? *left : count_in(it, first, last + 1)};
        *left -= some.failed;
        if (!offer_worst_of_piece(all, it, first, last + 1,
                                  lb_ranges_add(&judge->tally->ranges, &some)))
            return false;
    }
    return true;
}

/* The figure of an error is above an edge from half a digit past it. */
static double top_of(int layer) {
    return lb_bin_edges[lb_layer_edges[layer - LB_ERROR_FAULT]] + 5e-7;
}

bool lb_add_cubic_to_ranges(const lb_judge *judge, const lb_piece_results *results,
                            const lb_place *place, lb_cubic_errors *found, double limit,
                            uint64_t failed, lb_error *error) {
    const piece all = {judge, results, place, found, error};
    lb_fill_cubic_errors(&results->piece->cubic, results->got, found);
    double least = lb_larger(limit, lb_larger(found->low, -found->high));
    int lowest = LB_ERROR_FAULT, layer;
    while (top_of(lowest) < least)
        lowest++;
    for (layer = lowest; top_of(layer) < found->most;)
        layer++;
    for (; layer >= lowest; layer--) {
        band it = {found->error, layer > lowest ? top_of(layer - 1) : limit, top_of(layer)};
        if (!add_layer_of_piece(&all, (uint8_t)layer, it, layer == lowest, &failed))
            return false;
    }
    return true;
}
