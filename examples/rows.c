/* A plugin of plain kernels over rows and matrices, in f32 and bf16, which suites/rows.lua judges.
 * They all work in f32. `plain` is sound, and `no-tail` has a fault that is common in vector code.
 *
 *     cc -O2 -shared -fPIC -Iinclude examples/rows.c -lm -o librows.so */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <lastbit/plugin.h>

/* One leading item of an input, as a matrix. */
typedef struct {
    const float *at;
    int64_t rows, cols;
} matrix;

/* A kernel gives one row of results, from the row `x` of its first input. After those, `y` has room
 * for as many values as the inputs have. */
typedef void kernel(const float *x, const matrix *in, float *y);

static float dot(const float *a, const float *b, int64_t stride, int64_t n) {
    float total = 0;
    for (int64_t i = 0; i < n; i++)
        total += a[i] * b[i * stride];
    return total;
}

static void normalize(const float *x, int64_t n, float *y) {
    float most = -INFINITY, total = 0;
    for (int64_t i = 0; i < n; i++)
        most = fmaxf(most, x[i]);
    for (int64_t i = 0; i < n; i++)
        total += y[i] = (float)exp((double)(x[i] - most)); /* expf differs between machines */
    for (int64_t i = 0; i < n; i++)
        y[i] /= total;
}

static void times(const float *x, matrix b, float *y) {
    for (int64_t j = 0; j < b.cols; j++)
        y[j] = dot(x, b.at + j, b.cols, b.rows);
}

static void sum(const float *x, const matrix *in, float *y) {
    *y = dot(x, &(float){1}, 0, in->cols);
}

static void softmax(const float *x, const matrix *in, float *y) {
    normalize(x, in->cols, y);
}

static void rms_norm(const float *x, const matrix *in, float *y) {
    float root = sqrtf(dot(x, x, 1, in->cols) / (float)in->cols + FLT_EPSILON);
    for (int64_t i = 0; i < in->cols; i++)
        y[i] = x[i] / root * in[1].at[i];
}

static void matmul(const float *x, const matrix *in, float *y) {
    times(x, in[1], y);
}

static void attention(const float *q, const matrix *in, float *y) {
    matrix k = in[1], v = in[2];
    float *scores = y + v.cols;
    for (int64_t j = 0; j < k.rows; j++)
        scores[j] = dot(q, k.at + j * k.cols, 1, k.cols) / sqrtf((float)k.cols);
    normalize(scores, k.rows, scores);
    times(scores, v, y);
}

static const struct op {
    const char *name;
    kernel *row;
    int inputs, has_columns;
} ops[] = {{"sum", sum, 1, 0},       {"softmax", softmax, 1, 1},     {"rms_norm", rms_norm, 2, 1},
           {"matmul", matmul, 2, 1}, {"attention", attention, 3, 1}, {0}};

/* A bf16 is the upper half of an f32. */
static float load(const lb_plugin_tensor *t, int64_t i) {
    union {
        uint32_t bits;
        float value;
    } x = {*t->type == 'f' ? ((uint32_t *)t->data)[i] : (uint32_t)((uint16_t *)t->data)[i] << 16};
    return x.value;
}

static void store(const lb_plugin_tensor *t, int64_t i, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (*t->type == 'f')
        ((float *)t->data)[i] = value;
    else /* to nearest, with ties to even */
        ((uint16_t *)t->data)[i] = isnan(value) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

static int64_t extent(const lb_plugin_tensor *t, int64_t from_end) {
    return t->rank < from_end ? 1 : t->shape[t->rank - from_end];
}

static int64_t count(const lb_plugin_tensor *t) {
    int64_t product = 1;
    for (int64_t axis = 0; axis < t->rank; axis++)
        product *= t->shape[axis];
    return product;
}

static int is_float(const lb_plugin_tensor *t) {
    return strcmp(t->type, "f32") == 0 || strcmp(t->type, "bf16") == 0;
}

/* An input after the first must have the first one's leading axes, or none. */
static int fits(const struct op *op, const lb_plugin_call *call) {
    const lb_plugin_tensor *in = call->inputs;
    int ok = op->name && op->inputs == call->input_count && !*call->params && is_float(&call->out);
    for (int i = 0; ok && i < op->inputs; i++)
        ok = is_float(&in[i]) &&
             (!i || in[i].rank <= (op->row == rms_norm ? 1 : 2) ||
              (op->row != rms_norm && in[i].rank == in->rank &&
               !memcmp(in[i].shape, in->shape, (size_t)(in->rank - 2) * sizeof *in->shape)));
    return ok;
}

/* Of each row, it computes only so many results as fill whole vectors of `lanes`. */
static int run_rows(const lb_plugin_call *call, int64_t lanes) {
    const lb_plugin_tensor *in = call->inputs;
    const struct op *op = ops;
    while (op->name && strcmp(op->name, call->op) != 0)
        op++;
    if (!fits(op, call)) {
        snprintf(call->message, LB_PLUGIN_MESSAGE_SIZE,
                 "only sum, softmax, rms_norm, matmul and attention, in f32 and bf16, with no "
                 "parameters");
        return LB_PLUGIN_UNSUPPORTED;
    }
    int64_t width = op->has_columns ? extent(&call->out, 1) : 1, room = width;
    for (int i = 0; i < op->inputs; i++)
        room += 2 * count(&in[i]);
    float *floats = malloc((size_t)room * sizeof *floats), *y = floats;
    const float *first[3] = {floats};
    if (!floats)
        return LB_PLUGIN_ERROR;
    for (int i = 0; i < op->inputs; i++) {
        first[i] = y;
        for (int64_t k = 0, end = count(&in[i]); k < end; k++)
            *y++ = load(&in[i], k);
    }
    for (int64_t row = 0; row < call->count / width; row++) {
        matrix item[3];
        for (int i = 0; i < op->inputs; i++) {
            item[i] = (matrix){first[i], extent(&in[i], 2), extent(&in[i], 1)};
            item[i].at += in[i].rank > 2 ? row / item->rows * item[i].rows * item[i].cols : 0;
        }
        op->row(first[0] + row * extent(in, 1), item, y);
        for (int64_t j = 0; j < width; j++)
            store(&call->out, row * width + j, j < width / lanes * lanes ? y[j] : 0);
    }
    free(floats);
    return LB_PLUGIN_OK;
}

static int plain(void *state, const lb_plugin_call *call) {
    (void)state;
    return run_rows(call, 1);
}

static int no_tail(void *state, const lb_plugin_call *call) {
    (void)state;
    return run_rows(call, 8);
}

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugins[] = {{.abi = LB_PLUGIN_ABI, .name = "plain", .run = plain},
                                        {.abi = LB_PLUGIN_ABI, .name = "no-tail", .run = no_tail}};
    return index < 2 ? &plugins[index] : NULL;
}
