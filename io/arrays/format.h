/* What kind of file an array is in, when the user has not said. */
#ifndef LB_IO_ARRAYS_FORMAT_H
#define LB_IO_ARRAYS_FORMAT_H

#include <stdio.h>

#include "core/error.h"

/* LB_RAW_OR_NPY is for files whose names lastbit chose, and that a kernel wrote. */
typedef enum {
    LB_BY_NAME,
    LB_RAW,
    LB_TEXT,
    LB_NPY,
    LB_RAW_OR_NPY,
    LB_NPZ,
    LB_SAFETENSORS,
    LB_WORST_CASES
} lb_file_format;

extern const char *const lb_format_names[]; /* those that users give: from LB_RAW, to a null */

/* Makes the format one that a file can have. It fails rather than take for raw elements a file
 * that looks like anything else. The file is left at its start. */
bool lb_settle_format(const char *path, FILE *file, lb_file_format *format, lb_error *error);

/* Fails with the line of Python that saves its tensors as safetensors. */
bool lb_refuse_pytorch(const char *path, lb_error *error);

#endif
