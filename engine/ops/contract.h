/* What a case allows beside the right result. As text it is "flush=inputs zero_sign=any". */
#ifndef LB_ENGINE_OPS_CONTRACT_H
#define LB_ENGINE_OPS_CONTRACT_H

#include "engine/ops/ops.h"
#include "ref/ops/choices.h"

/* A set of clauses. Each of these has an entry in contract.c, in this order. */
typedef uint64_t lb_contract;

enum {
    LB_FLUSH_INPUTS = 1 << 0,
    LB_FLUSH_OUTPUTS = 1 << 1,
    LB_ANY_ZERO_SIGN = 1 << 2,
    LB_OVERFLOW_INF = 1 << 3,
    LB_ANY_INVALID_INT = 1 << 4,
    LB_ANY_PADDING = 1 << 5,
    LB_ANY_POSITION = 1 << 6,
    LB_LIMIT_NAN = 1 << 7,
    LB_ANY_NONFINITE = 1 << 8,
    LB_ANY_OVERFLOW = 1 << 9,
    LB_SPURIOUS_UNDERFLOW = 1 << 10,
    LB_ANY_INPUT_ZERO_SIGN = 1 << 11,
    LB_ANY_FLUSHED_SIGN = 1 << 12,
    LB_NEAR_SUBNORMAL = 1 << 13,
    LB_NEAR_LARGEST = 1 << 14,
    LB_PAST_LARGEST = 1 << 15,
    LB_EITHER_HALF = 1 << 16,
    LB_EITHER_SUBNORMAL = 1 << 17,

    /* Each covers the results that the reference marks LB_OUT_OF_RANGE, where it applies. */
    LB_RANGE_CLAUSES = LB_OVERFLOW_INF | LB_ANY_INVALID_INT | LB_ANY_PADDING
};

/* The higher bits are those of ref/ops/choices.h, of which one serves every float. */
enum { LB_FIRST_CHOICE = 32 };
#define LB_OVERFLOW_LARGEST ((lb_contract)1 << (LB_FIRST_CHOICE + LB_LARGEST_CHOICE))

typedef struct {
    char text[768];
} lb_contract_text;

/* The first halves of the clauses, each once, ending with a null. */
const char *const *lb_clause_keys(void);

lb_contract_text lb_format_contract(lb_contract contract);
/* Adds clauses that have commas or spaces between them. */
bool lb_parse_contract(const char *text, lb_contract *contract, lb_error *error);

/* Those of its clauses that can excuse anything in such a case. `flags`: they are judged. */
lb_contract lb_clauses_that_apply(lb_contract contract, const lb_op *op, const lb_params *params,
                                  bool flags);

/* The clauses that a report may propose beside these, one in each element. Returns their number. */
int lb_offer_clauses(lb_contract contract, const lb_op *op, const lb_params *params, bool flags,
                     lb_contract *offers, int most);

/* Whether a suite can give them all, with one word for each key. */
bool lb_clauses_agree(lb_contract contract);

#endif
