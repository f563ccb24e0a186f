#include "engine/kernels/command.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/clock.h"
#include "engine/kernels/command_id.h"
#include "engine/kernels/laid_out.h"
#include "engine/ops/blocks.h"
#include "engine/ops/fields.h"
#include "io/child.h"
#include "ref/formulas/names.h"
#include "ref/tensors/extents.h"

enum { STATUS = LB_OPERANDS, ERRORS, FILES, KEPT_BYTES = 400 };

typedef struct {
    const lb_kernel *kernel;
    const lb_call *call;
    lb_arena arena;
    lb_path file[FILES];
    lb_extents extents; /* if the op has a band */
} invocation;

static const char *file_name(int file) {
    return file < LB_OPERANDS ? lb_operand_names[file] : file == STATUS ? "status" : "errors";
}

static bool mentions(const lb_kernel *kernel, const char *placeholder) {
    for (const char *const *word = kernel->words; *word; word++)
        if (strstr(*word, placeholder))
            return true;
    return false;
}

static const char *parameter_of(invocation *it, const char *name) {
    lb_parameters list;
    lb_list_parameters(it->call->params.parameters, &list, &(lb_error){""});
    for (int i = 0; i < list.count; i++)
        if (strcmp(name, list.item[i].name.text) == 0)
            return lb_arena_print(&it->arena, "%s", list.item[i].value);
    return NULL;
}

/* Those that only an op over tensors has: {size_n} for each letter, {items}, {out_shape} and so on.
 */
static const char *extent_of(invocation *it, const char *name) {
    const lb_call *call = it->call;
    if (!lb_op_is_over_tensors(call->op))
        return NULL;
    for (int i = LB_OUT; i < LB_OUT + call->op->outputs; i++)
        if (strncmp(name, file_name(i), strlen(file_name(i))) == 0 &&
            strcmp(name + strlen(file_name(i)), "_shape") == 0)
            return lb_arena_print(&it->arena, "%s", lb_format_shape(&call->operand[i].shape).text);
    bool is_size = strncmp(name, "size_", 5) == 0 && name[5] >= 'a' && name[5] <= 'z' && !name[6];
    int64_t size = is_size                      ? it->extents.size[name[5] - 'a']
                   : strcmp(name, "items") == 0 ? it->extents.items
                                                : 0;
    return size ? lb_arena_print(&it->arena, "%" PRId64, size) : NULL;
}

/* What the placeholder of this name stands for; null if there is none, or no memory. */
static const char *value_of(invocation *it, const char *name) {
    const lb_call *call = it->call;
    for (int i = 0; i < FILES - 1; i++) {
        if (strcmp(name, file_name(i)) == 0)
            return it->file[i].text;
        if (i < LB_MAX_INPUTS && strncmp(name, "shape", 5) == 0 && name[5] == '0' + i && !name[6])
            return lb_arena_print(&it->arena, "%s", lb_format_shape(&call->operand[i].shape).text);
    }
    for (const lb_field *field = lb_param_fields; field->name; field++) {
        lb_field_text value = lb_field_print(field, &call->params);
        if (field->uses & LB_PLACEHOLDER && strcmp(name, field->name) == 0 &&
            (field->uses & LB_OF_ALL || lb_op_has_field(call->op, name)))
            return *value.text                   ? lb_arena_print(&it->arena, "%s", value.text)
                   : field->kind == LB_AXIS_LIST ? "-1"
                                                 : "false";
    }
    if (call->params.has_layouts && strcmp(name, "layouts") == 0)
        return lb_arena_print(&it->arena, "%s", lb_format_layouts(call->op, &call->params).text);
    const char *parameter = parameter_of(it, name);
    return strcmp(name, "op") == 0  ? call->op->name
           : strcmp(name, "n") == 0 ? lb_arena_print(&it->arena, "%" PRId64, call->count)
           : parameter              ? parameter
                                    : extent_of(it, name);
}

/* What a word becomes. Braces that are no placeholder stay, so code can be an argument. */
static const char *expand(invocation *it, const char *word) {
    const char *text = "";
    for (size_t length; text && *word; word += length) {
        char name[32] = "";
        length = 1 + strcspn(word + 1, "{}");
        if (*word == '{' && word[length] == '}')
            lb_append(name, sizeof name, "%.*s", (int)length++ - 1, word + 1);
        const char *value = value_of(it, name);
        text = lb_arena_print(&it->arena, "%s%.*s", text, value ? INT_MAX : (int)length,
                              value ? value : word);
    }
    return text;
}

static bool write_inputs(invocation *it, const char *folder, lb_error *error) {
    bool npy = it->kernel->variant == LB_NPY;
    for (int i = 0; i < FILES; i++) {
        char name[16] = "";
        lb_append(name, sizeof name, "%s%s", file_name(i),
                  i >= LB_OPERANDS ? ""
                  : npy            ? ".npy"
                                   : ".bin");
        if (!lb_path_join(&it->file[i], folder, name, error))
            return false;
        if (unlink(it->file[i].text) != 0 && errno != ENOENT) /* no result may outlive its call */
            return lb_fail_on_file(error, "remove", it->file[i].text);
    }
    for (int i = 0; i < it->call->op->inputs; i++) {
        const lb_operand *operand = &it->call->operand[i];
        FILE *file = lb_file_create(it->file[i].text, error);
        if (!file)
            return false;
        int64_t count = (int64_t)lb_stored_count(operand);
        bool packed = lb_is_packed(&it->call->params, i);
        lb_shape shape = packed ? lb_vector_shape((count + 1) / 2) : lb_stored_shape(it->call, i);
        if (npy)
            lb_npy_write_header(file, operand->type, &shape);
        lb_array_write(file, operand->type, packed, operand->data, (size_t)count);
        if (!lb_file_close(file, it->file[i].text, error))
            return false;
    }
    return true;
}

static bool start(invocation *it, int *status, lb_error *error) {
    size_t count = 0;
    while (it->kernel->words[count])
        count++;
    const char **words = lb_arena_alloc(&it->arena, count + 1, sizeof *words);
    for (size_t i = 0; words && i < count; i++)
        words = (words[i] = expand(it, it->kernel->words[i])) ? words : NULL;
    if (!words || !words[0])
        return lb_out_of_memory(error);
    int errors = open(it->file[ERRORS].text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (errors < 0)
        return lb_fail_on_file(error, "write", it->file[ERRORS].text);
    lb_child child;
    bool started =
        lb_child_spawn(&child, &(lb_program){words, it->kernel->path, .errors = errors}, error);
    close(errors);
    *status = lb_child_end(&child, INFINITY).status; /* the worker's parent keeps the time */
    return started || lb_fail_in(error, "cannot run %s", words[0]);
}

/* The end of it is where programs put the cause. */
static void keep_errors(const invocation *it, int status, lb_reply *reply) {
    char text[KEPT_BYTES + 1] = "";
    FILE *file = fopen(it->file[ERRORS].text, "re");
    if (file) {
        if (fseek(file, -KEPT_BYTES, SEEK_END) != 0)
            rewind(file);
        size_t length = fread(text, 1, KEPT_BYTES, file);
        for (size_t i = 0; i < length; i++)
            text[i] = text[i] != '\n' && text[i] ? text[i] : i + 1 < length ? ' ' : '\0';
        fclose(file);
    }
    reply->died = status;
    lb_append(reply->message, sizeof reply->message, "%s%s%s", lb_describe_end(status).text,
              *text ? ": " : "", text);
}

bool lb_read_status(const char *path, lb_status *status, lb_error *error) {
    static const char *const names[] = {"ok", "invalid", "inner", "0", "1", "2", NULL};
    char text[32] = "";
    FILE *file = fopen(path, "re");
    *status = LB_OK;
    if (!file)
        return errno == ENOENT || lb_fail_on_file(error, "read", path);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    char *word = text + strspn(text, " \t\r\n\xef\xbb\xbf");
    word[strcspn(word, " \t\r\n")] = '\0';
    for (int i = 0; names[i]; i++) {
        *status = (lb_status)(i % (LB_INNER + 1));
        if (strcasecmp(word, names[i]) == 0)
            return true;
    }
    return lb_fail(error, "%s says \"%s\"; a status is ok, invalid or inner, or 0, 1 or 2", path,
                   word);
}

static bool read_output(const invocation *it, int operand, lb_error *error) {
    const lb_operand *out = &it->call->operand[operand];
    lb_array_file file = {.path = it->file[operand].text,
                          .type = out->type,
                          .format = LB_RAW_OR_NPY,
                          .of_results = true,
                          .packed = lb_is_packed(&it->call->params, operand)};
    if (access(file.path, F_OK) != 0)
        return lb_fail(error, "%s wrote no {%s}", it->kernel->label, file_name(operand));
    size_t count = lb_results_in(it->call, operand - LB_OUT);
    if (!lb_array_open(&file, error))
        return false;
    if (!lb_array_expect(&file, count, out->capacity ? NULL : &out->shape, error))
        return out->capacity &&
               lb_fail_in(error, "%s", lb_describe_layout(it->call, operand).message);
    return lb_array_read(&file, 0, count, out->data, error);
}

static bool read_result(const invocation *it, lb_reply *reply, lb_error *error) {
    lb_status status;
    if (!lb_read_status(it->file[STATUS].text, &status, error))
        return false;
    reply->status = (int)status;
    for (int i = 0; i < it->call->op->outputs && status == LB_OK; i++)
        if (!read_output(it, LB_OUT + i, error))
            return false;
    return true;
}

static lb_fit fit(const lb_kernel *kernel, const lb_op *op, const lb_params *params,
                  const lb_placement *placement, lb_error *why) {
    (void)placement;
    char parameter[32] = "";
    lb_append(parameter, sizeof parameter, "{%s}", op->parameter ? op->parameter : "");
    if (op->parameter && !*params->constant && mentions(kernel, parameter)) {
        lb_error_set(why,
                     "a word of %s has %s, whose default is no plain number; give the case its %s",
                     kernel->label, parameter, op->parameter);
        return LB_LACKS;
    }
    for (int i = LB_OUT + 1; i < LB_OUT + op->outputs; i++) {
        char placeholder[16] = "";
        lb_append(placeholder, sizeof placeholder, "{%s}", file_name(i));
        if (!mentions(kernel, placeholder)) {
            lb_error_set(why, "no word of %s has %s, the file for the output %s", kernel->label,
                         placeholder, op->operand[i].name);
            return LB_LACKS;
        }
    }
    return LB_FITS;
}

static bool run(const lb_kernel *kernel, const lb_opened *opened, const lb_call *call,
                lb_reply *reply, lb_error *error) {
    (void)opened;
    lb_path *scratch = call->scratch;
    const char *base = getenv("TMPDIR");
    if (!*scratch->text) {
        if (!lb_path_join(scratch, base && *base == '/' ? base : "/tmp", "lastbit-XXXXXX", error))
            return false;
        if (!mkdtemp(scratch->text)) {
            lb_fail_on_file(error, "create", scratch->text);
            *scratch->text = '\0';
            return false;
        }
    }
    invocation it = {.kernel = kernel, .call = call};
    int status = 0;
    lb_shape shape[LB_OPERANDS];
    for (int i = 0; i < call->op->inputs; i++)
        shape[i] = call->operand[i].shape;
    if (lb_op_has_referee(call->op))
        it.extents = lb_block_extents(shape);
    bool ok =
        (!lb_op_has_band(call->op) || lb_find_extents(&call->params, shape, &it.extents, error)) &&
        write_inputs(&it, scratch->text, error);
    double begun = lb_seconds();
    ok = ok && start(&it, &status, error);
    reply->own_seconds = lb_seconds() - begun;
    reply->was_started = true;
    lb_arena_free(&it.arena);
    if (ok && status != 0)
        keep_errors(&it, status, reply);
    ok = ok && (status != 0 || read_result(&it, reply, error));
    /* A program's way to decline a broadcast is to exit, or to write no fitting result. */
    if (call->repeat && call->repeat->inputs && (status ? WIFEXITED(status) : !ok)) {
        lb_append(reply->message, sizeof reply->message, "%s", ok ? "" : "no result of that shape");
        reply->died = 0;
        reply->status = LB_PLUGIN_UNSUPPORTED;
        return true;
    }
    return ok;
}

bool lb_command_kernel(const char *const *words, const char *folder, lb_file_format format,
                       lb_kernel *kernel, lb_error *error) {
    static const lb_kernel_kind kind = {.fit = fit, .describe = lb_describe_command, .call = run};
    *kernel = (lb_kernel){.kind = &kind,
                          .jobs = 1,
                          .repeats = LB_FEW_REPEATS,
                          .batch = LB_MAX_BATCH,
                          .variant = (int)format,
                          .path = folder,
                          .words = words};
    kernel->has_status = mentions(kernel, "{status}");
    kernel->has_shapes = format == LB_NPY || kernel->has_status || mentions(kernel, "{shape");
    return mentions(kernel, "{out}") ||
           lb_fail(error, "no word has {out}, the file that the program must write");
}
