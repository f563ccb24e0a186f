/* NumPy's .npz: a zip archive of .npy files, stored or deflated. */
#ifndef LB_IO_ARRAYS_NPZ_H
#define LB_IO_ARRAYS_NPZ_H

#include "io/arrays/bundle.h"

extern const lb_bundle_kind lb_npz;

#endif
