/* sum and matmul in f32, with the faults that the options choose. A sum is taken as a product with
 * a column of ones. The second matrix has the first one's leading axes, or none. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <lastbit/plugin.h>

typedef struct {
    int inputs, sums, tail, terms, whole, every, batched, order, fixed, calls;
} faults;

enum { ALONE = 1, BY_PLACE, BY_CALL }; /* where `order` has it add backwards */

static int setup(lb_plugin_setup *given) {
    faults *it = given->state = calloc(1, sizeof *it);
    if (!it)
        return LB_PLUGIN_ERROR;
    const struct {
        const char *name;
        int *value;
    } options[] = {{"inputs=", &it->inputs}, {"sums=", &it->sums},
                   {"tail=", &it->tail},     {"terms=", &it->terms},
                   {"every=", &it->every},   {"order=", &it->order},
                   {"fixed=", &it->fixed},   {"batched=", &it->batched},
                   {"whole=", &it->whole},   {0}};
    for (const char *const *word = given->options; *word; word++)
        for (int i = 0; options[i].name; i++)
            if (strncmp(*word, options[i].name, strlen(options[i].name)) == 0)
                *options[i].value = (int)strtol(*word + strlen(options[i].name), NULL, 10);
    return LB_PLUGIN_OK;
}

/* To so many bits: to nearest, or toward zero if they are negative. */
static float cut(float x, int bits) {
    int power;
    if (!bits || !isfinite(x))
        return x;
    float whole = ldexpf(frexpf(x, &power), abs(bits));
    return ldexpf(bits < 0 ? truncf(whole) : rintf(whole), power - abs(bits));
}

static float dot(const faults *it, const float *a, const float *b, int64_t stride, int64_t k,
                 int backwards) {
    float total = 0;
    for (int64_t step = 0; step < (k > it->whole && it->terms ? k / it->terms * it->terms : k);
         step++) {
        int64_t i = backwards ? k - 1 - step : step;
        total =
            cut(total + cut(a[i], it->inputs) * (b ? cut(b[i * stride], it->inputs) : 1), it->sums);
    }
    return total;
}

static int run(void *state, const lb_plugin_call *call) {
    faults *it = state;
    const lb_plugin_tensor *a = call->inputs, *b = call->input_count > 1 ? a + 1 : NULL;
    int64_t k = a->shape[a->rank - 1], m = a->shape[a->rank - 2], n = b ? b->shape[b->rank - 1] : 1;
    if (it->fixed && m == 1) {
        snprintf(call->message, LB_PLUGIN_MESSAGE_SIZE, "too few rows");
        return LB_PLUGIN_UNSUPPORTED;
    }
    it->calls++;
    for (int64_t at = 0; at < call->count; at++) {
        int64_t row = at / n, col = at % n, item = b && b->rank > 2 && !it->batched ? row / m : 0;
        int backwards = it->order == ALONE      ? m == 1
                        : it->order == BY_PLACE ? m > 1 && row % m == m - 1 && m % 2
                                                : it->order == BY_CALL && it->calls % 2;
        float y = dot(it, (float *)a->data + row * k,
                      b ? (float *)b->data + item * k * n + col : NULL, n, k, backwards);
        int is_lost = (it->tail && col >= n / it->tail * it->tail) ||
                      (it->every && row % m % it->every == it->every - 1);
        ((float *)call->out.data)[at] = is_lost ? 1e30F : y;
    }
    return LB_PLUGIN_OK;
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugin = {LB_PLUGIN_ABI, "product", run, setup, free};
    return index == 0 ? &plugin : NULL;
}
