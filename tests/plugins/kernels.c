/* Kernels that are bad in known ways, for testing the judge and the workers. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/array.h"
#include "tests/plugins/right.h"

/* The options at=BITS, an input to act on, and give=BITS, a result. */
typedef struct {
    uint64_t at, give;
} settings;

static int setup(lb_plugin_setup *setup) {
    settings *s = setup->state = calloc(1, sizeof *s);
    for (const char *const *option = setup->options; s && *option; option++)
        *(**option == 'a' ? &s->at : &s->give) = strtoull(strchr(*option, '=') + 1, NULL, 0);
    return s ? LB_PLUGIN_OK : LB_PLUGIN_ERROR;
}

/* Runs statements for each element, with x and y as its input and output bits. */
#define EACH(...)                                                                                  \
    LB_BY_WIDTH(size_of(&call->inputs[0]), input, LB_BY_WIDTH(size_of(&call->out), output, {       \
                    const input *in = call->inputs[0].data;                                        \
                    output *out = call->out.data;                                                  \
                    for (int64_t i = 0, count = call->count; i < count; i++) {                     \
                        input x = in[i];                                                           \
                        output y = out[i];                                                         \
                        (void)x;                                                                   \
                        __VA_ARGS__;                                                               \
                        out[i] = y;                                                                \
                    }                                                                              \
                });)

#define KERNEL(name, starts_right, ...)                                                            \
    LB_VECTORIZED(int, spoil_##name, (s, call), const settings s, const lb_plugin_call *call) {    \
        (void)s;                                                                                   \
        EACH(__VA_ARGS__);                                                                         \
        return LB_OK;                                                                              \
    }                                                                                              \
    static int name(void *state, const lb_plugin_call *call) {                                     \
        int status = (starts_right) ? run_right(call) : LB_OK;                                     \
        return status == LB_OK ? spoil_##name(*(settings *)state, call) : status;                  \
    }

KERNEL(garbage, call->input_count == 2, uint32_t h = (uint32_t)x * 0x9e3779b1U;
       h = (h ^ h >> 15) * 0x85ebca6bU; y = (output)((uint64_t)h << 32 | (h ^ h >> 13)))
KERNEL(identity, call->input_count == 2, y = (output)(x + s.give))
KERNEL(constant, false, y = (output)s.give)
KERNEL(one_step, true, y++)
KERNEL(shifted, true, y += (output)s.give)
KERNEL(planted, true, y += x == (input)s.at)

static bool holds(const settings *s, const lb_plugin_call *call) {
    for (int64_t i = 0; i < call->count; i++)
        if (lb_load_bits(call->inputs[0].data, 4, (size_t)i) == s->at)
            return true;
    return false;
}

/* At the input, give=0 hangs, give=1 exits, give=2 declines, and any other is a signal. */
static int dies(void *state, const lb_plugin_call *call) {
    const settings *s = state;
    if (!holds(s, call))
        return run_right(call);
    if (s->give == 0)
        pause();
    if (s->give == 1)
        _exit(0);
    if (s->give > 2)
        raise((int)s->give);
    return LB_PLUGIN_UNSUPPORTED;
}

static int forgets_last(void *state, const lb_plugin_call *call) {
    (void)state;
    size_t last = (size_t)call->count - 1;
    uint64_t before = lb_load_bits(call->out.data, 4, last);
    int status = run_right(call);
    lb_store_bits(call->out.data, 4, last, before);
    return status;
}

/* Each is right, but for one element: it changes that input, or leaves that output as it was. */
static int scribbles(void *state, const lb_plugin_call *call) {
    int status = run_right(call);
    uint64_t index = ((settings *)state)->at - lb_load_bits(call->inputs[0].data, 4, 0);
    if (index < (uint64_t)call->count)
        lb_store_bits((void *)call->inputs[0].data, 4, index, 0);
    return status;
}

static int skips(void *state, const lb_plugin_call *call) {
    uint64_t index = ((settings *)state)->at - lb_load_bits(call->inputs[0].data, 4, 0);
    if (index >= (uint64_t)call->count)
        return run_right(call);
    uint64_t before = lb_load_bits(call->out.data, size_of(&call->out), index);
    int status = run_right(call);
    lb_store_bits(call->out.data, size_of(&call->out), index, before);
    return status;
}

/* Moves the results in lane `at` up by one step, in calls of 67 elements. */
static int by_lane(void *state, const lb_plugin_call *call) {
    size_t lane = ((settings *)state)->at;
    int status = run_right(call);
    if (call->count == 67)
        lb_store_bits(call->out.data, 4, lane, lb_load_bits(call->out.data, 4, lane) + 1);
    return status;
}

KERNEL(zero, false, y = 0)

/* Gives zeros, and declines calls of fewer than `at` elements. */
static int picky(void *state, const lb_plugin_call *call) {
    return (uint64_t)call->count < ((settings *)state)->at ? LB_PLUGIN_UNSUPPORTED
                                                           : zero(state, call);
}

/* In calls of fewer than 100 elements, writes one more, `at` elements past the end. */
static int stray(void *state, const lb_plugin_call *call) {
    if (call->count < 100)
        lb_store_bits(call->out.data, 4, (size_t)call->count + ((settings *)state)->at, 1);
    return run_right(call);
}

/* Adds x to the output: right, as rint of a whole number, if the output held zero. */
static int accumulates(void *state, const lb_plugin_call *call) {
    (void)state;
    for (int64_t i = 0; i < call->count; i++)
        ((float *)call->out.data)[i] += ((const float *)call->inputs[0].data)[i];
    return LB_OK;
}

/* Wrong by a little in calls of one element, and NaN in all others. */
static int nan_elsewhere(void *state, const lb_plugin_call *call) {
    int status = one_step(state, call);
    if (call->count > 1)
        lb_store_bits(call->out.data, 4, 0, 0x7fc00000);
    return status;
}

static int libm(void *state, const lb_plugin_call *call) {
    (void)state;
    return run_libm(call);
}

/* For the array ABI: a longer call is left unwritten. */
void divide_up_to_40(const float *a, const float *b, float *y, size_t n);
void divide_up_to_40(const float *a, const float *b, float *y, size_t n) {
    for (size_t i = 0; i < n && n <= 40; i++)
        y[i] = a[i] / b[i];
}

const lb_plugin *lastbit_plugin(int index) {
#define ENTRY(name, run)                                                                           \
    { LB_PLUGIN_ABI, name, run, setup, free }
    static const lb_plugin plugins[] = {ENTRY("garbage", garbage),
                                        ENTRY("identity", identity),
                                        ENTRY("constant", constant),
                                        ENTRY("one-step", one_step),
                                        ENTRY("shifted", shifted),
                                        ENTRY("planted", planted),
                                        ENTRY("scribbles", scribbles),
                                        ENTRY("skips", skips),
                                        ENTRY("dies", dies),
                                        ENTRY("by-lane", by_lane),
                                        ENTRY("forgets-last", forgets_last),
                                        ENTRY("picky", picky),
                                        ENTRY("stray", stray),
                                        ENTRY("accumulates", accumulates),
                                        ENTRY("nan-elsewhere", nan_elsewhere),
                                        ENTRY("libm", libm)};
    return (size_t)index < LB_COUNT(plugins) ? &plugins[index] : NULL;
}
