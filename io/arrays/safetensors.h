/* A .safetensors file: eight bytes of length, a header in JSON, and row-major little-endian
 * arrays. */
#ifndef LB_IO_ARRAYS_SAFETENSORS_H
#define LB_IO_ARRAYS_SAFETENSORS_H

#include "io/arrays/bundle.h"

enum { LB_MAX_SAFETENSORS_HEADER = 1 << 24 };

extern const lb_bundle_kind lb_safetensors;

#endif
