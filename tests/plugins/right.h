/* A faultless kernel for every op, which the test plugins then spoil. */
#ifndef LB_TESTS_RIGHT_H
#define LB_TESTS_RIGHT_H

#include <stdlib.h>

#include <lastbit/kernels.h>
#include <lastbit/plugin.h>

#include "core/tensor.h"
#include "core/value.h"

lb_tensor tensor_of(const lb_plugin_tensor *tensor);
int run_right(const lb_plugin_call *call);

static inline bool is(const char *text, const char *other) {
    return strcmp(text, other) == 0;
}

static inline size_t count_of(const lb_plugin_tensor *tensor) {
    return (size_t)lb_extent_product((int)tensor->rank, tensor->shape);
}

static inline bool has(const lb_plugin_call *call, const char *key, const char *value) {
    return lb_plugin_param(call, key) && is(lb_plugin_param(call, key), value);
}

static inline bool is_packed(const lb_plugin_call *call) {
    return has(call, "packed", "true");
}

static inline int64_t c0_of(const lb_plugin_call *call) {
    return lb_plugin_param(call, "c0") ? strtoll(lb_plugin_param(call, "c0"), NULL, 10) : 0;
}

static inline size_t size_of(const lb_plugin_tensor *tensor) {
    return lb_types[tensor_of(tensor).type].size;
}

/* The host's libm, in f32: nearly right, and so only a kernel. run_right uses it for the ops that
 * have no built-in kernel. */
int run_libm(const lb_plugin_call *call);

#endif
