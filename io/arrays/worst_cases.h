/* CORE-MATH's lists of hard inputs, the .wc files. A line starts with its values, as C's strtod
 * reads them, and whatever follows is a note. */
#ifndef LB_IO_ARRAYS_WORST_CASES_H
#define LB_IO_ARRAYS_WORST_CASES_H

#include "io/arrays/text_column.h"

/* Writes the bits of one operand to `out`. */
bool lb_worst_cases_convert(const char *path, lb_type type, const lb_column_choice *choice,
                            FILE *out, lb_text_found *found, lb_error *error);

#endif
