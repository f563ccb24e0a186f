#include "engine/kernels/kernel.h"

#include <stdlib.h>

#include "core/clock.h"
#include "core/random.h"
#include "engine/kernels/leftovers.h"

typedef struct loaded {
    struct loaded *next;
    const lb_kernel *kernel;
    lb_opened opened;
    lb_reply opening;
} loaded;

static loaded *all_loaded;

bool lb_kernel_id(const lb_kernel *kernel, lb_fingerprints *known, uint64_t *id, lb_error *error) {
    const uint64_t settings[] = {(uint64_t)kernel->variant, kernel->optional, kernel->has_status,
                                 kernel->has_shapes, kernel->recorded};
    *id = lb_hash_text(0, kernel->name ? kernel->name : "");
    for (size_t i = 0; i < LB_COUNT(settings); i++)
        *id = lb_hash(*id, settings[i]);
    *known->digests = *known->names = '\0';
    if (kernel->kind->describe)
        return kernel->kind->describe(kernel, known, id, error);
    /* One that shares lastbit's buffers, and has no file of its own, is part of the program. */
    return !kernel->kind->shares_buffers ||
           lb_fingerprint(known, LB_OWN_FILE, LB_DATA_FILE, &(uint64_t){0}, error);
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_kernel(const lb_kernel *a, const lb_kernel *b) {
    if (a->kind != b->kind || a->optional != b->optional || !same_text(a->path, b->path) ||
        !same_text(a->name, b->name))
        return false;
    for (size_t i = 0;; i++) {
        const char *x = a->words ? a->words[i] : NULL, *y = b->words ? b->words[i] : NULL;
        if (!x || !same_text(x, y))
            return x == y;
    }
}

static const loaded *load(const lb_kernel *kernel, lb_error *error) {
    for (loaded *it = all_loaded; it; it = it->next)
        if (it->kernel == kernel || same_kernel(it->kernel, kernel))
            return it;
    loaded *it = calloc(1, sizeof *it);
    if (!it) {
        lb_error_set(error, "out of memory");
        return NULL;
    }
    *it = (loaded){.next = all_loaded, .kernel = kernel};
    lb_enter_kernel(LB_RINT);
    bool opened = kernel->kind->open(kernel, &it->opened, &it->opening, error);
    lb_leave_kernel(LB_RINT); /* merely loading a library built with -ffast-math changes the mode */
    if (!opened) {
        free(it);
        return NULL;
    }
    return all_loaded = it;
}

static bool call_singly(const lb_kernel *kernel, const lb_opened *opened, const lb_call *call,
                        lb_reply *reply, lb_error *error) {
    lb_call one = *call;
    one.count = 1;
    LB_EACH_OPERAND (i, call->op)
        one.operand[i].shape = lb_vector_shape(1);
    lb_take_flags();
    for (int64_t done = 0; done < call->count && reply->status == LB_PLUGIN_OK; done++) {
        if (!kernel->kind->call(kernel, opened, &one, reply, error))
            return false;
        call->raised[done] = (uint8_t)(lb_take_flags() | reply->raised);
        LB_EACH_OPERAND (i, call->op)
            one.operand[i].data = (char *)one.operand[i].data + lb_types[one.operand[i].type].size;
    }
    return true;
}

bool lb_kernel_call(const lb_kernel *kernel, const lb_call *call, lb_reply *reply,
                    lb_error *error) {
    static const loaded nothing;
    const loaded *it = kernel->kind->open ? load(kernel, error) : &nothing;
    *reply = (it ? it : &nothing)->opening;
    bool ok = it;
    if (ok && reply->status == LB_PLUGIN_OK) {
        lb_mode rounding = it != &nothing ? call->params.rounding : LB_RINT;
        double start = lb_seconds();
        if (it != &nothing)
            lb_enter_kernel(rounding);
        ok = (call->raised ? call_singly : kernel->kind->call)(kernel, &it->opened, call, reply,
                                                               error);
        reply->left_wrong = lb_leave_kernel(rounding);
        reply->seconds = lb_seconds() - start;
    }
    reply->message[sizeof reply->message - 1] = '\0';
    return ok;
}

void lb_kernels_close(void) {
    while (all_loaded) {
        loaded *it = all_loaded;
        all_loaded = it->next;
        if (it->kernel->kind->close && it->opening.status == LB_PLUGIN_OK)
            it->kernel->kind->close(&it->opened);
        free(it);
    }
}
