/* An array in a file: raw little-endian, .npy, a column of text, or a member of a bundle. It is
 * read piece by piece, so its size costs no memory. */
#ifndef LB_IO_ARRAYS_ARRAY_FILE_H
#define LB_IO_ARRAYS_ARRAY_FILE_H

#include "io/arrays/format.h"
#include "io/arrays/npy.h"
#include "io/arrays/text_column.h"
#include "io/file.h"

typedef struct {
    const char *path; /* or PATH:KEY */
    lb_type type;
    lb_file_format format;
    bool packed; /* unless it is text, it has two elements in a byte, and perhaps one to spare */
    bool of_results; /* bits that its type lacks are then for the judge to find, and no error */
    const lb_column_choice *column; /* needed only while a text file is opened */

    /* Set by lb_array_open. */
    const char *key; /* within `path`; or null */
    uint64_t count;
    bool has_shape;
    lb_npy layout;
    int converted; /* a nameless file that has its elements, open to the end of the run; or 0 */
    lb_text_found text;
} lb_array_file;

bool lb_array_open(lb_array_file *file, lb_error *error);
/* Of an open file, without its key. */
lb_path lb_array_path(const lb_array_file *file);
/* Row-major and little-endian, however the file has them. */
bool lb_array_read(const lb_array_file *file, uint64_t first, size_t count, void *out,
                   lb_error *error);
/* The CRC-32 of the elements as lb_array_read gives them, but packed if the file is. */
bool lb_array_checksum(const lb_array_file *file, uint32_t *checksum, lb_error *error);
/* The caller checks the file for errors when it closes it. Only the last count may be odd. */
void lb_array_write(FILE *out, lb_type type, bool packed, const void *elements, size_t count);
/* Fails, with both sizes, unless it holds `count` elements; and, if both have one, this shape. */
bool lb_array_expect(const lb_array_file *file, uint64_t count, const lb_shape *shape,
                     lb_error *error);

#endif
