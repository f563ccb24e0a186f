/* rms_norm's backward pass, in the array ABI. */
#include <math.h>
#include <stddef.h>

void rms_norm_backward(const float *grad, const float *x, const float *w, float *dx, float *dw,
                       size_t n, size_t rows);
void rms_norm_backward(const float *grad, const float *x, const float *w, float *dx, float *dw,
                       size_t n, size_t rows) {
    for (size_t i = 0; i < n; i++)
        dw[i] = 0;
    for (size_t row = 0; row < rows; row++, grad += n, x += n, dx += n) {
        float squares = 0, along = 0;
        for (size_t i = 0; i < n; i++) {
            squares += x[i] * x[i];
            along += grad[i] * w[i] * x[i];
        }
        float scale = 1 / sqrtf(squares / (float)n + 1e-6F);
        for (size_t i = 0; i < n; i++) {
            dx[i] = scale * (grad[i] * w[i] - x[i] * scale * scale * along / (float)n);
            dw[i] += grad[i] * x[i] * scale;
        }
    }
}
