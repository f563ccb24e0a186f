/* How long a formula and a name in it may be, in bytes; how deep it may be; and how many names it
 * may have. core/params.h limits its inputs and outputs. */
#ifndef LB_REF_FORMULAS_LIMITS_H
#define LB_REF_FORMULAS_LIMITS_H

enum { LB_MAX_FORMULA = 1000, LB_MAX_WORD = 31, LB_MAX_NESTING = 32 };
enum { LB_MAX_DEFINITIONS = 32, LB_MAX_PARAMETERS = 16 };

#endif
