#include "engine/kernels/dump.h"

#include "core/plural.h"
#include "core/random.h"
#include "io/arrays/bundle.h"

static bool prepare(lb_kernel *kernel, const lb_op *op, const lb_params *params, lb_arena *arena,
                    lb_error *error) {
    int files = 0;
    while (kernel->words && kernel->words[files])
        files++;
    if (kernel->words && files != op->outputs)
        return lb_fail(error, "%s has %d output%s, so a dump needs as many files, and not %d",
                       op->name, op->outputs, lb_plural(op->outputs), files);
    if (kernel->name && op->outputs > 1)
        return lb_fail(error,
                       "one column cannot hold several outputs; name the columns after them");
    kernel->path = kernel->words ? kernel->words[params->output] : kernel->path;
    if (kernel->recorded != LB_OK)
        return true;
    lb_array_file *file = lb_arena_alloc(arena, 1, sizeof *file);
    if (!(kernel->file = file))
        return lb_out_of_memory(error);
    return lb_open_operand(
        arena, (lb_file_choice){kernel->path, kernel->name, (lb_file_format)kernel->variant}, op,
        params, LB_OUT + params->output, file, error);
}

static bool describe_file(const lb_kernel *kernel, lb_fingerprints *known, uint64_t *id,
                          lb_error *error) {
    uint64_t hash = 0;
    if (!kernel->file && kernel->recorded == LB_OK) /* its row is an error */
        return true;
    const char *key = kernel->file ? kernel->file->key : NULL;
    bool ok = lb_fingerprint(known, key ? lb_array_path(kernel->file).text : kernel->path,
                             LB_DATA_FILE, &hash, error);
    *id = lb_hash(*id, key ? lb_hash_text(hash, key) : hash);
    if (!ok || !kernel->needed)
        return ok;
    ok = lb_fingerprint(known, lb_array_path(kernel->needed).text, LB_DATA_FILE, &hash, error);
    *id = lb_hash(*id, lb_hash_text(hash, kernel->needed->key ? kernel->needed->key : ""));
    return ok;
}

static bool describe(const lb_kernel *kernel, lb_fingerprints *known, uint64_t *id,
                     lb_error *error) {
    for (size_t i = 0; i < kernel->part_count; i++)
        if (!describe_file(&kernel->parts[i], known, id, error))
            return false;
    return kernel->parts || describe_file(kernel, known, id, error);
}

static bool read_output(const lb_kernel *kernel, const lb_array_file *file, const lb_call *call,
                        int output, lb_error *error) {
    uint64_t first = kernel->parts ? 0
                     : call->turn  ? call->turn->start[LB_STORED + output]
                                   : call->position;
    size_t count = lb_results_in(call, output);
    return !file || first + count > file->count ||
           lb_array_read(file, first, count, call->operand[LB_OUT + output].data, error);
}

static bool run(const lb_kernel *kernel, const lb_opened *opened, const lb_call *call,
                lb_reply *reply, lb_error *error) {
    (void)opened;
    const lb_kernel *part = kernel->parts ? &kernel->parts[call->turn->start[LB_CALLS]] : kernel;
    reply->status = (int)part->recorded;
    return read_output(kernel, part->file, call, call->output, error) &&
           read_output(kernel, part->needed, call, lb_output_needed(call->op, call->output), error);
}

/* A key may have slashes of its own. */
static const char *label_of(const char *path) {
    const char *start = lb_key_in(path);
    if (!start)
        return lb_base_name(path);
    while (start > path && start[-1] != '/')
        start--;
    return start;
}

lb_kernel lb_dump_kernel(lb_file_choice file) {
    static const lb_kernel_kind kind = {
        .is_recording = true, .prepare = prepare, .describe = describe, .call = run};
    return (lb_kernel){.kind = &kind,
                       .label = label_of(file.path),
                       .has_shapes = true,
                       .variant = (int)file.format,
                       .path = file.path,
                       .name = file.column};
}
