/* The oracle's answer in the form that a screen gives it: `want`, and z's offset from there. */
#ifndef LB_REF_EXACT_RECORD_H
#define LB_REF_EXACT_RECORD_H

#include "ref/exact/oracle.h"

/* As in lb_truth. `flat`: z is finite, and a right result has error 0. */
typedef struct {
    double offset, radius;
    bool flat;
} lb_location;

/* Where the z that the oracle was last asked about lies beside `want`. Not for rules. */
bool lb_oracle_locate(lb_oracle *oracle, lb_location *place, lb_error *error);

/* Writes the oracle's answer to one input into a block. It fails only if that is undecided. */
bool lb_oracle_record(lb_oracle *oracle, const lb_value *in, lb_truth *truth, size_t index,
                      lb_error *error);

/* The same into a block's first place, for inputs that come again and again, as flushed ones do. */
bool lb_oracle_recall(lb_oracle *oracle, const lb_value *in, lb_truth *truth, lb_error *error);

/* Fails as an audit does at this input. */
bool lb_audit_fails(const lb_oracle *oracle, const lb_value *in, lb_error *error);

/* Fails if the oracle decides one input of a block, and the screen's answer disagrees. */
bool lb_oracle_audit(lb_oracle *oracle, const lb_value *in, const lb_truth *screen, size_t index,
                     lb_error *error);

/* The same for the screen of complex results. */
bool lb_oracle_audit_complex(lb_oracle *oracle, const lb_value *in, lb_error *error);

#endif
