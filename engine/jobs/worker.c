#include "engine/jobs/worker.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "engine/run/chunk.h"
#include "engine/run/search.h"

/* Enough to exercise the kernels' parallel paths without crowding the other workers. */
enum { KERNEL_THREADS = 3 };

int lb_core_count(void) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return CPU_COUNT(&cores);
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

static bool transfer(int socket, void *data, size_t size, bool sending) {
    for (size_t done = 0; done < size;) {
        ssize_t now = sending ? send(socket, (char *)data + done, size - done, MSG_NOSIGNAL)
                              : recv(socket, (char *)data + done, size - done, 0);
        if (now == 0 || (now < 0 && errno != EINTR))
            return false;
        done += now > 0 ? (size_t)now : 0;
    }
    return true;
}

static bool send_row(int socket, const lb_runner *runner, size_t row) {
    const lb_evidence *evidence = lb_witness_evidence(runner->witness[row]);
    lb_tally *tally = runner->tally[row];
    tally->evidence_bytes = (uint32_t)lb_evidence_bytes(evidence);
    return transfer(socket, tally, lb_tally_bytes(tally->stretch_count), true) &&
           transfer(socket, (void *)evidence, tally->evidence_bytes, true);
}

typedef struct {
    int ends[2]; /* of the socket: the parent's, and the worker's */
    lb_pulse *pulse;
    const lb_plan *plan;
    const lb_oracle_options *options;
} service;

static int serve(void *context) {
    const service *it = context;
    int socket = it->ends[1];
    close(it->ends[0]);
    lb_runner *runner = NULL;
    lb_task task;
    pid_t own = getpid();
    lb_set_threads(KERNEL_THREADS);
    while (transfer(socket, &task, sizeof task, false)) {
        const lb_case *c = it->plan->cases[task.case_index];
        if (!runner || runner->c != c) {
            lb_runner_free(runner);
            if (!(runner = lb_runner_new(c, it->options, it->pulse)))
                return ENOMEM;
        }
        runner->rows = task.rows;
        runner->shifts = task.shifts;
        if (task.probe.count && !task.probe.step && lb_is_searched(c, task.probe.first))
            lb_probe_search(runner, (size_t)__builtin_ctz(task.rows), task.probe.first);
        else if (task.probe.count)
            lb_probe(runner, (size_t)__builtin_ctz(task.rows), task.probe);
        else
            lb_run_chunk(runner, task.chunk, task.rows);
        if (getpid() != own) /* a kernel forked, and the child returned too */
            return 0;
        for (size_t k = 0; k < c->row_count; k++)
            if (task.rows >> k & 1 && !send_row(socket, runner, k))
                return EPIPE;
    }
    lb_runner_free(runner);
    lb_kernels_close();
    return 0;
}

static bool start(lb_worker *worker, const lb_plan *plan, const lb_oracle_options *options,
                  lb_error *error) {
    service it = {.pulse = lb_share_memory(sizeof(lb_pulse)), .plan = plan, .options = options};
    if (!it.pulse || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, it.ends) != 0) {
        lb_error_set(error, "cannot start a worker: %s", strerror(errno));
        lb_unshare_memory(it.pulse, sizeof(lb_pulse));
        return false;
    }
    *worker = (lb_worker){.socket = it.ends[0], .pulse = it.pulse};
    bool started = lb_child_fork(&worker->child, serve, &it, error);
    close(it.ends[1]);
    return started;
}

uint64_t lb_foreign_kernels(const lb_case *c) {
    uint64_t sum = 0;
    for (size_t k = 0; k < c->row_count && c->rows[k].output == c->rows->output; k++)
        sum += c->rows[k].kernel.kind->open ? c->rows[k].kernel_id : 0;
    return sum;
}

bool lb_worker_give(lb_worker *worker, const lb_plan *plan, const lb_oracle_options *options,
                    lb_task task, lb_error *error) {
    if (!worker->pulse && !start(worker, plan, options, error))
        return false;
    worker->kernels = lb_foreign_kernels(plan->cases[task.case_index]);
    worker->busy = true;
    worker->task = task;
    worker->pulse->row = LB_MAX_ROWS; /* none has been called for this task */
    /* If the worker is gone, waiting for its answer finds that out. */
    transfer(worker->socket, &task, sizeof task, true);
    return true;
}

static bool receive_evidence(int socket, size_t bytes, lb_evidence **evidence) {
    return bytes >= sizeof **evidence && (*evidence = malloc(bytes)) &&
           transfer(socket, *evidence, bytes, false) && lb_evidence_bytes(*evidence) == bytes;
}

bool lb_worker_receive(lb_worker *worker, lb_tally *tally, lb_evidence **evidence) {
    free(*evidence);
    *evidence = NULL;
    return transfer(worker->socket, tally, sizeof *tally, false) &&
           tally->stretch_count <= LB_MAX_STRETCHES &&
           transfer(worker->socket, tally->stretches, tally->stretch_count * sizeof(lb_stretch),
                    false) &&
           (!tally->evidence_bytes ||
            receive_evidence(worker->socket, tally->evidence_bytes, evidence));
}

void lb_worker_dismiss(lb_worker *worker) {
    if (worker->pulse)
        shutdown(worker->socket, SHUT_WR);
}

int lb_worker_end(lb_worker *worker, double patience) {
    int status = lb_child_end(&worker->child, patience).status;
    if (!worker->pulse)
        return status;
    lb_error ignored;
    if (*worker->pulse->scratch.text)
        lb_remove_tree(worker->pulse->scratch.text, &ignored);
    close(worker->socket);
    lb_unshare_memory(worker->pulse, sizeof *worker->pulse);
    *worker = (lb_worker){0};
    return status;
}
