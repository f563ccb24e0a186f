/* All that is kept of one kernel's results. Tallies merge exactly, in any order. */
#ifndef LB_ENGINE_TALLY_TALLY_H
#define LB_ENGINE_TALLY_TALLY_H

#include "core/error.h"
#include "core/params.h"
#include "engine/ops/axis.h"
#include "engine/tally/heat.h"
#include "engine/tally/method.h"
#include "engine/tally/ranges.h"
#include "engine/tally/review.h"
#include "engine/tally/sum.h"
#include "engine/tally/timing.h"
#include "ref/tensors/band.h"

typedef struct {
    uint64_t position; /* in generator order; in a tensor, as lb_indices_at takes it */
    lb_value in[LB_MAX_INPUTS], got, want;
    lb_ulps error;
    bool misrounded, special, fails;
    bool zero_sign;            /* it is special, and wrong in nothing but the sign of a zero */
    bool undecided;            /* it is outside its band, and `want` is not known */
    uint8_t missing, spurious; /* exception flags, as engine/kernels/leftovers.h has them */
    unsigned
        repeat; /* the number of the repeat that gave it, or 0. The position is then in that. */
} lb_sample;

enum { LB_LISTED = 10 };

typedef struct {
    size_t count;
    lb_sample item[LB_LISTED];
} lb_sample_list;

/* Covers measured results: those with a finite exact value that are neither special nor allowed. */
typedef struct {
    uint64_t count, misrounded;
    lb_sum errors;
    lb_stretch_review review;
    lb_sample worst;
    bool has_worst;
    uint16_t index; /* on the axis */
    /* Of an op with one or two inputs: by how many bins of the histogram the worst error of each
     * slice is above half an ULP. */
    uint8_t grade[LB_SLICES];
} lb_stretch;

/* All but the last add up. */
typedef struct {
    uint64_t inputs, allowed, misrounded, special, measured;
    uint64_t zero_sign;                      /* of the specials */
    uint64_t free, over, missed, wrong_side; /* as in lb_finding */
    uint64_t failed;                         /* in any way, though a share may forgive them */
    uint64_t max_steps;
} lb_counts;

/* What zeros, or one of the first inputs, would have scored in place of the results. */
enum { LB_ZEROS, LB_STAND_INS = 4 };
typedef struct {
    lb_counts count;
    lb_method_tally method;
} lb_stand_in_tally;

/* Of a region of the budget. */
typedef struct {
    lb_counts count;
    long double max_abs;
    lb_sample worst;
    bool has_worst;
} lb_region_tally;

/* Bin LB_ZERO_BIN is error 0. The kth on either side of it holds sizes above lb_bin_edges[k - 1]
 * and up to lb_bin_edges[k]; the last has no end. */
enum { LB_ZERO_BIN = 25, LB_BINS = 2 * LB_ZERO_BIN + 1 };
extern const double lb_bin_edges[LB_ZERO_BIN];

size_t lb_bin_of(lb_ulps error, bool below);

/* Why a row has no figures. */
typedef enum {
    LB_RUNNING,
    LB_SKIPPED,
    LB_GAVE_UP,
    LB_CRASHED,
    LB_KILLED, /* from outside, by a user or a scheduler */
    LB_TIMED_OUT,
    LB_ERRED
} lb_stop;

/* Something that happened at a position. Of two, the earlier is kept. */
typedef struct {
    uint64_t position;
    char text[720]; /* empty if it has not happened */
} lb_event;

/* A result that fails for the call that it was in. */
typedef struct {
    char call[100]; /* "the last 4 of 12 elements"; empty if there is no such result */
    lb_sample sample;
    bool is_stark;    /* it is far more wrong than any result of a plain call */
    unsigned clarity; /* how well its call shows the fault */
} lb_misfit;

/* All but the first two come from one chunk. */
typedef struct {
    lb_misfit misfit;
    uint64_t cleared; /* failures in the case's own calls that were not those of their values */
    uint64_t others;  /* results with other bits than in a plain call, which pass */
    lb_ulps worst_other;
    char declined[320], reason[120]; /* the kinds of call, and why it declined the first */
} lb_repeat_tally;

/* Of an op that has a band. All but `used` are kept only where the band is the terms. */
typedef struct {
    double used;
    uint64_t wide; /* allowed, since their band says little */
    bool has_failure;
    lb_sample failure; /* the first, with its band and its exact value */
    lb_band_ends ends;
    long double exact;
} lb_band_tally;

/* Of an op that has a referee. */
typedef struct {
    unsigned refuted;  /* as the referee has it */
    lb_sample failure; /* the first, */
    char words[240];   /* and what it comes from; empty if there is none */
} lb_block_tally;

typedef struct {
    lb_counts count;
    uint64_t flagged; /* with a flag missing or spurious */
    long double max_vendor_rel;
    lb_sum errors, rels, squares;
    lb_method_tally method;
    uint64_t histogram[LB_BINS];
    lb_sample_list worst;    /* the largest errors above zero */
    lb_sample_list specials; /* the first ones, but for those in the next list */
    lb_sample_list zeros;    /* the first zeros of the wrong sign */
    lb_sample_list failures; /* the first others that fail */
    lb_sample first_flagged;
    lb_region_tally region[LB_MAX_REGIONS + 1];
    lb_ranges ranges;
    lb_heat heat;
    lb_band_tally band;
    lb_block_tally blocks;
    lb_review_tally review;
    lb_stand_in_tally stand_in[LB_STAND_INS];
    unsigned sharpened; /* in one chunk: the figures of such an op that the oracle has settled */
    uint32_t evidence_bytes; /* in a worker's answer: those that follow the tally */

    lb_repeat_tally repeats;
    lb_event broken, stopped;
    lb_stop stop;
    lb_status refusal; /* that the case's one call had to get, if no `status` said so */
    double seconds;
    lb_timing timing;
    uint64_t mpfr_calls;

    /* Only the stretches in use take space, in the order of their first use. */
    size_t stretch_count;
    uint16_t slot[LB_MAX_STRETCHES]; /* 1 + the place in `stretches`; 0 if unused */
    lb_stretch stretches[];
} lb_tally;

static inline bool lb_has_died(const lb_tally *tally) {
    return tally->stop == LB_CRASHED || tally->stop == LB_KILLED;
}

/* Whether a special like this one would still be listed, if it came now. */
static inline bool lb_lists_special(const lb_tally *tally, bool zero_sign) {
    return (zero_sign ? &tally->zeros : &tally->specials)->count < LB_LISTED;
}

/* With space for every stretch. Null if memory runs out; free() frees it. */
lb_tally *lb_tally_new(void);
void lb_tally_clear(lb_tally *tally);
size_t lb_tally_bytes(size_t stretch_count);

/* A tally is mostly zeros, so one that waits is kept without them. Null if memory runs out. */
void *lb_tally_pack(const lb_tally *tally);
void lb_tally_unpack(const void *packed, lb_tally *tally);

/* The one way to count results, in the row and in their region. An input that must be refused has
 * no result, and so no region. */
enum { LB_NO_REGION = -1 };
void lb_tally_count(lb_tally *tally, int region, const lb_counts *counts);

lb_stretch *lb_tally_stretch(lb_tally *tally, size_t index);
void lb_stretch_merge(lb_stretch *into, const lb_stretch *from);

static inline void lb_raise_max_abs(lb_stretch *stretch, double bound) {
    stretch->review.max_abs = bound > stretch->review.max_abs ? bound : stretch->review.max_abs;
}

/* `type` is that of the first input. */
void lb_tally_merge(lb_tally *into, lb_type type, const lb_tally *from);

/* Adds to the position of each sample. */
void lb_tally_shift(lb_tally *tally, uint64_t by);

/* The results that are right, or measured with an error of at most 1. */
uint64_t lb_count_within_1ulp(const lb_tally *tally);

/* Over all the regions. */
lb_region_tally lb_tally_total(const lb_tally *tally);

/* The orders of lists: by position, and by falling error and then position. */
typedef bool lb_sample_order(const lb_sample *a, const lb_sample *b);
lb_sample_order lb_sample_precedes, lb_sample_outranks;

void lb_list_offer(lb_sample_list *list, lb_sample_order *before, const lb_sample *sample);
/* Keeps the sample if it outranks the one that is there, or there is none. */
void lb_offer_worst(lb_sample *worst, bool *has_worst, const lb_sample *sample);

/* Keeps a stark one, then the clearest, and then the first. */
void lb_offer_misfit(lb_misfit *kept, const lb_misfit *misfit);

/* A call that breaks the rules fails the row, which goes on. A stop ends it. */
LB_PRINTF(3) void lb_tally_break(lb_tally *tally, uint64_t position, const char *format, ...);
void lb_tally_stop(lb_tally *tally, lb_stop stop, uint64_t position, const char *why);

#endif
