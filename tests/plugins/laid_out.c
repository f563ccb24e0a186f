/* Products of f32 matrices in `nz` and `zn`, with offsets from the table of docs/layout.md. */
#include <lastbit/plugin.h>

enum { SIDE = 16, C0 = 8 };

typedef struct {
    float *data;
    int64_t rows, cols, c0;
    char order; /* the first letter of "nz" or "zn"; 0 if it is row-major */
} matrix;

static int64_t padded(int64_t x, int64_t step) {
    return (x + step - 1) / step * step;
}

static float *at(const matrix *m, int64_t r, int64_t c) {
    return m->data +
           (m->order == 'n'   ? r * m->c0 + c % m->c0 + c / m->c0 * m->c0 * padded(m->rows, SIDE)
            : m->order == 'z' ? c * m->c0 + r % m->c0 + r / m->c0 * m->c0 * padded(m->cols, SIDE)
                              : r * m->cols + c);
}

static void multiply(const matrix *a, const matrix *b, const matrix *out, int64_t depth) {
    for (int64_t i = 0; i < a->rows; i++)
        for (int64_t j = 0; j < b->cols; j++) {
            float sum = 0;
            for (int64_t k = 0; k < depth; k++)
                sum += *at(a, i, k) * *at(b, k, j);
            *at(out, i, j) = sum;
        }
}

/* It loads only the real part of each tile, and multiplies all that the buffers hold. */
static void multiply_stale(const matrix *a, const matrix *b, const matrix *out) {
    for (int64_t i = 0; i < a->rows; i++)
        for (int64_t j = 0; j < b->cols; j++) {
            float sum = 0, row[C0] = {0}, col[C0] = {0};
            for (int64_t k = 0; k < padded(a->cols, C0); k++) {
                row[k % C0] = k < a->cols ? *at(a, i, k) : row[k % C0];
                col[k % C0] = k < a->cols ? *at(b, k, j) : col[k % C0];
                sum += row[k % C0] * col[k % C0];
            }
            *at(out, i, j) = sum;
        }
}

static int64_t count_matrices(const lb_plugin_tensor *tensor) {
    int64_t count = 1;
    for (int64_t axis = 0; axis < tensor->rank - 2; axis++)
        count *= tensor->shape[axis];
    return count;
}

/* Leading axes that are missing are broadcast. */
static matrix nth(const lb_plugin_tensor *tensor, const lb_plugin_layout *layout, int64_t n) {
    int64_t count = count_matrices(tensor);
    return (matrix){(float *)tensor->data + n % count * (layout->capacity / count),
                    tensor->shape[tensor->rank - 2], tensor->shape[tensor->rank - 1], layout->c0,
                    *(layout->pattern ? layout->pattern : "")};
}

typedef enum { SOUND, READS_PADDING, STALE, LEAVES_PADDING } manner;

static int run(const lb_plugin_call *call, manner how) {
    if (how != LEAVES_PADDING)
        memset(call->out.data, 0, (size_t)call->count * sizeof(float));
    for (int64_t n = 0; n < count_matrices(&call->out); n++) {
        matrix a = nth(&call->inputs[0], &call->input_layouts[0], n),
               b = nth(&call->inputs[1], &call->input_layouts[1], n),
               out = nth(&call->out, call->output_layouts, n);
        if (how == STALE)
            multiply_stale(&a, &b, &out);
        else
            multiply(&a, &b, &out, how == READS_PADDING ? padded(a.cols, a.c0) : a.cols);
    }
    return LB_PLUGIN_OK;
}

#define RUN(name, how)                                                                             \
    static int name(void *state, const lb_plugin_call *call) {                                     \
        (void)state;                                                                               \
        return run(call, how);                                                                     \
    }

RUN(sound, SOUND)
RUN(reads_padding, READS_PADDING)
RUN(stale, STALE)
RUN(leaves_padding, LEAVES_PADDING)

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin all[] = {{LB_PLUGIN_ABI, "sound", sound, NULL, NULL},
                                    {LB_PLUGIN_ABI, "reads_padding", reads_padding, NULL, NULL},
                                    {LB_PLUGIN_ABI, "stale", stale, NULL, NULL},
                                    {LB_PLUGIN_ABI, "leaves_padding", leaves_padding, NULL, NULL}};
    return (size_t)index < sizeof all / sizeof *all ? &all[index] : NULL;
}

/* These have the array ABI, and take one matrix. */
void product(float *a, float *b, float *out, size_t m, size_t k, size_t n);
void product(float *a, float *b, float *out, size_t m, size_t k, size_t n) {
    memset(out, 0, (size_t)(padded((int64_t)m, SIDE) * padded((int64_t)n, C0)) * sizeof *out);
    multiply(&(matrix){a, (int64_t)m, (int64_t)k, C0, 'n'},
             &(matrix){b, (int64_t)k, (int64_t)n, C0, 'z'},
             &(matrix){out, (int64_t)m, (int64_t)n, C0, 'n'}, (int64_t)k);
}

void row_dots(float *a, const float *b, float *out, size_t n, size_t rows);
void row_dots(float *a, const float *b, float *out, size_t n, size_t rows) {
    for (size_t i = 0; i < rows; i++) {
        out[i] = 0;
        for (size_t j = 0; j < n; j++)
            out[i] +=
                *at(&(matrix){a, (int64_t)rows, (int64_t)n, C0, 'n'}, (int64_t)i, (int64_t)j) *
                b[i * n + j];
    }
}
