/* What a command is made of: its words, and the files that they name. */
#ifndef LB_ENGINE_KERNELS_COMMAND_ID_H
#define LB_ENGINE_KERNELS_COMMAND_ID_H

#include "engine/kernels/kernel.h"

bool lb_describe_command(const lb_kernel *kernel, lb_fingerprints *known, uint64_t *id,
                         lb_error *error);

#endif
