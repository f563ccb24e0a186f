/* A kernel that is one step off on every 1,000th bit pattern, for tests that cut a run short.
 * It adds the size of each call to the file "calls". At the input that STALL_AT names, it writes
 * its process's number to "worker", makes the file "stalled", and hangs. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/array.h"
#include "tests/plugins/right.h"

static bool append(const char *path, long number) {
    FILE *file = fopen(path, "ae");
    return file && (fprintf(file, "%ld\n", number) > 0) + (fclose(file) == 0) == 2;
}

static int run(void *state, const lb_plugin_call *call) {
    (void)state;
    const char *stall_at = getenv("STALL_AT");
    uint64_t at = stall_at ? strtoull(stall_at, NULL, 0) : UINT64_MAX;
    int status = run_right(call);
    for (size_t i = 0; i < (size_t)call->count; i++) {
        uint64_t x = lb_load_bits(call->inputs[0].data, 4, i);
        if (x == at && append("worker", getpid()) && append("stalled", 1))
            pause();
        if (x % 1000 == 0)
            lb_store_bits(call->out.data, 4, i, lb_load_bits(call->out.data, 4, i) + 1);
    }
    return append("calls", (long)call->count) ? status : LB_PLUGIN_ERROR;
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugin = {LB_PLUGIN_ABI, "stalls", run, NULL, NULL};
    return index == 0 ? &plugin : NULL;
}
