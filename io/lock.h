/* Keeps two processes from writing one folder. The lock is a POSIX record lock, which holds over
 * NFS, is not passed to workers, and ends with its process however that ends. */
#ifndef LB_IO_LOCK_H
#define LB_IO_LOCK_H

#include "io/file.h"

/* A zeroed one is not held. */
typedef struct {
    lb_path path;
    int file;
    bool held;
} lb_lock;

bool lb_lock_take(lb_lock *lock, const char *folder, lb_error *error);
void lb_lock_release(lb_lock *lock);

#endif
