// A plugin that runs CUDA's asinf, normcdfinvf and casts from f32 on a GPU. It takes well-formed
// calls only; cuda.lua has the cases. Without a GPU, every row is skipped with CUDA's reason.
#include <cstdio>
#include <cstring>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <lastbit/plugin.h>

namespace {

enum Function { ASIN, NDTRI, F16_RINT, F16_TRUNC, BF16_RINT };

const struct {
    const char *op, *to, *mode;
    size_t size;
} functions[] = {{"asin", "f32", nullptr, 4},
                 {"ndtri", "f32", nullptr, 4},
                 {"cast", "f16", "rint", 2},
                 {"cast", "f16", "trunc", 2},
                 {"cast", "bf16", "rint", 2}};

struct Buffers {
    float *in;
    void *out;
    int64_t capacity;
};

__global__ void compute(Function f, const float *x, void *y, int64_t count) {
    int64_t i = blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
    if (i >= count)
        return;
    if (f == ASIN || f == NDTRI)
        static_cast<float *>(y)[i] = f == ASIN ? asinf(x[i]) : normcdfinvf(x[i]);
    else if (f == BF16_RINT)
        static_cast<__nv_bfloat16 *>(y)[i] = __float2bfloat16_rn(x[i]);
    else
        static_cast<__half *>(y)[i] = f == F16_RINT ? __float2half_rn(x[i]) : __float2half_rz(x[i]);
}

int setup(lb_plugin_setup *setup) {
    static Buffers buffers;
    int devices = 0;
    cudaError_t error = cudaGetDeviceCount(&devices);
    setup->state = &buffers;
    if (error == cudaSuccess && devices > 0)
        return LB_PLUGIN_OK;
    snprintf(setup->message, LB_PLUGIN_MESSAGE_SIZE, "no GPU: %s", cudaGetErrorString(error));
    return LB_PLUGIN_UNSUPPORTED;
}

void teardown(void *state) {
    Buffers *buffers = static_cast<Buffers *>(state);
    cudaFree(buffers->in);
    cudaFree(buffers->out);
    *buffers = {};
}

cudaError_t launch(Buffers *buffers, Function f, const lb_plugin_call *call) {
    cudaError_t error;
    size_t count = size_t(call->count);
    if (call->count > buffers->capacity) {
        teardown(buffers);
        if ((error = cudaMalloc(&buffers->in, count * sizeof(float))) ||
            (error = cudaMalloc(&buffers->out, count * sizeof(float))))
            return error;
        buffers->capacity = call->count;
    }
    if ((error = cudaMemcpy(buffers->in, call->inputs[0].data, count * sizeof(float),
                            cudaMemcpyDefault)))
        return error;
    compute<<<unsigned((count + 255) / 256), 256>>>(f, buffers->in, buffers->out, call->count);
    if ((error = cudaGetLastError()))
        return error;
    return cudaMemcpy(call->out.data, buffers->out, count * functions[f].size, cudaMemcpyDefault);
}

int run(void *state, const lb_plugin_call *call) {
    const char *mode = lb_plugin_param(call, "mode"); // a cast always has one
    for (int f = ASIN; f <= BF16_RINT; f++) {
        if (strcmp(call->op, functions[f].op) || strcmp(call->inputs[0].type, "f32") ||
            strcmp(call->out.type, functions[f].to) || lb_plugin_param(call, "sat") ||
            (functions[f].mode && strcmp(mode, functions[f].mode)))
            continue;
        cudaError_t error = call->count > 0
                                ? launch(static_cast<Buffers *>(state), Function(f), call)
                                : cudaSuccess;
        if (error == cudaSuccess)
            return LB_PLUGIN_OK;
        snprintf(call->message, LB_PLUGIN_MESSAGE_SIZE, "%s", cudaGetErrorString(error));
        return LB_PLUGIN_ERROR;
    }
    return LB_PLUGIN_UNSUPPORTED;
}

} // namespace

const lb_plugin *lastbit_plugin(int index) {
    static const lb_plugin plugin = {LB_PLUGIN_ABI, "cuda", run, setup, teardown};
    return index == 0 ? &plugin : nullptr;
}
