/* Errors are taken a layer at a time, from the largest down. A flaw takes in the smaller errors on
 * its slopes, but neither the noise that it stands out from, nor another flaw. */
#include "engine/tally/grouping.h"

#include <math.h>
#include <stdlib.h>

#include "engine/tally/tally.h"

enum {
    BY_CHANCE = 16, /* a gap among scattered failures may be so many times the usual one */
    MANY = 16,      /* fewer failures have no shape */
    WIDER = 16      /* noise covers so many times the inputs of a flaw, or more */
};

/* A group is a span that has absorbed others. */
typedef struct {
    const lb_type_info *type[2];
    lb_span group[LB_MAX_SPANS];
    size_t count;
    uint64_t errors; /* the failures that are mere errors */
    double level;    /* the top of the layer in hand */
} grouping;

static lb_fault fault_of(const lb_span *it) {
    return it->layer < LB_ERROR_FAULT ? (lb_fault)it->layer : LB_ERROR_FAULT;
}

static double bottom_of(int layer) {
    return layer <= LB_ERROR_FAULT ? 0
           : layer <= LB_FAR_LAYER ? lb_bin_edges[lb_layer_edges[layer - LB_ERROR_FAULT - 1]]
           : layer < LB_LAYERS     ? ldexp(1, lb_layer_powers[layer - LB_FAR_LAYER - 1])
                                   : INFINITY;
}

static long double size_of(const lb_span *it) {
    return lb_ulps_ceiling(it->worst.error);
}

static double extent(const lb_span *it, int k) {
    return (double)(it->high[k] - it->low[k]) + 1;
}

static double inputs_of(const lb_span *it) {
    return it->through ? (double)(it->through - it->below) : extent(it, 0) * extent(it, 1);
}

static bool overlap(const lb_span *a, const lb_span *b) {
    return a->low[0] <= b->high[0] && b->low[0] <= a->high[0] && a->low[1] <= b->high[1] &&
           b->low[1] <= a->high[1];
}

static bool is_nan(const grouping *all, const lb_span *it, int k) {
    return (it->sides || !k) && lb_is_nan(all->type[k], lb_bits_at(all->type[k], it->low[k]));
}

/* Along one input, as a multiple of the usual gap. That is the number of inputs that pass between
 * failures inside the two. Where inputs are not counted, widths must do. A search tries few, so its
 * gaps count in binades, unless they part two crowds of errors. */
static double gap_along(const grouping *all, const lb_span *a, const lb_span *b, int k) {
    if (b->low[k] <= a->high[k])
        return 0;
    uint64_t apart = b->low[k] - a->high[k];
    double failed = (double)(a->failed + b->failed),
           in_widths = (double)apart / (extent(a, k) + extent(b, k));
    bool are_crowds = fault_of(a) == LB_ERROR_FAULT && a->failed >= MANY && b->failed >= MANY;
    if (a->sides)
        return BY_CHANCE * in_widths;
    if (!a->through)
        return fmax((double)(apart >> all->type[0]->fraction_bits), are_crowds ? in_widths : 0);
    return (double)(b->below - a->through) /
           (fmax(inputs_of(a) + inputs_of(b) - failed, 0) / failed + 0x1p-40);
}

static double gap_between(const grouping *all, const lb_span *a, const lb_span *b) {
    double widest = fault_of(a) == fault_of(b) ? 0 : INFINITY;
    for (int k = 0; k < (a->sides ? 2 : 1); k++)
        widest = is_nan(all, a, k) != is_nan(all, b, k)
                     ? INFINITY
                     : lb_larger(widest, a->low[k] < b->low[k] ? gap_along(all, a, b, k)
                                                               : gap_along(all, b, a, k));
    return widest;
}

static bool are_near(const grouping *all, const lb_span *a, const lb_span *b) {
    return gap_between(all, a, b) <= BY_CHANCE;
}

static double density_of(const lb_span *it) {
    return (double)it->failed / inputs_of(it);
}

/* By a step in size, as a narrow peak, or as a dense patch among sparse failures. */
static bool stands_out(const grouping *all, const lb_span *flaw, const lb_span *other) {
    if (fault_of(other) != LB_ERROR_FAULT || flaw->layer <= other->layer ||
        flaw->worst.error <= other->worst.error)
        return false;
    long double step = bottom_of(flaw->layer) / size_of(other);
    double width = inputs_of(other) / inputs_of(flaw);
    return step > (all->errors >= MANY * MANY || flaw->failed >= MANY ? 1.9 : 3.9) ||
           (flaw->failed >= MANY &&
            ((width > WIDER && size_of(flaw) >= 2 * size_of(other)) ||
             (width > 1 && density_of(flaw) > fmax(0.25, 4 * density_of(other)))));
}

/* Over the layer in hand. Noise that swells and ebbs is neither so high nor so solid. */
static bool is_peak(const grouping *all, const lb_span *it) {
    return fault_of(it) == LB_ERROR_FAULT && it->failed >= MANY &&
           size_of(it) > (density_of(it) > 0.9 ? 2 : 8) * all->level;
}

/* Whether the valley between two peaks would join them. */
static bool bridges(const grouping *all, const lb_span *peak, const lb_span *valley) {
    for (const lb_span *it = all->group; it < all->group + all->count; it++)
        if (it != valley && are_near(all, valley, it) && !are_near(all, peak, it) &&
            is_peak(all, it) && !stands_out(all, it, peak))
            return true;
    return false;
}

/* A few pairs, such as the NaNs at infinities, that would blur the box of many of their kind. */
static bool strays_from(const lb_span *few, const lb_span *many) {
    bool blurs = false;
    for (int k = 0; k < 2 && few->sides; k++)
        blurs |= fmax((double)few->high[k] - (double)many->high[k],
                      (double)many->low[k] - (double)few->low[k]) > extent(many, k) / 2;
    return blurs && fault_of(few) != LB_ERROR_FAULT && few->failed < many->failed / MANY;
}

static bool belong_together(const grouping *all, const lb_span *a, const lb_span *b) {
    const lb_span *larger = a->worst.error > b->worst.error ? a : b, *lesser = larger == a ? b : a;
    return are_near(all, a, b) && !stands_out(all, larger, lesser) && !strays_from(a, b) &&
           !strays_from(b, a) && !(is_peak(all, larger) && bridges(all, larger, lesser));
}

static void drop(lb_span *it, const lb_span *first, size_t *count) {
    memmove(it, it + 1, (size_t)(first + --*count - it) * sizeof *it);
}

/* Joins the closest neighbours, while chance would explain their gap or there are too many. To make
 * room, errors of very different sizes are joined last. */
static void join_neighbours(const grouping *all, lb_span *span, size_t *count, double by_chance) {
    while (*count > 1) {
        lb_span *closest = span;
        double least = INFINITY;
        for (lb_span *it = span; it + 1 < span + *count; it++) {
            double gap = gap_between(all, it, it + 1);
            if (stands_out(all, it, it + 1) || stands_out(all, it + 1, it))
                gap += 0x1p200;
            closest = gap < least ? it : closest;
            least = fmin(least, gap);
        }
        if (least == INFINITY || (*count <= LB_MAX_RANGES && least > by_chance))
            break;
        lb_span_absorb(closest, closest + 1);
        drop(closest + 1, span, count);
    }
}

static bool is_parted(const grouping *all, const lb_span *a, const lb_span *b) {
    for (const lb_span *it = all->group; it < all->group + all->count; it++)
        if (fault_of(it) == fault_of(a) && it->low[0] > a->high[0] && it->high[0] < b->low[0] &&
            is_peak(all, it))
            return true;
    return a->sides;
}

static void join_groups(grouping *all) {
    for (size_t before = 0; before != all->count;) {
        before = all->count;
        for (lb_span *a = all->group; a < all->group + all->count; a++)
            for (lb_span *b = all->group + all->count - 1; b > a; b--)
                if (belong_together(all, a, b)) {
                    lb_span_absorb(a, b);
                    drop(b, all->group, &all->count);
                }
    }
}

static void add_layer(grouping *all, const lb_ranges *ranges, int layer) {
    lb_span rest[LB_MAX_SPANS];
    size_t count = 0;
    all->level = bottom_of(layer + 1);
    for (const lb_span *span = ranges->span; span < ranges->span + ranges->count; span++) {
        if (span->layer != layer)
            continue;
        lb_span *it = all->group, *end = it + all->count;
        while (it < end && !(overlap(it, span) && belong_together(all, it, span)))
            it++;
        if (it < end)
            lb_span_absorb(it, span);
        else
            rest[count++] = *span;
    }
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && !is_parted(all, &rest[end - 1], &rest[end]);)
            end++;
        size_t left = end - first;
        join_neighbours(all, rest + first, &left, BY_CHANCE);
        memcpy(all->group + all->count, rest + first, left * sizeof *rest);
        all->count += left;
    }
    if (layer >= LB_ERROR_FAULT || (count && rest->sides))
        join_groups(all);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_place(const void *a, const void *b) {
    const lb_span *x = a, *y = b;
    return x->low[0] != y->low[0]   ? COMPARE(x->low[0], y->low[0])
           : x->low[1] != y->low[1] ? COMPARE(x->low[1], y->low[1])
                                    : COMPARE(x->worst.position, y->worst.position);
}

/* Those that may be joined become neighbours. */
static int by_fault(const void *a, const void *b, void *all) {
    int keys[2];
    for (int i = 0; i < 2; i++) {
        const lb_span *it = i ? b : a;
        keys[i] = (int)fault_of(it) * 4 + is_nan(all, it, 0) * 2 + is_nan(all, it, 1);
    }
    return keys[0] != keys[1] ? keys[0] - keys[1] : by_place(a, b);
}

static int gravity(const lb_range *it) {
    return it->fault == LB_ZERO_SIGN_FAULT ? 0
           : it->fault == LB_FLAG_FAULT    ? 1
                                           : 2 + it->worst.special;
}

static bool is_graver(const lb_range *a, const lb_range *b) {
    return gravity(a) != gravity(b)           ? gravity(a) > gravity(b)
           : a->worst.error != b->worst.error ? a->worst.error > b->worst.error
           : a->failed != b->failed           ? a->failed > b->failed
                                              : a < b;
}

/* The gravest of each kind, then the second of each, and so on. Signed zeros come last. */
static void rank(lb_range *range, size_t count) {
    size_t round[LB_MAX_RANGES] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < count; k++)
            round[i] += range[k].fault == range[i].fault ? is_graver(&range[k], &range[i])
                                                         : range[i].fault == LB_ZERO_SIGN_FAULT;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < count; k++)
            range[i].rank +=
                round[k] != round[i] ? round[k] < round[i] : is_graver(&range[k], &range[i]);
}

size_t lb_ranges_list(const lb_ranges *ranges, const lb_type *types, lb_range out[LB_MAX_RANGES]) {
    grouping all;
    all.count = all.errors = 0;
    for (int i = 0; i < ranges->count; i++)
        all.errors += fault_of(&ranges->span[i]) == LB_ERROR_FAULT ? ranges->span[i].failed : 0;
    for (int k = 0; k < 2; k++)
        all.type[k] = &lb_types[types[ranges->span->sides ? k : 0]];
    for (int layer = LB_LAYERS - 1; layer >= 0; layer--)
        add_layer(&all, ranges, layer);
    qsort_r(all.group, all.count, sizeof *all.group, by_fault, &all);
    join_neighbours(&all, all.group, &all.count, -1);
    qsort(all.group, all.count, sizeof *all.group, by_place);
    size_t count = all.count < LB_MAX_RANGES ? all.count : LB_MAX_RANGES;
    for (size_t i = 0; i < count; i++) {
        const lb_span *it = &all.group[i];
        out[i] = (lb_range){fault_of(it), .failed = it->failed, it->through - it->below, it->worst};
        for (int k = 0; k < (it->sides ? 2 : 1); k++) {
            out[i].low[k] = lb_bits_at(all.type[k], it->low[k]);
            out[i].high[k] = lb_bits_at(all.type[k], it->high[k]);
        }
        for (const lb_span *other = all.group; other < all.group + count; other++)
            out[i].has_worse |= fault_of(other) == fault_of(it) && overlap(it, other) &&
                                other->worst.error > it->worst.error;
    }
    rank(out, count);
    return count;
}
