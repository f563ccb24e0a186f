#include "engine/tally/ranges.h"

#include <stdlib.h>

#include "core/array.h"
#include "core/random.h"

const char *const lb_fault_names[] = {"nan",  "number", "inf",  "finite", "zero",
                                      "sign", "error",  "flag", NULL};

lb_fault lb_fault_of(const lb_type_info *type, uint64_t got, uint64_t want) {
    if (lb_is_nan(type, got) != lb_is_nan(type, want))
        return lb_is_nan(type, got) ? LB_NAN_FAULT : LB_NUMBER_FAULT;
    if (lb_is_infinite(type, got) != lb_is_infinite(type, want))
        return lb_is_infinite(type, got) ? LB_INF_FAULT : LB_FINITE_FAULT;
    if (lb_is_zero(type, got) != lb_is_zero(type, want))
        return lb_is_zero(type, got) ? LB_ZERO_FAULT : LB_ERROR_FAULT;
    return lb_same_sign(type, got, want) ? LB_ERROR_FAULT : LB_SIGN_FAULT;
}

enum { SMALL_NANS = 256 }; /* above every rank of a small float */

/* A rank, but that the negative NaNs follow the positive ones. */
static uint64_t order_of(const lb_type_info *type, uint64_t bits) {
    if (type->kind != LB_FLOAT || lb_is_small(type))
        return lb_is_nan(type, bits) ? SMALL_NANS + bits : lb_rank(type, bits);
    return (lb_rank(type, bits) - lb_rank(type, type->infinity | type->sign)) & type->all_ones;
}

static uint64_t bits_at(const lb_type_info *type, uint64_t order) {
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
static uint64_t span_end(const lb_ranges *ranges, const lb_type_info *type, uint64_t order) {
    uint64_t end = order | lb_low_bits(ranges->shift);
    return order <= last_number(type) && end > last_number(type) ? last_number(type) : end;
}

static void absorb(lb_span *span, const lb_span *other) {
    span->failed += other->failed;
    if (other->low < span->low) {
        span->low = other->low;
        span->below = other->below;
    }
    if (other->high > span->high) {
        span->high = other->high;
        span->through = other->through;
    }
}

static void coarsen(lb_ranges *ranges, const lb_type_info *type) {
    lb_span *last = ranges->span;
    ranges->shift++;
    for (const lb_span *it = last + 1; it < ranges->span + ranges->count; it++)
        if (it->fault == last->fault && it->low <= span_end(ranges, type, last->low))
            absorb(last, it);
        else
            *++last = *it;
    ranges->count = ranges->count ? (int)(last - ranges->span) + 1 : 0;
}

static void insert(lb_ranges *ranges, const lb_type_info *type, const lb_span *span) {
    for (;; coarsen(ranges, type)) {
        uint64_t end = span_end(ranges, type, span->low);
        int place = 0; /* of the first that lies beyond it */
        for (int past = ranges->count; place < past;) {
            const lb_span *middle = &ranges->span[(place + past) / 2];
            if (middle->fault != span->fault ? middle->fault < span->fault : middle->low <= end)
                place = (int)(middle - ranges->span) + 1;
            else
                past = (int)(middle - ranges->span);
        }
        lb_span *at = &ranges->span[place];
        if (place && at[-1].fault == span->fault && span_end(ranges, type, at[-1].low) == end) {
            absorb(at - 1, span);
            return;
        }
        if (ranges->count < LB_MAX_SPANS) {
            memmove(at + 1, at, (size_t)(ranges->count++ - place) * sizeof *at);
            *at = *span;
            return;
        }
    }
}

static lb_span span_of(const lb_type_info *type, lb_fault fault, uint64_t first, uint64_t last) {
    uint64_t a = order_of(type, first), b = order_of(type, last);
    return (lb_span){a < b ? a : b, a < b ? b : a, .fault = fault};
}

void lb_ranges_add(lb_ranges *ranges, const lb_type_info *type, lb_fault fault, uint64_t first,
                   uint64_t count) {
    for (uint64_t now; count; first += now, count -= now) {
        /* -infinity and the NaNs after it lie at opposite ends. */
        now = lb_is_nan(type, first + count - 1) && !lb_is_nan(type, first) ? 1 : count;
        lb_span rest = span_of(type, fault, first, first + now - 1);
        for (bool done = false; !done;) {
            lb_span part = rest;
            uint64_t end = span_end(ranges, type, rest.low);
            done = rest.high <= end;
            part.high = done ? rest.high : end;
            part.failed = part.high - part.low + 1;
            insert(ranges, type, &part);
            rest.low = end + 1;
        }
    }
}

uint64_t lb_ranges_reach(const lb_ranges *ranges, const lb_type_info *type, uint64_t first) {
    if (lb_is_small(type))
        return first;
    uint64_t order = order_of(type, first), of_its_sign = (first | type->all_ones >> 1) - first;
    uint64_t steps = type->kind == LB_FLOAT && first & type->sign
                         ? order & lb_low_bits(ranges->shift)
                         : span_end(ranges, type, order) - order;
    return first + (steps < of_its_sign ? steps : of_its_sign);
}

void lb_ranges_add_some(lb_ranges *ranges, const lb_type_info *type, lb_fault fault, uint64_t first,
                        uint64_t last, uint64_t failed) {
    lb_span span = span_of(type, fault, first, last);
    span.failed = failed;
    if (failed)
        insert(ranges, type, &span);
}

void lb_ranges_merge(lb_ranges *into, const lb_type_info *type, const lb_ranges *from) {
    while (into->shift < from->shift)
        coarsen(into, type);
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
        it.mark[it.count++] = ranges->span[i].low;
        it.mark[it.count++] = ranges->span[i].high;
    }
    qsort(it.mark, it.count, sizeof *it.mark, by_size);
    for (uint64_t first = 0; first < count && it.count; first += LB_BLOCK)
        count_inputs(&it, gen, first, count - first < LB_BLOCK ? count - first : LB_BLOCK);
    for (size_t slot = 1; slot <= 2 * it.count; slot++)
        it.inputs[slot] += it.inputs[slot - 1];
    for (lb_span *span = ranges->span; span < ranges->span + ranges->count; span++) {
        span->below = it.inputs[slot_of(&it, span->low) - 1];
        span->through = it.inputs[slot_of(&it, span->high)];
    }
}

/* The inputs that pass between two neighbours, for each that passes between failures inside them.
 */
static double gap_between(const lb_span *a, const lb_span *b, const lb_type_info *type) {
    if (a->fault != b->fault || (a->high <= last_number(type)) != (b->low <= last_number(type)))
        return __builtin_inf();
    if (!a->through) /* a search tries few inputs, so its gaps count in binades */
        return (double)((b->low - a->high) >> type->fraction_bits);
    double failed = (double)(a->failed + b->failed),
           inputs = (double)(a->through - a->below + b->through - b->below);
    return (double)(b->below - a->through) / ((inputs - failed) / failed + 0x1p-40);
}

static int by_low_end(const void *a, const void *b) {
    const lb_span *x = a, *y = b;
    return x->low != y->low ? by_size(&x->low, &y->low) : (int)x->fault - (int)y->fault;
}

/* Scattered failures make one range, unless a gap among them is too long for chance. */
size_t lb_ranges_list(const lb_ranges *ranges, const lb_type_info *type,
                      lb_range out[LB_MAX_RANGES]) {
    enum { BY_CHANCE = 16 };
    lb_span span[LB_MAX_SPANS];
    size_t count = (size_t)ranges->count;
    memcpy(span, ranges->span, sizeof span);
    while (count > 1) {
        lb_span *closest = span;
        for (lb_span *it = span + 1; it + 1 < span + count; it++)
            closest = gap_between(it, it + 1, type) < gap_between(closest, closest + 1, type)
                          ? it
                          : closest;
        if (count <= LB_MAX_RANGES && gap_between(closest, closest + 1, type) > BY_CHANCE)
            break;
        absorb(closest, closest + 1);
        memmove(closest + 1, closest + 2, (size_t)(span + --count - (closest + 1)) * sizeof *span);
    }
    qsort(span, count, sizeof *span, by_low_end);
    for (size_t i = 0; i < count; i++)
        out[i] = (lb_range){span[i].fault, bits_at(type, span[i].low), bits_at(type, span[i].high),
                            span[i].failed, span[i].through - span[i].below};
    return count;
}
