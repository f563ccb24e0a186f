/* A program as a kernel: the inputs go into files, it runs without a shell, and its output files
 * are read back. Its `words` run in the folder `path`, and its `variant` is the files' format. */
#ifndef LB_ENGINE_KERNELS_COMMAND_H
#define LB_ENGINE_KERNELS_COMMAND_H

#include "engine/kernels/kernel.h"

/* The format is LB_RAW or LB_NPY. It has no label yet. */
bool lb_command_kernel(const char *const *words, const char *folder, lb_file_format format,
                       lb_kernel *kernel, lb_error *error);

/* A status file that is not there means LB_OK. */
bool lb_read_status(const char *path, lb_status *status, lb_error *error);

#endif
