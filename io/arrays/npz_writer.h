/* Writes a .npz, as numpy.savez does. */
#ifndef LB_IO_ARRAYS_NPZ_WRITER_H
#define LB_IO_ARRAYS_NPZ_WRITER_H

#include "io/arrays/npy.h"

typedef struct {
    const char *name;
    lb_type type;
    const lb_shape *shape;
    const void *data;
} lb_named_array;

/* Returns the file's bytes, which depend on nothing but the arrays, for the caller to free. Null on
 * an error. */
char *lb_make_npz(const lb_named_array *arrays, size_t count, size_t *bytes, lb_error *error);

#endif
