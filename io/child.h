/* The one place that starts, times and ends other processes. */
#ifndef LB_IO_CHILD_H
#define LB_IO_CHILD_H

#include <sys/types.h>

#include "core/error.h"

/* A zeroed one has no process. */
typedef struct {
    pid_t pid;
    bool has_group;
} lb_child;

/* Runs `work` in a copy of this process, which exits with its result. The copy may call kernels: it
 * dies of any crash, and with its parent, and what it starts is ended with it. */
bool lb_child_fork(lb_child *child, int (*work)(void *context), void *context, lb_error *error);

/* Zeroed memory that later copies share with this process. Null if there is none. */
void *lb_share_memory(size_t size);
void lb_unshare_memory(void *memory, size_t size);

typedef struct {
    const char *const *words;  /* ending with a null; the first is looked for on the PATH */
    const char *folder;        /* null for this process's */
    int input, output, errors; /* descriptors; 0 is an empty input, or our own output */
} lb_program;

/* Starts it without a shell. It fails with errno's text alone. */
bool lb_child_spawn(lb_child *child, const lb_program *program, lb_error *error);

typedef struct {
    int status; /* as wait gives it */
    bool late;  /* it was killed because the patience ran out */
} lb_ending;

/* Whether it ends within `patience` seconds, which may be 0 or infinite. */
bool lb_child_wait(const lb_child *child, double patience);
/* Waits so, and then ends it. */
lb_ending lb_child_end(lb_child *child, double patience);

typedef struct {
    char text[96];
} lb_end_text;

lb_end_text lb_describe_end(int status);
/* Whether it is an end that a user or a scheduler brings about. */
bool lb_ended_from_outside(int status);

#endif
