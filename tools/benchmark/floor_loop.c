/* The floor of the sweep benchmark: a loop that counts through the inputs and calls the 3510 kernel
 * on them, in calls as long as lastbit's. It judges nothing.
 *
 * floor_loop OP FROM TO PART PARTS runs one of PARTS equal shares of all 2^32 inputs. */
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "core/names.h"
#include "lastbit/kernels.h"

enum { SPAN = 1 << 13, CHUNK = 1 << 24 };

static _Alignas(64) uint32_t inputs[SPAN];
static _Alignas(64) uint64_t outputs[SPAN];

LB_VECTORIZED(void, count_up, (first), uint32_t first) {
    for (size_t i = 0; i < SPAN; i++)
        inputs[i] = first++;
}

static lb_status call(const char *op, const lb_tensor *out, const lb_tensor *in) {
    if (strcmp(op, "asin") == 0)
        return lb_asin(LB_3510, out, in);
    if (strcmp(op, "ndtri") == 0)
        return lb_ndtri(LB_3510, out, in, SPAN);
    return strcmp(op, "cast") == 0 ? lb_cast(LB_3510, out, in, LB_RINT, false) : LB_INVALID;
}

int main(int count, char **arguments) {
    lb_error error;
    const int64_t shape = SPAN;
    lb_tensor in = {inputs, LB_F32, 1, &shape}, out = {outputs, LB_F32, 1, &shape};
    uint64_t parts = count == 6 ? strtoull(arguments[5], NULL, 10) : 0;
    if (!parts || !lb_type_find(arguments[2], &in.type, &error) || lb_types[in.type].size != 4 ||
        !lb_type_find(arguments[3], &out.type, &error) || lb_types[out.type].size > 8) {
        fputs("usage: floor_loop asin|ndtri|cast FROM TO PART PARTS\n", stderr);
        return 2;
    }
    uint64_t part = strtoull(arguments[4], NULL, 10);
    for (uint64_t first = 0; first <= UINT32_MAX; first += SPAN) {
        if (first / CHUNK % parts != part)
            continue;
        count_up((uint32_t)first);
        if (call(arguments[1], &out, &in) != LB_OK) {
            fputs("floor_loop: the kernel refuses this op or these types\n", stderr);
            return 2;
        }
    }
    return 0;
}
