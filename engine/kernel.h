/* Kernels of every kind behind one call. Only workers, and `explain`, load them. */
#ifndef LB_ENGINE_KERNEL_H
#define LB_ENGINE_KERNEL_H

#include <lastbit/plugin.h>

#include "core/arena.h"
#include "engine/ops.h"
#include "io/array_file.h"
#include "io/file.h"

typedef enum { LB_BUILT_IN, LB_SYMBOL, LB_PLUGIN, LB_COMMAND, LB_DUMP } lb_kernel_kind;
typedef enum { LB_SCALAR_ABI, LB_ARRAY_ABI, LB_V128_ABI, LB_V256_ABI, LB_V512_ABI } lb_abi;

extern const char *const lb_abi_names[]; /* ends with a null */

enum { LB_MAX_BATCH = 1 << 22 }; /* and a command's default */

/* A field that can change a result must go into the hash of kernel_id.c. */
typedef struct {
    lb_kernel_kind kind;
    const char *label; /* the report's name for it */
    lb_family family;
    size_t jobs, batch; /* the most calls at once, and elements in a call; 0 for no limit */
    bool has_status;    /* of a command or a dump */

    const char *library; /* or a dump's file */
    const char *name;    /* a symbol, a plugin or a CSV column; only a symbol's cannot be null */
    lb_abi abi;
    bool optional;              /* a symbol that the library may lack: its rows are then skipped */
    const char *const *options; /* of a plugin: "key=value", ending with a null; may be null */
    const char *const *words;   /* of a command, ending with a null */
    const char *folder;
    bool npy;
    lb_file_format format;     /* of a dump */
    const lb_array_file *file; /* of a dump, unless it recorded a refusal */
    lb_status recorded;
} lb_kernel;

/* NAME, or plugin:LIB[:NAME]. */
bool lb_kernel_parse(lb_arena *arena, const char *text, lb_kernel *kernel, lb_error *error);
bool lb_kernel_built_in(const char *name, lb_kernel *kernel, lb_error *error);

static inline bool lb_kernel_has_status(const lb_kernel *kernel) {
    return kernel->kind == LB_BUILT_IN || kernel->kind == LB_PLUGIN || kernel->has_status;
}

/* Whether it works on our buffers. If not, calling it again would show nothing. */
static inline bool lb_kernel_in_process(const lb_kernel *kernel) {
    return kernel->kind != LB_COMMAND && kernel->kind != LB_DUMP;
}

/* Fails, with the reason, if it is known without loading the kernel that it lacks this call. */
bool lb_kernel_accepts(const lb_kernel *kernel, const lb_op *op, const lb_params *params,
                       const lb_placement *placement, lb_error *error);

enum { LB_PROGRAM_FAILED = -1 };

typedef struct {
    int status; /* an LB_PLUGIN_ value, of which the first three are lb_status; or a command's */
    char message[2 * LB_PLUGIN_MESSAGE_SIZE];
    const char *left_wrong; /* as lb_leave_kernel says */
} lb_reply;

/* Loads the kernel at its first call in this process. False if that fails.
 * A command makes the folder `scratch` if it is still "", and leaves it for the caller to remove.
 */
bool lb_kernel_call(const lb_kernel *kernel, const lb_call *call, lb_path *scratch, lb_reply *reply,
                    lb_error *error);
/* Tears down the plugins that this process has set up. */
void lb_kernels_close(void);

/* In symbol.c. */
bool lb_symbol_accepts(lb_abi abi, const lb_op *op, const lb_params *params, lb_error *error);
void lb_symbol_call(void *function, lb_abi abi, const lb_call *call, lb_reply *reply);

/* In command.c. A status file that is not there means LB_OK. */
bool lb_command_call(const lb_kernel *kernel, const lb_call *call, lb_path *scratch,
                     lb_reply *reply, lb_error *error);
bool lb_command_mentions(const lb_kernel *kernel, const char *placeholder);
bool lb_read_status(const char *path, lb_status *status, lb_error *error);

#endif
