/* Where the results of an op with one or two inputs fail, in what way, and how badly.
 *
 * A failure lies in a layer: that of its fault, or for a mere error that of its size. The failing
 * inputs of a layer that agree but for their last `shift` bits make up a span. The shift is the
 * least at which the layer fits into its equal share of the spans, so it does not depend on the
 * order in which failures come. With two inputs, a layer has one span for each pair of sides. */
#ifndef LB_ENGINE_TALLY_RANGES_H
#define LB_ENGINE_TALLY_RANGES_H

#include "core/array.h"
#include "engine/inputs/gen.h"
#include "ref/exact/figures.h"

typedef enum {
    LB_NAN_FAULT,
    LB_NUMBER_FAULT,
    LB_INF_FAULT,
    LB_FINITE_FAULT,
    LB_ZERO_FAULT,
    LB_SIGN_FAULT,
    LB_ZERO_SIGN_FAULT,
    LB_FLAG_FAULT,
    LB_ERROR_FAULT
} lb_fault;

extern const char *const lb_fault_names[]; /* ends with a null */

/* Of a real result that is wrong. */
lb_fault lb_fault_of(const lb_type_info *type, uint64_t got, uint64_t want);

/* The layers of errors part at these edges of the histogram, which every path has proved. Past its
 * last edge they part at these powers of two, of the distance between the bits of `got` and `want`.
 */
static const uint8_t lb_layer_edges[] = {9, 11, 13, 15, 17, 20, 24},
                     lb_layer_powers[] = {17, 20, 23, 32, 42};
enum {
    LB_FAR_LAYER = LB_ERROR_FAULT + sizeof lb_layer_edges,
    LB_LAYERS = LB_FAR_LAYER + sizeof lb_layer_powers + 1
};

/* Of an error whose bin is `step` from that of 0. It is at most LB_FAR_LAYER. */
LB_INLINE uint8_t lb_near_layer(uint8_t step) {
    uint8_t layer = LB_ERROR_FAULT;
#pragma GCC unroll 8
    for (size_t k = 0; k < sizeof lb_layer_edges; k++)
        layer += step > lb_layer_edges[k];
    return layer;
}

/* Of any fault. A special has step 0. */
uint8_t lb_layer_of(lb_fault fault, uint8_t step, uint64_t got, uint64_t want);

enum { LB_SIDES = 3 }; /* positive, negative and NaN */
enum { LB_MAX_SPANS = 192, LB_MAX_RANGES = 32 };
_Static_assert(LB_LAYERS *LB_SIDES *LB_SIDES <= LB_MAX_SPANS, "two inputs need no shift");

/* A failure, in less space than a sample takes. Of two, the one with the larger error is the worse,
 * and then the earlier. */
typedef struct {
    uint64_t position, in[2], got, want;
    lb_ulps error; /* 0 for a special; -1 if there is no failure yet */
    bool misrounded, special;
} lb_failure;

void lb_offer_failure(lb_failure *worst, const lb_failure *failure);

/* Its ends are in the order of values, in which NaNs come last. */
typedef struct {
    uint64_t low[2], high[2], failed;
    uint64_t below, through; /* the case's inputs that are less than `low`; at most `high` */
    lb_failure worst;
    uint8_t layer, sides; /* the second is 0 for one input */
} lb_span;

typedef struct {
    uint8_t of[LB_LAYERS];
} lb_shifts;

/* A zeroed one is empty. It may start from the shifts of one that it will be merged into. */
typedef struct {
    lb_shifts shift;
    uint8_t held[LB_LAYERS];
    int count;
    lb_span span[LB_MAX_SPANS + 1]; /* by their layers, their sides and their ends */
} lb_ranges;

/* Failures of one layer, with the least and the greatest bits of each input among them. */
typedef struct {
    int inputs;
    const lb_type *type;
    uint8_t layer;
    lb_bit_range bits[2];
    uint64_t failed;
} lb_failures;

/* The last of the bits from `first` up that are sure to share its span. */
uint64_t lb_ranges_reach(const lb_ranges *ranges, const lb_type_info *type, uint8_t layer,
                         uint64_t first);
bool lb_share_a_span(const lb_ranges *ranges, const lb_failures *failures);
/* They must share a span. Returns its worst, to which the caller offers theirs at once. */
lb_failure *lb_ranges_add(lb_ranges *ranges, const lb_failures *failures);
/* `type` is that of the first input. */
void lb_ranges_merge(lb_ranges *into, const lb_type_info *type, const lb_ranges *from);

/* Sets each span's `below` and `through`, from the first `count` inputs of a generator. */
void lb_ranges_count(lb_ranges *ranges, const lb_gen *gen, uint64_t count);

/* The span takes the lesser of the two layers. */
void lb_span_absorb(lb_span *span, const lb_span *other);
uint64_t lb_bits_at(const lb_type_info *type, uint64_t order);

#endif
