/* How to put your own kernels under lastbit. Needs no other header and no library.
 *
 * Export lastbit_plugin() from a shared library, and name the library in a suite with lb.plugin,
 * or on the command line with --kernel plugin:LIB[:NAME]. */
#ifndef LASTBIT_PLUGIN_H
#define LASTBIT_PLUGIN_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* lastbit loads only plugins of this version. Within it, the structs that it passes only grow at
 * their ends; see their `size`. */
#define LB_PLUGIN_ABI 3

enum {
    LB_PLUGIN_OK = 0,
    LB_PLUGIN_INVALID = 1,     /* refused for its arguments, with the outputs untouched */
    LB_PLUGIN_INNER = 2,       /* refused for its data, with the outputs untouched */
    LB_PLUGIN_UNSUPPORTED = 3, /* not this kernel's job, or no device: the row is skipped */
    LB_PLUGIN_ERROR = 4        /* the plugin could not do its work: the run is broken */
};

enum { LB_PLUGIN_MESSAGE_SIZE = 256 };

/* Dense and row-major, in host memory. A value of under 8 bits is the low bits of a byte. But if
 * `params` has "packed=true", a byte holds two 4-bit values, the first in its low half. An operand
 * that the case gives a layout has its data in that, and still the shape of its matrices. */
typedef struct {
    void *data;
    const char *type; /* "f16", "bf16", "f32", "i32", ... */
    int64_t rank;
    const int64_t *shape;
} lb_plugin_tensor;

typedef struct {
    const char *pattern; /* "nz", "zn", ...; null if the operand is row-major */
    int64_t c0;          /* 0 for a pattern that has none */
    int64_t capacity;    /* the elements of the operand's data, with the padding */
} lb_plugin_layout;

typedef struct {
    size_t size;    /* of this struct */
    const char *op; /* "asin", "cast", "div", ..., or a formula */
    const lb_plugin_tensor *inputs;
    int64_t input_count;
    lb_plugin_tensor out;            /* the first output */
    const lb_plugin_tensor *further; /* the outputs after the first */
    int64_t further_count;
    int64_t count;      /* the elements of `out` to compute: its capacity, or less for ndtri */
    const char *params; /* the op's fields and parameters, as in "to=f16 mode=rint" or "lr=0.001" */
    const char *const *param_list; /* the same as "key=value" strings, ending with a null */
    char *message;                 /* space for LB_PLUGIN_MESSAGE_SIZE bytes, to explain a status */
    const lb_plugin_layout *input_layouts, *output_layouts; /* one for each */
} lb_plugin_call;

/* The value that `params` has for a key, such as "rint" for "mode"; null if it has none. A switch,
 * such as "sat" or "is_causal", is there only if it is "true". Without "axis", an op over rows
 * works along the last. Without "eps" or "scale", the default is PyTorch's. */
static inline const char *lb_plugin_param(const lb_plugin_call *call, const char *key) {
    size_t length = strlen(key);
    for (const char *const *it = call->param_list; *it; it++)
        if (strncmp(*it, key, length) == 0 && (*it)[length] == '=')
            return *it + length + 1;
    return NULL;
}

typedef struct {
    size_t size;                /* of this struct */
    const char *const *options; /* "key=value" strings, sorted, ending with a null */
    char *message;              /* as above */
    void *state;                /* for the plugin to set; run and teardown get it back */
} lb_plugin_setup;

/* Each worker is a process of its own, and makes one call at a time. */
typedef struct {
    int abi; /* LB_PLUGIN_ABI */
    const char *name;
    int (*run)(void *state, const lb_plugin_call *call);
    int (*setup)(lb_plugin_setup *setup); /* once in each worker; may be null */
    void (*teardown)(void *state);        /* may be null */
} lb_plugin;

/* The library's kernels, from index 0; null after the last. */
__attribute__((visibility("default"))) const lb_plugin *lastbit_plugin(int index);

#ifdef __cplusplus
}
#endif

#endif
