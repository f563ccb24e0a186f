/* An array in a file: raw little-endian, .npy, or a column of text. It is read piece by piece, so
 * its size costs no memory. */
#ifndef LB_IO_ARRAY_FILE_H
#define LB_IO_ARRAY_FILE_H

#include "io/format.h"
#include "io/npy.h"

typedef bool lb_value_parser(const lb_type_info *type, const char *text, uint64_t *bits,
                             lb_error *error);

/* Where a text file has its values. */
typedef struct {
    const char *const *names;  /* that the column may have, ending with a null */
    const char *const *others; /* the names of other operands; null if the column must be named */
    size_t place, inputs; /* without a header, the op's inputs come first, and then its result */
    lb_value_parser *parse;
} lb_column_choice;

typedef struct {
    const char *path;
    lb_type type;
    lb_file_format format;
    const lb_column_choice *column; /* needed only while a text file is opened */

    /* Set by lb_array_open. */
    uint64_t count;
    bool has_shape;
    lb_npy layout;
    int converted; /* a nameless file with a text column's bits, open to the end of the run; or 0 */
    /* If the column was taken by its place among several: how many, and their first line. The
     * caller must see to it that the others are read too. */
    size_t unnamed_columns, unnamed_line;
} lb_array_file;

#define LB_NO_COLUMN                                                                               \
    "the header has no column \"%s\". Without one, each row is one value with a decimal point, "   \
    "or "                                                                                          \
    "one file holds the inputs and then the result"

bool lb_array_open(lb_array_file *file, lb_error *error);
/* Row-major and little-endian, however the file has them. */
bool lb_array_read(const lb_array_file *file, uint64_t first, size_t count, void *out,
                   lb_error *error);
/* The CRC-32 of the elements as lb_array_read gives them. */
bool lb_array_checksum(const lb_array_file *file, uint32_t *checksum, lb_error *error);
/* Fails, with both sizes, unless it holds `count` elements; and, if both have one, this shape. */
bool lb_array_expect(const lb_array_file *file, uint64_t count, const lb_shape *shape,
                     lb_error *error);

#endif
