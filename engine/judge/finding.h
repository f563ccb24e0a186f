/* What the parts of the judge share: a row's terms as they read them, the results that they are
 * given, and what they find of one. */
#ifndef LB_ENGINE_JUDGE_FINDING_H
#define LB_ENGINE_JUDGE_FINDING_H

#include "engine/judge/flushed.h"
#include "engine/judge/regions.h"
#include "engine/judge/shortcuts.h"
#include "engine/plan/case.h"
#include "engine/tally/tally.h"
#include "ref/exact/oracle.h"

typedef struct lb_reviewer lb_reviewer;

typedef struct {
    const lb_budget *budget;
    lb_regions *regions;
    lb_shortcuts shortcuts;
    const lb_params *params;
    lb_oracle *oracle;
    lb_band *band;       /* null unless the op has one */
    lb_flushed *flushed; /* and unless flush=inputs applies to it */
    uint8_t *failing;    /* if set, each failure is marked here, at its position modulo LB_BLOCK */
    lb_reviewer *reviewer; /* null unless it keeps the tally's review */
    const lb_axis *axis;
    lb_tally *tally;
    int inputs;
    lb_type in_type[LB_MAX_INPUTS], out_type; /* as lb_judged_params has them */
    bool rule;                                /* the exact value is `want` */
    bool exact;                               /* measure everything with MPFR */
    bool rough;                               /* figures need no certain digits, as in a search */
    bool directed;                            /* see lb_truth */
    bool excuses_signal; /* a NaN may come of a signalling one, as from pow(1, sNaN) in IEEE 754 */
    bool keeps_ranges, keeps_heat;
    bool goes_by_value; /* a clause may allow a result of any class, for its very value */
    int sliced;         /* how many of the inputs have their slices graded */
    unsigned derived;   /* as the output's rule has it; if not 0, slopes.h applies, */
    lb_gauge *voids;    /* and this is lb_void_derivative */
} lb_judge;

/* Consecutive results. Those that `truth` marks as refused are not the judge's business. */
typedef struct {
    uint64_t position;
    size_t count; /* at most LB_BLOCK */
    const void *in[LB_MAX_INPUTS];
    const void *got;
    const lb_truth *truth; /* may be null, unless the op has a hook for it */
    const uint8_t *raised; /* the flags of each result, if they are judged */
    const lb_place *place; /* of all its inputs; null if it is not known */
    const uint8_t *fates;  /* the lb_fate of each result, if the op has a band */
} lb_block;

/* The same for a piece. */
typedef struct {
    const lb_piece *piece;
    uint64_t position;
    size_t stretch; /* of all its inputs */
    const void *got;
    bool constant;  /* the results are known to be all alike */
    size_t audited; /* the index of a result to be audited, or one past them all */
} lb_piece_results;

typedef struct {
    lb_sample sample;
    bool measured, allowed;
    bool free;              /* it is allowed, as any result would be */
    bool over, missed;      /* it keeps none of its region's bounds; it is outside the tolerance */
    bool wrong_side;        /* of the exact value, in a directed mode */
    lb_contract excused_by; /* those that allow it and go by its value, if nothing else does */
    lb_ulps leans;          /* it is allowed since another result, with this error, keeps a bound */
    lb_fate fate;           /* if the op has a band */
    lb_place place;
    lb_distance distance;
    uint64_t steps;
    bool by_method;
    lb_method_finding method;
} lb_finding;

static inline bool lb_finding_fails(const lb_finding *finding) {
    return !finding->allowed &&
           (finding->over || finding->missed || finding->sample.missing ||
            finding->sample.spurious ||
            (finding->by_method ? finding->method.unmatched || finding->method.outside
                                : finding->sample.special));
}

/* Whether a result is allowed for where it lies, whatever the right one is. */
static inline bool lb_fate_allows(const lb_judge *judge, lb_fate fate) {
    return fate == LB_ALSO_ALLOWED || (fate == LB_IN_WIDE_BAND && judge->budget->by_band);
}

/* The values from which a truth's offsets count. */
static inline const void *lb_nearest_in(const lb_judge *judge, const lb_truth *truth) {
    return judge->directed ? truth->nearest : truth->want;
}

#endif
