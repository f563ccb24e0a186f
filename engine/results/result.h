/* What became of each row of a plan: the types that reports are written from. */
#ifndef LB_ENGINE_RESULTS_RESULT_H
#define LB_ENGINE_RESULTS_RESULT_H

#include "engine/plan/chunks.h"
#include "engine/plan/plan.h"
#include "engine/tally/evidence.h"
#include "engine/tally/tally.h"

typedef enum {
    LB_PASS,
    LB_KNOWN,
    LB_SKIP,
    LB_FIXED,
    LB_FAIL,
    LB_TIMEOUT,
    LB_CRASH,
    LB_ERROR,
    LB_VERDICT_COUNT
} lb_verdict; /* from best to worst */

extern const char *const lb_verdict_names[]; /* ends with a null */

typedef struct {
    const lb_case *c; /* as lb_case_for gives it, with the row's name */
    const lb_row *row;
    lb_tally *tally;       /* while the row is open */
    void *packed;          /* the tally while it is closed; null before the row is first opened */
    uint8_t *judged;       /* a bit for each chunk that is in the tally; null if they are few */
    lb_evidence *evidence; /* may be null */
    bool unsaved;          /* it has changed since the last checkpoint */
    bool call_unsaved;     /* and so has the call of its evidence */
    uint8_t few_judged[2]; /* those bits, if they fit here */
    lb_verdict verdict;
    char *note;
} lb_result;

/* One for each row, in the plan's order. */
typedef struct {
    lb_result *item;
    size_t count;
    lb_arena arena;
} lb_results;

/* The caller frees them even on failure. */
bool lb_results_make(lb_results *results, const lb_plan *plan, lb_error *error);
void lb_results_free(lb_results *results);
void lb_result_free(lb_result *result);

/* Starts a row if need be. What follows takes open rows; a closed one takes little memory. */
bool lb_result_open(lb_result *result, lb_error *error);
bool lb_result_close(lb_result *result, lb_error *error);

static inline bool lb_result_started(const lb_result *result) {
    return result->tally || result->packed;
}

static inline size_t lb_judged_bytes(const lb_case *c) {
    return lb_chunk_count(c) / 8 + 1;
}

static inline uint8_t *lb_judged_bits(const lb_result *result) {
    return result->judged ? result->judged : (uint8_t *)result->few_judged;
}

static inline bool lb_result_has(const lb_result *result, uint64_t chunk) {
    return lb_result_started(result) && lb_judged_bits(result)[chunk / 8] >> chunk % 8 & 1;
}

/* A row still needs the chunks before its stop, so that every run finds the earliest stop. */
bool lb_result_needs(const lb_result *result, uint64_t chunk);
void lb_result_add(lb_result *result, uint64_t chunk, const lb_tally *tally);
/* The evidence may be null. */
bool lb_result_add_evidence(lb_result *result, const lb_evidence *evidence, lb_error *error);

/* Counts the inputs around the row's failures. It needs the case's generators, which a merge lacks.
 */
void lb_result_count_ranges(lb_result *result);

/* The first input that reaches max_ulp; where that is 0, the first special, and a signed zero
 * only if there is no other. May be null. */
const lb_sample *lb_result_worst(const lb_result *result);
/* The measured result with the largest error. May be null. */
const lb_sample *lb_result_largest(const lb_result *result);
/* The misfit that fails the row; null if there is none. Where the row's values fail too, or its
 * terms forgive a share, that takes a stark one. */
const lb_misfit *lb_result_misfit(const lb_result *result);
/* The words for the call of a sample that is that misfit; "" for any other. */
static inline const char *lb_call_of(const lb_result *result, const lb_sample *sample) {
    const lb_misfit *misfit = &result->tally->repeats.misfit;
    return sample == &misfit->sample ? misfit->call : "";
}

#endif
