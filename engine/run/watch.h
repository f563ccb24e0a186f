/* Makes a call under watch: the kernel gets copies of the inputs and pre-filled outputs, with
 * guard bytes around each, and everything it may not touch is checked afterwards. */
#ifndef LB_ENGINE_RUN_WATCH_H
#define LB_ENGINE_RUN_WATCH_H

#include <stdatomic.h>

#include "engine/kernels/kernel.h"

#include "engine/tally/tally.h"

/* What a worker is doing, in memory that the parent shares, for when the worker dies. */
typedef struct {
    _Atomic uint64_t beat; /* odd during a call */
    size_t row;
    uint64_t position;
    int64_t count;
    lb_value in[LB_MAX_INPUTS]; /* the call's first inputs */
    char words[100];            /* for the call, if it is a repeat; else empty */
    unsigned repeat;            /* its number, if it has one */
    double grace;               /* of a repeat */
    lb_path scratch;            /* the folder of its commands, for the parent to remove */
} lb_pulse;

/* What a watch keeps of one output. */
typedef struct {
    lb_tally *tally;     /* of another row that the call is for; may be null */
    const void *results; /* of the last call that gave any for its row */
    bool constant;       /* they are known to hold one value throughout */
    bool refilled;       /* the arena holds the fill in their place, for `ready` elements */
    bool needs_zeros;    /* in the padding of its layout */
    void *matrix;        /* the last results, out of that layout */
    char *saved;
    size_t saved_bytes, saved_alike; /* its size, and how much of it holds one value */
} lb_watched;

typedef struct {
    const lb_kernel *kernel;
    size_t row;
    int output; /* the row's */
    lb_pulse *pulse;
    lb_tally *tally;
    /* If set, it says which elements may stay unwritten. */
    bool (*is_free)(void *context, int output, size_t index);
    void *context;
    bool begun;     /* the kernel has answered a call of this case, so it may not disown the case */
    bool repeating; /* the call is an extra one, which the kernel may decline */
    char declined[120]; /* why it declined the last call; empty if it did not */
    double seconds;     /* that the last call took */
    lb_last_call timed;

    bool counting; /* the call's input is not stored: it counts up from `first` */
    uint32_t first, ready_from;
    int64_t ready; /* so many inputs from `ready_from` are already in the arena */

    char *arena; /* a mapping between two fences */
    size_t arena_bytes;
    uint8_t *nibbles[LB_OPERANDS]; /* the last packed inputs, and the outputs unpacked */
    void *plain_results;           /* as lb_call_plainly gives them */
    lb_watched out[LB_MAX_OUTPUTS];
} lb_watch;

/* Returns the row's output, which lasts until the next call; null if there is none to judge. What
 * the kernel does wrong goes into the tallies, as a broken call or a stop. */
const void *lb_watch_call(lb_watch *watch, const lb_call *call, const lb_placement *placement,
                          lb_status expected, uint64_t position);

/* The same for a call that must succeed, whose one input has 32 bits and counts up from `first`.
 * The call needs no data, and its output may not share the input's memory. */
const void *lb_watch_counting_call(lb_watch *watch, const lb_call *call,
                                   const lb_placement *placement, uint32_t first,
                                   uint64_t position);

/* Why a row stops whose kernel's process ended with this wait status. */
lb_stop lb_stop_for_death(int status);

/* Lets the next watch that needs large buffers have these. */
void lb_watch_rest(lb_watch *watch);
void lb_watch_free(lb_watch *watch);

#endif
