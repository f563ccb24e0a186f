#include "engine/worker.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/clock.h"

/* Enough to exercise the kernels' parallel paths without crowding the other workers. */
enum { KERNEL_THREADS = 3 };

int lb_core_count(void) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return CPU_COUNT(&cores);
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

lb_end_text lb_describe_end(int status) {
    lb_end_text out = {""};
    if (WIFSIGNALED(status))
        lb_append(out.text, sizeof out.text, "killed by signal %d (%s)", WTERMSIG(status),
                  strsignal(WTERMSIG(status)));
    else
        lb_append(out.text, sizeof out.text, "exited with status %d", WEXITSTATUS(status));
    return out;
}

bool lb_ended_from_outside(const char *text) {
    const int signals[] = {SIGKILL, SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < 2 * LB_COUNT(signals); i++) {
        int number = signals[i / 2]; /* a shell passes its child's signal on as a status */
        lb_end_text end = lb_describe_end(i % 2 ? W_EXITCODE(128 + number, 0) : number);
        if (strncmp(text, end.text, strlen(end.text)) == 0)
            return true;
    }
    return false;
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

/* A group of its own lets the parent end whatever a kernel starts. */
void lb_become_worker(pid_t parent) {
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE,  SIGILL, SIGABRT,
                           SIGPIPE, SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < LB_COUNT(signals); i++)
        signal(signals[i], SIG_DFL); /* under a sanitizer a crash would look like exit 1 */
    signal(SIGTTOU, SIG_IGN); /* a kernel may print, although its group is in the background */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    lb_anchor_paths();
}

static int serve(int socket, lb_pulse *pulse, const lb_plan *plan,
                 const lb_oracle_options *options) {
    lb_runner *runner = NULL;
    lb_task task;
    pid_t own = getpid();
    lb_set_threads(KERNEL_THREADS);
    while (transfer(socket, &task, sizeof task, false)) {
        const lb_case *c = plan->cases[task.case_index];
        if (!runner || runner->c != c) {
            lb_runner_free(runner);
            if (!(runner = lb_runner_new(c, options, pulse)))
                return ENOMEM;
        }
        if (task.probe.count)
            lb_probe(runner, (size_t)__builtin_ctz(task.rows), task.probe);
        else
            lb_run_chunk(runner, task.chunk, task.rows);
        if (getpid() != own) /* a kernel forked, and the child returned too */
            return 0;
        for (size_t k = 0; k < c->row_count; k++)
            if (task.rows >> k & 1 &&
                !transfer(socket, runner->tally[k], lb_tally_bytes(runner->tally[k]->region_count),
                          true))
                return EPIPE;
    }
    lb_runner_free(runner);
    lb_kernels_close();
    fflush(NULL);
    return 0;
}

static bool start(lb_worker *worker, const lb_plan *plan, const lb_oracle_options *options,
                  lb_error *error) {
    lb_pulse *pulse =
        mmap(NULL, sizeof *pulse, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int ends[2] = {-1, -1};
    pid_t parent = getpid(), pid = -1;
    fflush(NULL);
    if (pulse != MAP_FAILED && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0)
        pid = fork();
    if (pid == 0) {
        close(ends[0]);
        lb_become_worker(parent);
        _exit(serve(ends[1], pulse, plan, options));
    }
    int cause = errno;
    if (ends[1] >= 0)
        close(ends[1]);
    if (pid > 0) {
        *worker = (lb_worker){.pid = pid, .socket = ends[0], .pulse = pulse};
        return true;
    }
    if (ends[0] >= 0)
        close(ends[0]);
    if (pulse != MAP_FAILED)
        munmap(pulse, sizeof *pulse);
    return lb_fail(error, "cannot start a worker: %s", strerror(cause));
}

static bool has_kernel(const lb_case *c, const lb_row *like) {
    for (size_t k = 0; k < c->row_count; k++)
        if (c->rows[k].kernel_id == like->kernel_id)
            return true;
    return false;
}

bool lb_worker_suits(const lb_worker *worker, const lb_plan *plan, const lb_case *c) {
    const lb_case *last = plan->cases[worker->task.case_index];
    for (const lb_row *row = last->rows; worker->pid && row < last->rows + last->row_count; row++)
        if (row->kernel.kind != LB_BUILT_IN && lb_kernel_in_process(&row->kernel) &&
            !has_kernel(c, row))
            return false;
    return true;
}

bool lb_worker_give(lb_worker *worker, const lb_plan *plan, const lb_oracle_options *options,
                    lb_task task, lb_error *error) {
    if (!worker->pid && !start(worker, plan, options, error))
        return false;
    worker->busy = true;
    worker->task = task;
    worker->pulse->row = LB_MAX_KERNELS; /* none has been called for this task */
    /* If the worker is gone, waiting for its answer finds that out. */
    transfer(worker->socket, &task, sizeof task, true);
    return true;
}

bool lb_worker_receive(lb_worker *worker, lb_tally *tally) {
    return transfer(worker->socket, tally, sizeof *tally, false) &&
           tally->region_count <= LB_MAX_REGIONS &&
           transfer(worker->socket, tally->regions, tally->region_count * sizeof(lb_region), false);
}

void lb_worker_dismiss(lb_worker *worker) {
    if (worker->pid)
        shutdown(worker->socket, SHUT_WR);
}

bool lb_worker_has_ended(const lb_worker *worker) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)worker->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

int lb_worker_end(lb_worker *worker, double patience) {
    int status = 0;
    if (!worker->pid)
        return status;
    for (double end = lb_seconds() + patience; !lb_worker_has_ended(worker) && lb_seconds() < end;)
        usleep(500);
    /* It has not been waited for, so its number is still its own. */
    kill(-worker->pid, SIGKILL);
    kill(worker->pid, SIGKILL);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    lb_error ignored;
    if (*worker->pulse->scratch.text)
        lb_remove_tree(worker->pulse->scratch.text, &ignored);
    close(worker->socket);
    munmap(worker->pulse, sizeof *worker->pulse);
    *worker = (lb_worker){0};
    return status;
}
