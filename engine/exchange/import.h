/* Reads an export back. The goldens are for the device's owner: verdicts come from the reference.
 */
#ifndef LB_ENGINE_EXCHANGE_IMPORT_H
#define LB_ENGINE_EXCHANGE_IMPORT_H

#include "engine/plan/plan.h"

/* Adds one case for each call, with the device's results as its kernel. */
bool lb_import(lb_plan *plan, const char *folder, lb_error *error);

#endif
