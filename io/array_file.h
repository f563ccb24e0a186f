/* An array in a file: raw little-endian, .npy, or a CSV column. It is read piece by piece, so its
 * size costs no memory. */
#ifndef LB_IO_ARRAY_FILE_H
#define LB_IO_ARRAY_FILE_H

#include "io/npy.h"

typedef bool lb_value_parser(const lb_type_info *type, const char *text, uint64_t *bits,
                             lb_error *error);

typedef struct {
    const char *path;
    lb_type type;
    /* For CSV: the names that the column may have, ending with a null, and how to read a cell. */
    const char *const *columns;
    const char *const
        *other_columns; /* names that it may not have; null if it must have one above */
    lb_value_parser *parse;

    /* Set by lb_array_open. */
    uint64_t count;
    bool has_shape;
    lb_npy layout;
    int converted; /* a nameless file with a CSV column's bits, open to the end of the run; or 0 */
} lb_array_file;

bool lb_array_open(lb_array_file *file, lb_error *error);
/* Row-major and little-endian, however the file has them. */
bool lb_array_read(const lb_array_file *file, uint64_t first, size_t count, void *out,
                   lb_error *error);
/* The CRC-32 of the elements as lb_array_read gives them. */
bool lb_array_checksum(const lb_array_file *file, uint32_t *checksum, lb_error *error);
/* Fails, with both sizes, unless it holds `count` elements; and, if both have one, this shape. */
bool lb_array_expect(const lb_array_file *file, uint64_t count, const lb_shape *shape,
                     lb_error *error);

/* In csv_column.c: writes the column's bits to `out`, and counts them. */
bool lb_csv_convert(lb_array_file *file, FILE *out, lb_error *error);

#endif
