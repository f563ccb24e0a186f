/* What a case costs its reference. The rest of screened.c is declared in chunk.h. */
#ifndef LB_ENGINE_SCREENED_H
#define LB_ENGINE_SCREENED_H

#include "engine/plan.h"

/* Whether MPFR must be asked about each of a million inputs or more. */
bool lb_case_is_slow(const lb_case *c);

#endif
