/* Kernels of every kind behind one table of functions. Only workers, and `explain`, open them. */
#ifndef LB_ENGINE_KERNELS_KERNEL_H
#define LB_ENGINE_KERNELS_KERNEL_H

#include <lastbit/plugin.h>

#include "engine/inputs/files.h"
#include "engine/kernels/fingerprint.h"

enum { LB_MAX_BATCH = 1 << 22 }; /* and a command's default */
enum { LB_REPLAY_WORDS = 8 };

typedef struct lb_kernel_kind lb_kernel_kind;

/* Which of the calls of engine/run/shapes.c are worth making on a kernel. */
typedef enum {
    LB_NO_REPEATS,
    LB_FEW_REPEATS,
    LB_DENSE_REPEATS,
    LB_REPEATS_WITH_LAYOUTS
} lb_repeat_set;

typedef struct lb_kernel {
    const lb_kernel_kind *kind;
    const char *label;  /* the report's name for it */
    size_t jobs, batch; /* the most calls at once, and elements in a call; 0 for no limit */
    lb_repeat_set repeats;
    bool has_status, has_shapes; /* it can refuse a call; it can broadcast */
    bool takes_longer;           /* its batch is lastbit's own choice, and no limit */

    /* Each kind's header says which of these it uses, and how. */
    bool optional;
    int variant;
    lb_status recorded;
    const char *path, *name;
    const char *const *words; /* ending with a null */
    const lb_array_file *file;
    const lb_array_file *needed; /* the file of the output that lb_output_needed names */
    struct lb_kernel *parts;
    size_t part_count;
} lb_kernel;

typedef struct {
    int status; /* an LB_PLUGIN_ value, of which the first three are lb_status */
    char message[2 * LB_PLUGIN_MESSAGE_SIZE];
    int died;               /* the wait status of a program that failed; otherwise 0 */
    const char *left_wrong; /* as lb_leave_kernel says */
    unsigned raised;        /* the floating-point flags of a kernel in another process */
    bool misshapen; /* the call is broken, as by a result of a wrong shape: see the message */
    bool unmade;    /* its library has no such call, so it did not decline it */
    double seconds;
    double own_seconds; /* of those, the kernel's in another process; else 0 */
    bool was_started;   /* that process, for this call */
} lb_reply;

/* What a process keeps of a kernel between calls. */
typedef struct {
    const void *code;
    void *state;
} lb_opened;

/* What is known of a call without opening the kernel. */
typedef enum {
    LB_FITS,
    LB_REFUSES, /* the kernel has the op, and will answer LB_INVALID */
    LB_LACKS,   /* it cannot be called so */
    LB_NO_SUCH  /* no kernel of its kind has the op, so the case may be waiting for another */
} lb_fit;

/* All but `call` may be null. */
struct lb_kernel_kind {
    bool shares_buffers; /* with lastbit. Only then is it repeated strictly. */
    bool reports_flags;  /* in its reply, since they are not raised in this process */
    bool is_recording;   /* it has results only for the case's own inputs, and one row's output */

    /* While the plan is made. `fit` gives a reason unless it fits. */
    lb_fit (*fit)(const lb_kernel *kernel, const lb_op *op, const lb_params *params,
                  const lb_placement *placement, lb_error *why);
    bool (*prepare)(lb_kernel *kernel, const lb_op *op, const lb_params *params, lb_arena *arena,
                    lb_error *error);
    /* Adds to `id` what the kernel's path and words stand for, wherever its files lie. */
    bool (*describe)(const lb_kernel *kernel, lb_fingerprints *known, uint64_t *id,
                     lb_error *error);
    /* The flags with which `explain` calls it, ending with a null. False if one input alone might
     * not give the same result. */
    bool (*replay)(const lb_kernel *kernel, const char *flags[LB_REPLAY_WORDS]);

    /* In a worker. `open` brings foreign code into it, once; a reply that is not LB_PLUGIN_OK then
     * stands for every call. */
    bool (*open)(const lb_kernel *kernel, lb_opened *opened, lb_reply *reply, lb_error *error);
    bool (*call)(const lb_kernel *kernel, const lb_opened *opened, const lb_call *call,
                 lb_reply *reply, lb_error *error);
    void (*close)(const lb_opened *opened);
};

static inline lb_fit lb_kernel_fit(const lb_kernel *kernel, const lb_op *op,
                                   const lb_params *params, const lb_placement *placement,
                                   lb_error *why) {
    return kernel->kind->fit ? kernel->kind->fit(kernel, op, params, placement, why) : LB_FITS;
}

/* A hash of all that can change its results. It leaves the digests of its files in `known`. */
bool lb_kernel_id(const lb_kernel *kernel, lb_fingerprints *known, uint64_t *id, lb_error *error);

/* Opens the kernel at its first call in this process. False if lastbit could not make the call. */
bool lb_kernel_call(const lb_kernel *kernel, const lb_call *call, lb_reply *reply, lb_error *error);
/* Closes all that this process has opened. */
void lb_kernels_close(void);

#endif
