#include "engine/run/plain.h"

#include <stdlib.h>

#include "engine/run/passes.h"

enum { USUAL_LENGTH = 1 << 12, PROGRAM_LENGTH = 1 << 16 }; /* a program is slow to start */

size_t lb_plain_length(const lb_case *c, const lb_kernel *kernel) {
    size_t length = kernel->repeats == LB_FEW_REPEATS ? PROGRAM_LENGTH : USUAL_LENGTH;
    while (length > lb_longest_call(c))
        length /= 2;
    return length;
}

const void *lb_call_plainly(const lb_case *c, lb_watch *watch, const void *const *in, size_t count,
                            uint64_t position, bool extra) {
    size_t length = lb_plain_length(c, watch->kernel), half = (length + 1) / 2, lead = length / 4,
           out_size = lb_types[c->params.to].size;
    void *given[LB_MAX_INPUTS] = {0};
    free(watch->plain_results);
    bool ok = (watch->plain_results = malloc(count * out_size)) != NULL;
    for (int i = 0; i < c->op->inputs; i++)
        ok &= (given[i] = malloc(length * lb_types[c->params.in[i]].size)) != NULL;
    if (!ok)
        lb_tally_stop(watch->tally, LB_ERRED, position, "out of memory");
    lb_call call = lb_vector_call(c, (const void *const *)given, length);
    lb_repeat_kind kind = {.is_among_few = true};
    call.repeat = extra ? &kind : NULL;
    for (size_t done = 0, now; ok && done < count; done += now) {
        now = count - done < half ? count - done : half;
        for (int i = 0; i < c->op->inputs; i++) {
            size_t size = lb_types[c->params.in[i]].size;
            lb_tile(given[i], length * size, (const char *)in[i] + done * size, now * size,
                    (now - lead % now) % now * size);
        }
        const char *out = lb_watch_call(watch, &call, &lb_fields_of(c)->placement, LB_OK, position);
        if ((ok = out != NULL))
            memcpy((char *)watch->plain_results + done * out_size, out + lead * out_size,
                   now * out_size);
    }
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        free(given[i]);
    return ok ? watch->plain_results : NULL;
}
