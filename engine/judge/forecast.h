/* How long MPFR will take over a case, from a sample of its inputs. The slow ones may all come late
 * in a sweep, so its pace so far says little. */
#ifndef LB_ENGINE_JUDGE_FORECAST_H
#define LB_ENGINE_JUDGE_FORECAST_H

#include "engine/plan/case.h"

/* Writes why the case is slow and for how long, if each worker has `count` inputs to go and would
 * spend minutes in MPFR. Else it writes nothing. It takes up to about a second. */
void lb_forecast(const lb_case *c, double count, char *text, size_t size);

#endif
