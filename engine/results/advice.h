/* What a concluded row's review says in words: the clauses that would excuse its failures, and
 * whether a kernel that does no work would have passed. */
#ifndef LB_ENGINE_RESULTS_ADVICE_H
#define LB_ENGINE_RESULTS_ADVICE_H

#include "engine/results/diagnosis.h"
#include "engine/results/words.h"

/* The clauses by which a row's lb_excuses are numbered. */
typedef struct {
    int count;
    lb_contract clause[LB_MOST_OFFERS];
} lb_offers;

lb_offers lb_offers_for(const lb_result *result, const lb_budget *budget);

/* Whether each of the row's failures and specials is in its review. */
bool lb_is_reviewed(const lb_tally *tally);
/* `chosen` has a bit for each of some offers. */
bool lb_is_excused(const lb_excusable *kind, uint32_t chosen);
lb_contract lb_clauses_among(const lb_offers *offers, uint32_t chosen);
/* With `gap` between them, and with flush=both for the two that it stands for. */
lb_contract_text lb_list_clauses(lb_contract contract, const char *gap);

/* "flush=outputs would excuse 9 of 12 failures, and leave 1.200000 ULP". Empty unless the row
 * fails, and one or two clauses would excuse most of its failures, or its gravest. */
lb_clause lb_describe_excuses(const lb_result *result);

/* "input zeros": what would have passed too. An op of several inputs has their names. */
lb_phrase lb_list_stand_ins(const lb_result *result);
/* "a weak case: returning the input, or zeros, would pass too", from that list. */
lb_phrase lb_describe_weakness(const char *stand_ins);

/* As a bound or a condition has it. */
lb_value_text lb_input_name(const lb_case *c, int input);

#endif
