#include "engine/kernels/served.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/array.h"
#include "engine/kernels/laid_out.h"

enum { ALIGNMENT = 64, REQUEST_BYTES = (2 * LB_OPERANDS * (LB_MAX_RANK + 1) + 1) * 24 + 576 };
enum {
    DECLINED = 16,
    MISSHAPEN = 32,
    UNMADE = 64,
    ERRED = 128
}; /* in an answer, beside the flags */

/* A worker's own way to the server. It has none while `memory` is null. */
typedef struct {
    int socket;
    char *memory;
    size_t bytes;
} connection;

bool lb_has_server(lb_error *error) {
    int type = 0;
    return (getsockopt(STDIN_FILENO, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) == 0 &&
            type == SOCK_SEQPACKET) ||
           lb_fail(error, "serve and --served are for the Python package, which gives them a "
                          "socket as standard input");
}

/* `pair` is null, or has two descriptors to go with the text. */
static bool send_packet(int socket, const char *text, const int *pair) {
    _Alignas(struct cmsghdr) char room[CMSG_SPACE(2 * sizeof(int))] = "";
    struct msghdr packet = {.msg_iov = &(struct iovec){(void *)text, strlen(text)},
                            .msg_iovlen = 1,
                            .msg_control = pair ? room : NULL,
                            .msg_controllen = pair ? sizeof room : 0};
    if (pair) {
        struct cmsghdr *rights = (struct cmsghdr *)room;
        rights->cmsg_len = CMSG_LEN(2 * sizeof(int));
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(rights), pair, 2 * sizeof(int));
    }
    return TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL)) >= 0;
}

bool lb_tell_server(const char *text) {
    return send_packet(STDIN_FILENO, text, NULL);
}

static void hang_up(connection *it) {
    if (it->memory) {
        munmap(it->memory, it->bytes);
        close(it->socket);
    }
    *it = (connection){0};
}

/* The memory of a connection never grows, so a larger call gets a new one. */
static bool reserve(connection *it, size_t bytes, lb_error *error) {
    if (it->memory && bytes <= it->bytes)
        return true;
    hang_up(it);
    int file = memfd_create("lastbit", MFD_CLOEXEC), ends[2];
    char *memory = file >= 0 && ftruncate(file, (off_t)bytes) == 0
                       ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    bool paired =
        memory != MAP_FAILED && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
    bool ok = (paired && send_packet(STDIN_FILENO, "kernel", (int[]){ends[1], file})) ||
              lb_fail(error, "cannot share %zu bytes with the kernel's process: %s", bytes,
                      strerror(errno));
    if (file >= 0)
        close(file);
    if (paired)
        close(ends[1]);
    if (memory != MAP_FAILED)
        *it = (connection){paired ? ends[0] : -1, memory, bytes};
    if (!ok)
        hang_up(it);
    return ok;
}

/* A packed operand is a row of bytes, unless it has blocks or a layout: then each of its rows is.
 */
static lb_operand as_shared(const lb_call *call, int index) {
    lb_operand it = call->operand[index];
    it.packed = lb_is_packed(&call->params, index);
    return it;
}

/* Returns the bytes that the call needs, which are never 0. */
static size_t lay_out(const lb_call *call, size_t *offset, char *request) {
    size_t end = 0;
    lb_append(request, REQUEST_BYTES, "%" PRIu64, call->position);
    if (call->repeat)
        lb_append(request, REQUEST_BYTES, ",%d,%u,%s,%u,%d", call->output, call->repeat->number,
                  call->repeat->layout ? call->repeat->layout : "dense", call->repeat->inputs,
                  call->repeat->is_among_few);
    lb_append(request, REQUEST_BYTES, ":");
    LB_EACH_OPERAND (i, call->op) {
        lb_operand operand = as_shared(call, i);
        size_t bytes = lb_operand_bytes(&operand);
        lb_shape shape = lb_stored_shape(call, i);
        if (operand.packed && (operand.capacity || call->op->scheme) &&
            shape.extent[shape.rank - 1] % 2 == 0)
            shape.extent[shape.rank - 1] /= 2;
        else if (operand.packed)
            shape = lb_vector_shape((int64_t)bytes);
        lb_append(request, REQUEST_BYTES, " %zu:", offset[i] = end);
        for (int axis = 0; axis < shape.rank; axis++)
            lb_append(request, REQUEST_BYTES, "%s%" PRId64, axis ? "x" : "", shape.extent[axis]);
        end += (bytes / ALIGNMENT + 1) * ALIGNMENT;
    }
    if (call->turn)
        lb_append(request, REQUEST_BYTES, "\nthe family %s with %s", call->turn->name,
                  call->turn->sizes);
    if (call->params.has_layouts) {
        lb_append(request, REQUEST_BYTES, call->turn ? "\n" : "\n\n");
        LB_EACH_OPERAND (i, call->op)
            lb_append(request, REQUEST_BYTES, " %d:%s", lb_is_laid_out(&call->params, i),
                      call->operand[i].shape.rank ? lb_format_shape(&call->operand[i].shape).text
                                                  : "");
    }
    return end;
}

static bool run(const lb_kernel *kernel, const lb_opened *opened, const lb_call *call,
                lb_reply *reply, lb_error *error) {
    connection *it = opened->state;
    size_t offset[LB_OPERANDS] = {0};
    char request[REQUEST_BYTES] = "";
    char answer[sizeof reply->message];
    if (!reserve(it, lay_out(call, offset, request), error))
        return false;
    for (int i = 0; i < call->op->inputs && !kernel->variant; i++) {
        lb_operand in = as_shared(call, i);
        if (in.packed)
            lb_array_pack(in.data, lb_stored_count(&in), (uint8_t *)it->memory + offset[i]);
        else
            memcpy(it->memory + offset[i], in.data, lb_operand_bytes(&in));
    }
    ssize_t length = send_packet(it->socket, request, NULL)
                         ? TEMP_FAILURE_RETRY(recv(it->socket, answer, sizeof answer - 1, 0))
                         : 0;
    if (length < 1)
        return lb_fail(error, "the process of %s has gone", kernel->label);
    if (*answer & (DECLINED | MISSHAPEN | UNMADE | ERRED)) {
        reply->status = *answer & ERRED ? LB_PLUGIN_ERROR : LB_PLUGIN_UNSUPPORTED;
        reply->misshapen = *answer & MISSHAPEN;
        reply->unmade = *answer & UNMADE;
        lb_append(reply->message, sizeof reply->message, "%.*s", (int)length - 1, answer + 1);
        return true;
    }
    reply->raised = (unsigned)*answer;
    answer[length] = '\0';
    reply->own_seconds = 1e-9 * (double)strtoull(answer + 1, NULL, 10);
    for (int i = LB_OUT; i < LB_OUT + call->op->outputs; i++) {
        lb_operand out = as_shared(call, i);
        if (out.packed)
            lb_array_unpack(it->memory + offset[i], lb_results_in(call, i - LB_OUT), out.data);
        else
            memcpy(out.data, it->memory + offset[i], lb_operand_bytes(&out));
    }
    return true;
}

static bool open_kernel(const lb_kernel *kernel, lb_opened *opened, lb_reply *reply,
                        lb_error *error) {
    (void)kernel, (void)reply;
    return (opened->state = calloc(1, sizeof(connection))) || lb_out_of_memory(error);
}

static void close_kernel(const lb_opened *opened) {
    hang_up(opened->state);
    free(opened->state);
}

lb_kernel lb_served_kernel(const char *label) {
    static const lb_kernel_kind kind = {
        .reports_flags = true, .open = open_kernel, .call = run, .close = close_kernel};
    return (lb_kernel){
        .kind = &kind, .label = label, .has_shapes = true, .repeats = LB_REPEATS_WITH_LAYOUTS};
}
