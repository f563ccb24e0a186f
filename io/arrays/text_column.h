/* One column of a text file, as bits. docs/devices.md gives the rules. */
#ifndef LB_IO_ARRAYS_TEXT_COLUMN_H
#define LB_IO_ARRAYS_TEXT_COLUMN_H

#include <stdio.h>

#include "core/error.h"
#include "core/type.h"

enum { LB_MAX_TEXT_VALUE = 4096 };

typedef bool lb_value_parser(const lb_type_info *type, const char *text, uint64_t *bits,
                             lb_error *error);

/* Where a text file has its values. */
typedef struct {
    const char *const *names;  /* that the column may have, ending with a null */
    const char *const *others; /* the names of other operands; null if the column must be named */
    size_t place, inputs; /* without a header, the op's inputs come first, and then its result */
    lb_value_parser *parse;
    /* A column "dtype" picks the lines of one type: the first that has any, of these two and the
     * column's own. */
    lb_type first_input, result;
} lb_column_choice;

typedef struct {
    uint64_t count;
    size_t column;
    /* If the column was taken by its place among several: how many, and their first line. The
     * caller must see to it that the others are read too. */
    size_t unnamed_columns, unnamed_line;
} lb_text_found;

#define LB_NO_COLUMN                                                                               \
    "the header has no column \"%s\". Without one, each row is one value with a decimal point, "   \
    "or one file holds the inputs and then the result. Save a matrix as .npy"

/* Writes the column's bits to `out`. */
bool lb_text_convert(const char *path, lb_type type, const lb_column_choice *choice, FILE *out,
                     lb_text_found *found, lb_error *error);

#endif
