/* The definition of error, as docs/reports.md states it. Each figure is computed from both ends of
 * z's enclosure with outward rounding, and the precision rises until the two agree. */
#ifndef LB_REF_EXACT_MEASURE_H
#define LB_REF_EXACT_MEASURE_H

#include "ref/exact/oracle.h"

/* Against the z that the oracle was last asked about. `got` has no NaN, and equals `want` in each
 * part that is beyond the range. */
bool lb_oracle_measure(lb_oracle *oracle, lb_value got, const lb_tolerance *tolerance,
                       lb_distance *distance, lb_error *error);

#endif
