/* Results that lie in a file. Its `path`, `name` and `variant` are the file, its column and its
 * format. If the device refused the call, that status is `recorded`, and there is no `file`. If it
 * is `optional`, a missing or faulty file makes its row an error, and the run goes on.
 * Its `words`, if it has any, list a file for each output, of which each row takes its own.
 * Its `parts`, if it has any, are a dump for each of a case's many calls. */
#ifndef LB_ENGINE_KERNELS_DUMP_H
#define LB_ENGINE_KERNELS_DUMP_H

#include "engine/kernels/kernel.h"

lb_kernel lb_dump_kernel(lb_file_choice file);

#endif
