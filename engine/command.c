/* A program as a kernel: the inputs go into files, it runs without a shell, and its output file is
 * read back. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/names.h"
#include "engine/worker.h"

enum { STATUS = LB_OPERANDS, ERRORS, FILES, KEPT_BYTES = 400 };

typedef struct {
    const lb_kernel *kernel;
    const lb_call *call;
    lb_arena arena;
    lb_path file[FILES];
} invocation;

bool lb_command_mentions(const lb_kernel *kernel, const char *placeholder) {
    for (const char *const *word = kernel->words; *word; word++)
        if (strstr(*word, placeholder))
            return true;
    return false;
}

/* What a word becomes. Braces that are no placeholder stay, so code can be an argument. */
static char *expand(invocation *it, const char *word) {
    const lb_call *call = it->call;
    char count[24] = "";
    lb_append(count, sizeof count, "%" PRId64, call->count);
    lb_shape_text shapes[] = {lb_format_shape(&call->operand[0].shape),
                              lb_format_shape(&call->operand[1].shape)};
    const char *const table[][2] = {{"{in0}", it->file[0].text},
                                    {"{in1}", it->file[1].text},
                                    {"{out}", it->file[LB_OUT].text},
                                    {"{status}", it->file[STATUS].text},
                                    {"{n}", count},
                                    {"{shape0}", shapes[0].text},
                                    {"{shape1}", shapes[1].text},
                                    {"{op}", call->op->name},
                                    {"{type}", lb_types[call->params.type].name},
                                    {"{to}", lb_types[call->params.to].name},
                                    {"{mode}", lb_mode_names[call->params.mode]},
                                    {"{sat}", call->params.sat ? "true" : "false"}};
    char *text = lb_arena_print(&it->arena, "%s", "");
    while (text && *word) {
        size_t i = 0, plain = 1 + strcspn(word + 1, "{");
        while (i < LB_COUNT(table) && strncmp(word, table[i][0], strlen(table[i][0])) != 0)
            i++;
        bool found = i < LB_COUNT(table);
        text = found ? lb_arena_print(&it->arena, "%s%s", text, table[i][1])
                     : lb_arena_print(&it->arena, "%s%.*s", text, (int)plain, word);
        word += found ? strlen(table[i][0]) : plain;
    }
    return text;
}

static bool write_inputs(invocation *it, const char *folder, lb_error *error) {
    static const char *const names[][FILES] = {
        {"in0.bin", "in1.bin", "out.bin", "status", "errors"},
        {"in0.npy", "in1.npy", "out.npy", "status", "errors"}};
    for (int i = 0; i < FILES; i++) {
        if (!lb_path_join(&it->file[i], folder, names[it->kernel->npy][i], error))
            return false;
        if (unlink(it->file[i].text) != 0 && errno != ENOENT) /* no result may outlive its call */
            return lb_fail_on_file(error, "remove", it->file[i].text);
    }
    for (int i = 0; i < it->call->op->inputs; i++) {
        const lb_operand *operand = &it->call->operand[i];
        FILE *file = lb_file_create(it->file[i].text, error);
        if (!file)
            return false;
        if (it->kernel->npy)
            lb_npy_write_header(file, operand->type, &operand->shape);
        fwrite(operand->data, 1, lb_operand_bytes(operand), file);
        if (!lb_file_close(file, it->file[i].text, error))
            return false;
    }
    return true;
}

static bool run(invocation *it, int *status, lb_error *error) {
    size_t count = 0;
    while (it->kernel->words[count])
        count++;
    char **words = lb_arena_alloc(&it->arena, count + 1, sizeof *words);
    for (size_t i = 0; words && i < count; i++)
        words = (words[i] = expand(it, it->kernel->words[i])) ? words : NULL;
    posix_spawn_file_actions_t actions;
    if (!words || !words[0] || posix_spawn_file_actions_init(&actions) != 0)
        return lb_out_of_memory(error);
    pid_t pid = 0;
    signal(SIGCHLD, SIG_DFL); /* if another kernel has it ignored, the status would be lost */
    int problem;
    if (!(problem =
              posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0)) &&
        !(problem = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, it->file[ERRORS].text,
                                                     O_WRONLY | O_CREAT, 0600)) &&
        !(problem =
              posix_spawn_file_actions_addchdir_np(&actions, lb_anchored(it->kernel->folder).text)))
        problem = posix_spawnp(&pid, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!problem && waitpid(pid, status, 0) < 0)
        problem = errno == EINTR ? 0 : errno;
    return !problem || lb_fail(error, "cannot run %s: %s", words[0], strerror(problem));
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
    reply->status = LB_PROGRAM_FAILED;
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

static bool read_result(const invocation *it, lb_reply *reply, lb_error *error) {
    const lb_operand *out = &it->call->operand[LB_OUT];
    lb_array_file file = {
        .path = it->file[LB_OUT].text, .type = out->type, .format = LB_RAW_OR_NPY};
    lb_status status;
    if (!lb_read_status(it->file[STATUS].text, &status, error))
        return false;
    reply->status = (int)status;
    if (status != LB_OK)
        return true;
    if (access(file.path, F_OK) != 0)
        return lb_fail(error, "%s wrote no {out}", it->kernel->label);
    return lb_array_open(&file, error) &&
           lb_array_expect(&file, (uint64_t)it->call->count, &out->shape, error) &&
           lb_array_read(&file, 0, file.count, out->data, error);
}

bool lb_command_call(const lb_kernel *kernel, const lb_call *call, lb_path *scratch,
                     lb_reply *reply, lb_error *error) {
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
    bool ok = write_inputs(&it, scratch->text, error) && run(&it, &status, error);
    lb_arena_free(&it.arena);
    if (ok && status != 0)
        keep_errors(&it, status, reply);
    return ok && (status != 0 || read_result(&it, reply, error));
}
