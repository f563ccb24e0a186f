/* Where an op with two inputs got worse, from its heat map and its slices. */
#ifndef LB_REPORTS_FINDINGS_LOCATE_PAIRS_H
#define LB_REPORTS_FINDINGS_LOCATE_PAIRS_H

#include "reports/findings/worsening.h"

/* Replaces the places, which have only an x so far, by some that have a y too. */
void lb_locate_pairs(lb_worsening *it);

#endif
