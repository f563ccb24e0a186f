/* A contract as text, in flags and manifests: "flush=inputs zero_sign=any". */
#ifndef LB_ENGINE_CONTRACT_H
#define LB_ENGINE_CONTRACT_H

#include "engine/plan.h"

typedef struct {
    char text[128];
} lb_contract_text;

lb_contract_text lb_format_contract(const lb_contract *contract);
/* Adds clauses that have commas or spaces between them. */
bool lb_parse_contract(const char *text, lb_contract *contract, lb_error *error);

#endif
