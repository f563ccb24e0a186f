/* The tightest terms that a concluded row keeps, from its review. */
#ifndef LB_ENGINE_RESULTS_SUGGESTION_H
#define LB_ENGINE_RESULTS_SUGGESTION_H

#include "engine/results/result.h"

#define LB_NO_TERMS "none"

/* Each may be empty. The last two have "; " between their parts. */
typedef struct {
    /* LB_NO_TERMS, or fields: "contract=flush=both,zero_sign=any max_ulp=1.21". A spec is last. */
    char terms[sizeof(lb_contract_text) + LB_MAX_SPEC + 32];
    char caveats[600];              /* what those hide or leave open, or why there are none */
    char advice[LB_MAX_SPEC + 600]; /* of a row that fails: what would pass, and what it keeps */
} lb_suggestion;

lb_suggestion lb_suggest(const lb_result *result);

#endif
