/* One column of a text file, as bits. docs/devices.md gives the rules. */
#ifndef LB_IO_TEXT_COLUMN_H
#define LB_IO_TEXT_COLUMN_H

#include "io/array_file.h"

/* Writes the column's bits to `out`, and counts them. */
bool lb_text_convert(lb_array_file *file, FILE *out, lb_error *error);

#endif
