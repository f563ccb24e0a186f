/* What is said of a row that got worse: where, and how to see the gravest change again. */
#ifndef LB_REPORTS_FINDINGS_GRAVEST_H
#define LB_REPORTS_FINDINGS_GRAVEST_H

#include "reports/findings/worsening.h"

/* Each gives text in the arena, "" if the tables do not tell, or null if memory runs out. */

/* "from 3 to 3.5 (at most 0.501211 ULP before, 2.499871 now)", with "; " before each other place.
 */
const char *lb_describe_places(const lb_worsening *it, lb_arena *arena);
const char *lb_gravest_replay(const lb_worsening *it, lb_arena *arena);

#endif
