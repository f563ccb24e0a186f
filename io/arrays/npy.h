/* The header of NumPy's .npy format, versions 1 to 3. */
#ifndef LB_IO_ARRAYS_NPY_H
#define LB_IO_ARRAYS_NPY_H

#include <inttypes.h>
#include <stdio.h>

#include "core/error.h"
#include "core/tensor.h"

#define LB_NPY_MAGIC "\x93NUMPY"
#define LB_BROKEN_PROMISE "its header promises %" PRIu64 " byte%s of data, but it has %" PRIu64

enum { LB_MAX_NPY_HEADER = 1 << 16 };

typedef struct {
    lb_shape shape;
    bool big_endian, fortran;
    uint64_t data_start;
} lb_npy;

static inline bool lb_numpy_has(const lb_type_info *type) {
    return type->kind == LB_INTEGER || *type->npy != 'u';
}

/* Whether an array with NumPy's code, such as "f4", may hold `type`. A type that NumPy lacks may be
 * an integer or a void type of its size. A last axis of complex parts is taken off the shape. */
bool lb_npy_holds(const char *code, lb_type type, lb_npy *npy);

/* Reads from where the file stands, and counts `data_start` from there. Fails unless the elements
 * may be of `type`. */
bool lb_npy_read_header(FILE *file, lb_type type, lb_npy *npy, lb_error *error);
void lb_npy_write_header(FILE *file, lb_type type, const lb_shape *shape);

#endif
