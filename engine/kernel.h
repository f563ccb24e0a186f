/* Kernels of every kind behind one call. Only workers, and `explain`, load them. */
#ifndef LB_ENGINE_KERNEL_H
#define LB_ENGINE_KERNEL_H

#include <lastbit/plugin.h>

#include "core/arena.h"
#include "engine/ops.h"

typedef enum { LB_BUILT_IN, LB_SYMBOL, LB_PLUGIN } lb_kernel_kind;

typedef struct {
    lb_kernel_kind kind;
    const char *label; /* the report's name for it */
    lb_family family;
    const char *library, *name; /* a plugin's name may be null */
    const char *const *options; /* of a plugin: "key=value", ending with a null; may be null */
} lb_kernel;

/* NAME, or plugin:LIB[:NAME]. */
bool lb_kernel_parse(lb_arena *arena, const char *text, lb_kernel *kernel, lb_error *error);
bool lb_kernel_built_in(const char *name, lb_kernel *kernel, lb_error *error);

/* Whether it takes tensors and returns a status. If not, it only maps rows of elements. */
static inline bool lb_kernel_has_status(const lb_kernel *kernel) {
    return kernel->kind != LB_SYMBOL;
}

/* Fails, with the reason, if it is known without loading the kernel that it lacks this call. */
bool lb_kernel_accepts(const lb_kernel *kernel, const lb_op *op, const lb_params *params,
                       const lb_placement *placement, lb_error *error);

typedef struct {
    int status; /* an LB_PLUGIN_ value; the first three are lb_status */
    char message[LB_PLUGIN_MESSAGE_SIZE];
} lb_reply;

/* Loads the kernel at its first call in this process. False if that fails. */
bool lb_kernel_call(const lb_kernel *kernel, const lb_call *call, lb_reply *reply, lb_error *error);
/* Tears down the plugins that this process has set up. */
void lb_kernels_close(void);

/* The control bits of the floating-point unit, and a way back to the default ones. */
uint64_t lb_float_mode(void);
void lb_float_mode_reset(void);

/* In symbol.c. */
bool lb_symbol_accepts(const lb_op *op, const lb_params *params, lb_error *error);
void lb_symbol_call(void *function, const lb_call *call);

#endif
