/* Every function that a formula can call. Only these definitions may use a name with a leading
 * underscore. */
#ifndef LB_REF_FORMULAS_LIBRARY_H
#define LB_REF_FORMULAS_LIBRARY_H

#include "ref/formulas/program.h"

enum { LB_MOST_CALLABLES = 384 };

extern const lb_callable lb_callables[]; /* ends with a nameless entry */

#endif
