/* A hash of what an outside kernel is made of, wherever its files lie. */
#ifndef LB_ENGINE_KERNEL_ID_H
#define LB_ENGINE_KERNEL_ID_H

#include "engine/kernel.h"

/* Remembers the hashes of files, since many rows share one. */
typedef struct {
    double timeout; /* seconds in which a library must load */
    void *tree;
} lb_kernel_ids;

/* A command counts with the files that its words name; a library or a program, with the libraries
 * that it links and lastbit does not. What cannot be read is left out, and shows when the kernel is
 * called. */
bool lb_kernel_id(lb_kernel_ids *known, const lb_kernel *kernel, uint64_t *id, lb_error *error);
void lb_kernel_ids_free(lb_kernel_ids *known);

#endif
