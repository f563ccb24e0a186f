/* The right results of a formula where a derivative in it differs from one side to the other. */
#ifndef LB_REF_EXACT_KINKS_H
#define LB_REF_EXACT_KINKS_H

#include "ref/exact/oracle.h"

typedef struct {
    bool has_nan;      /* on some side */
    uint64_t want[2];  /* otherwise the least and the greatest, */
    unsigned lefts[2]; /* and the sides that give them */
} lb_kink;

/* Later questions take derivatives from the left by the inputs that have a bit in `lefts`. */
void lb_oracle_lean(lb_oracle *oracle, unsigned lefts);

/* Tries both sides of each input in `derived`. It leaves z unset, and no input from the left. */
bool lb_oracle_find_kink(lb_oracle *oracle, const lb_value *in, unsigned derived, lb_kink *kink,
                         lb_error *error);

#endif
