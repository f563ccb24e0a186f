#include "engine/tally/ranges.h"

#include <stdlib.h>

#include "core/random.h"

const char *const lb_fault_names[] = {"nan",  "number",    "inf",  "finite", "zero",
                                      "sign", "zero_sign", "flag", "error",  NULL};

lb_fault lb_fault_of(const lb_type_info *type, uint64_t got, uint64_t want) {
    if (lb_is_nan(type, got) != lb_is_nan(type, want))
        return lb_is_nan(type, got) ? LB_NAN_FAULT : LB_NUMBER_FAULT;
    if (lb_is_infinite(type, got) != lb_is_infinite(type, want))
        return lb_is_infinite(type, got) ? LB_INF_FAULT : LB_FINITE_FAULT;
    if (lb_is_zero(type, got) != lb_is_zero(type, want))
        return lb_is_zero(type, got) ? LB_ZERO_FAULT : LB_ERROR_FAULT;
    return lb_same_sign(type, got, want) ? LB_ERROR_FAULT
           : lb_is_zero(type, got)       ? LB_ZERO_SIGN_FAULT
                                         : LB_SIGN_FAULT;
}

uint8_t lb_layer_of(lb_fault fault, uint8_t step, uint64_t got, uint64_t want) {
    uint8_t layer = fault == LB_ERROR_FAULT ? lb_near_layer(step) : (uint8_t)fault;
    uint64_t apart = got > want ? got - want : want - got;
    while (layer >= LB_FAR_LAYER && layer + 1 < LB_LAYERS &&
           apart >> lb_layer_powers[layer - LB_FAR_LAYER])
        layer++;
    return layer;
}

void lb_offer_failure(lb_failure *worst, const lb_failure *failure) {
    if (failure->error != worst->error ? failure->error > worst->error
                                       : failure->position < worst->position)
        *worst = *failure;
}

enum { SMALL_NANS = 256 }; /* above every rank of a small float */

/* A rank, but that the negative NaNs follow the positive ones. */
static uint64_t order_of(const lb_type_info *type, uint64_t bits) {
    if (type->kind != LB_FLOAT || lb_is_small(type))
        return lb_is_nan(type, bits) ? SMALL_NANS + bits : lb_rank(type, bits);
    return (lb_rank(type, bits) - lb_rank(type, type->infinity | type->sign)) & type->all_ones;
}

uint64_t lb_bits_at(const lb_type_info *type, uint64_t order) {
    if (type->kind != LB_FLOAT || lb_is_small(type))
        return lb_is_small(type) && order >= SMALL_NANS ? order - SMALL_NANS
                                                        : lb_unrank(type, order);
    return lb_unrank(type, (order + lb_rank(type, type->infinity | type->sign)) & type->all_ones);
}

static uint64_t last_number(const lb_type_info *type) {
    return type->kind != LB_FLOAT ? UINT64_MAX
           : lb_is_small(type)    ? SMALL_NANS - 1
                                  : order_of(type, type->infinity);
}

/* The last input that would share a span with this one. NaNs never share with numbers. */
static uint64_t span_end(int shift, const lb_type_info *type, uint64_t order) {
    uint64_t end = order | lb_low_bits(shift);
    return order <= last_number(type) && end > last_number(type) ? last_number(type) : end;
}

void lb_span_absorb(lb_span *span, const lb_span *other) {
    span->failed += other->failed;
    span->below = other->low[0] < span->low[0] ? other->below : span->below;
    span->through = other->high[0] > span->high[0] ? other->through : span->through;
    for (int k = 0; k < 2; k++) {
        span->low[k] = other->low[k] < span->low[k] ? other->low[k] : span->low[k];
        span->high[k] = other->high[k] > span->high[k] ? other->high[k] : span->high[k];
    }
    span->layer = other->layer < span->layer ? other->layer : span->layer;
    lb_offer_failure(&span->worst, &other->worst);
}

static void coarsen(lb_ranges *ranges, const lb_type_info *type, int layer) {
    lb_span *last = ranges->span, *end = last + ranges->count;
    int shift = ++ranges->shift.of[layer];
    if (!ranges->held[layer])
        return;
    for (const lb_span *it = last + 1; it < end; it++)
        if (it->layer == layer && last->layer == layer &&
            it->low[0] <= span_end(shift, type, last->low[0]))
            lb_span_absorb(last, it);
        else if (++last != it)
            *last = *it;
    size_t freed = (size_t)(end - ++last);
    memset(last, 0, freed * sizeof *last); /* zeros take no space in a packed tally */
    ranges->count -= (int)freed;
    ranges->held[layer] -= (uint8_t)freed;
}

static void fit(lb_ranges *ranges, const lb_type_info *type) {
    int layers = 0;
    for (int layer = 0; layer < LB_LAYERS; layer++)
        layers += ranges->held[layer] > 0;
    for (int layer = 0; layer < LB_LAYERS; layer++)
        while (ranges->held[layer] * layers > LB_MAX_SPANS)
            coarsen(ranges, type, layer);
}

static int key_of(const lb_span *span) {
    return span->layer << 8 | span->sides;
}

/* The one that `span` belongs in, if it is `found`; else the first that lies beyond it. */
static lb_span *find(lb_ranges *ranges, const lb_type_info *type, const lb_span *span,
                     bool *found) {
    int shift = ranges->shift.of[span->layer], key = key_of(span), place = 0;
    uint64_t end = span->sides ? UINT64_MAX : span_end(shift, type, span->low[0]);
    for (int past = ranges->count; place < past;) {
        const lb_span *middle = &ranges->span[(place + past) / 2];
        if (key_of(middle) != key ? key_of(middle) < key : middle->low[0] <= end)
            place = (place + past) / 2 + 1;
        else
            past = (place + past) / 2;
    }
    lb_span *at = &ranges->span[place];
    *found = place && key_of(at - 1) == key &&
             (span->sides || span_end(shift, type, at[-1].low[0]) == end);
    return at - *found;
}

static lb_span *insert(lb_ranges *ranges, const lb_type_info *type, const lb_span *span) {
    bool found;
    lb_span *at = find(ranges, type, span, &found);
    if (found) {
        lb_span_absorb(at, span);
        return at;
    }
    memmove(at + 1, at, (size_t)(ranges->span + ranges->count++ - at) * sizeof *at);
    *at = *span;
    if (span->sides)
        return at;
    ranges->held[span->layer]++;
    fit(ranges, type);
    return find(ranges, type, span, &found);
}

uint64_t lb_ranges_reach(const lb_ranges *ranges, const lb_type_info *type, uint8_t layer,
                         uint64_t first) {
    if (lb_is_small(type))
        return first;
    int shift = ranges->shift.of[layer];
    uint64_t order = order_of(type, first), of_its_sign = (first | type->all_ones >> 1) - first;
    uint64_t steps = type->kind == LB_FLOAT && first & type->sign
                         ? order & lb_low_bits(shift)
                         : span_end(shift, type, order) - order;
    return first + (steps < of_its_sign ? steps : of_its_sign);
}

static int side_of(const lb_type_info *type, uint64_t bits) {
    return lb_is_nan(type, bits) ? 2 : lb_is_negative(type, bits);
}

bool lb_share_a_span(const lb_ranges *ranges, const lb_failures *failures) {
    for (int k = 0; k < failures->inputs; k++) {
        const lb_type_info *type = &lb_types[failures->type[k]];
        lb_bit_range bits = failures->bits[k];
        if (bits.least != bits.most &&
            (failures->inputs == 1
                 ? bits.most > lb_ranges_reach(ranges, type, failures->layer, bits.least)
                 : lb_is_small(type) || !lb_same_sign(type, bits.least, bits.most) ||
                       side_of(type, bits.least) != side_of(type, bits.most)))
            return false;
    }
    return true;
}

lb_failure *lb_ranges_add(lb_ranges *ranges, const lb_failures *failures) {
    lb_span span = {.failed = failures->failed, .worst.error = -1, .layer = failures->layer};
    int sides = 0;
    for (int k = 0; k < failures->inputs; k++) {
        const lb_type_info *type = &lb_types[failures->type[k]];
        lb_bit_range bits = failures->bits[k];
        uint64_t a = order_of(type, bits.least),
                 b = bits.most == bits.least ? a : order_of(type, bits.most);
        span.low[k] = a < b ? a : b;
        span.high[k] = a < b ? b : a;
        sides = sides * LB_SIDES + side_of(type, bits.least);
    }
    span.sides = (uint8_t)(failures->inputs == 1 ? 0 : 1 + sides);
    return &insert(ranges, &lb_types[failures->type[0]], &span)->worst;
}

void lb_ranges_merge(lb_ranges *into, const lb_type_info *type, const lb_ranges *from) {
    for (int layer = 0; layer < LB_LAYERS; layer++)
        while (into->shift.of[layer] < from->shift.of[layer])
            coarsen(into, type, layer);
    for (int i = 0; i < from->count; i++)
        insert(into, type, &from->span[i]);
}

/* Each end of a span is a mark. The inputs fall into the gaps before the marks, and onto them. */
typedef struct {
    uint64_t mark[2 * LB_MAX_SPANS], inputs[4 * LB_MAX_SPANS + 1];
    size_t count;
} census;

static int by_size(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static size_t slot_of(const census *it, uint64_t order) {
    size_t place = 0;
    for (size_t past = it->count; place < past;)
        if (it->mark[(place + past) / 2] < order)
            place = (place + past) / 2 + 1;
        else
            past = (place + past) / 2;
    return 2 * place + (place < it->count && it->mark[place] == order);
}

static void count_inputs(census *it, const lb_gen *gen, uint64_t first, size_t count) {
    const lb_type_info *type = &lb_types[gen->type];
    uint64_t inputs[LB_BLOCK];
    lb_bit_range range;
    bool counts_up = lb_gen_counts_up(gen, first, count, &range.least);
    range.most = range.least + count - 1;
    if (!counts_up) {
        lb_gen_fill(gen, first, count, inputs);
        range = lb_array_range(gen->type, inputs, count);
    }
    size_t slot = slot_of(it, order_of(type, range.least));
    if (!lb_is_small(type) && lb_same_sign(type, range.least, range.most) &&
        lb_is_nan(type, range.least) == lb_is_nan(type, range.most) &&
        slot == slot_of(it, order_of(type, range.most))) {
        it->inputs[slot] += count;
        return;
    }
    for (size_t i = 0; i < count; i++)
        it->inputs[slot_of(it, order_of(type, counts_up ? range.least + i
                                                        : lb_load_bits(inputs, type->size, i)))]++;
}

void lb_ranges_count(lb_ranges *ranges, const lb_gen *gen, uint64_t count) {
    census it = {.count = 0};
    for (int i = 0; i < ranges->count; i++) {
        it.mark[it.count++] = ranges->span[i].low[0];
        it.mark[it.count++] = ranges->span[i].high[0];
    }
    qsort(it.mark, it.count, sizeof *it.mark, by_size);
    for (uint64_t first = 0; first < count && it.count; first += LB_BLOCK)
        count_inputs(&it, gen, first, count - first < LB_BLOCK ? count - first : LB_BLOCK);
    for (size_t slot = 1; slot <= 2 * it.count; slot++)
        it.inputs[slot] += it.inputs[slot - 1];
    for (lb_span *span = ranges->span; span < ranges->span + ranges->count; span++) {
        span->below = it.inputs[slot_of(&it, span->low[0]) - 1];
        span->through = it.inputs[slot_of(&it, span->high[0])];
    }
}
