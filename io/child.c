#include "io/child.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/type.h"
#include "io/file.h"

/* A group of its own lets the parent end whatever a kernel starts. */
static void detach(pid_t parent) {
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

/* If SIGCHLD came ignored, or a kernel has made it so, no child could be waited for. */
static void expect_children(void) {
    signal(SIGCHLD, SIG_DFL);
}

bool lb_child_fork(lb_child *child, int (*work)(void *context), void *context, lb_error *error) {
    expect_children();
    fflush(NULL);
    pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        detach(parent);
        int status = work(context);
        fflush(NULL);
        _exit(status);
    }
    *child = (lb_child){pid > 0 ? pid : 0, true};
    return pid > 0 || lb_fail(error, "cannot start a worker: %s", strerror(errno));
}

void *lb_share_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void lb_unshare_memory(void *memory, size_t size) {
    if (memory)
        munmap(memory, size);
}

/* Returns 0 or an errno value. */
static int redirect(posix_spawn_file_actions_t *actions, const lb_program *program) {
    const int from[] = {program->input, program->output, program->errors};
    int problem = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (int i = 0; !problem && i < (int)LB_COUNT(from); i++)
        problem = from[i] ? posix_spawn_file_actions_adddup2(actions, from[i], i) : 0;
    return problem;
}

/* Returns 0 or an errno value. */
static int spawn(pid_t *pid, posix_spawn_file_actions_t *actions, const lb_program *program) {
    int problem = 0, back = -1;
    if (program->folder) {
        lb_path folder = lb_anchored(program->folder);
#if __GLIBC_PREREQ(2, 29)
        problem = posix_spawn_file_actions_addchdir_np(actions, folder.text);
#else /* RHEL 8 has 2.28 */
        if ((back = open(".", O_PATH | O_CLOEXEC)) < 0 || chdir(folder.text) != 0)
            problem = errno;
#endif
    }
    if (!problem)
        problem = posix_spawnp(pid, *program->words, actions, NULL, (char *const *)program->words,
                               environ);
    if (back >= 0 && (fchdir(back) | close(back)) != 0 && !problem)
        problem = errno;
    return problem;
}

bool lb_child_spawn(lb_child *child, const lb_program *program, lb_error *error) {
    posix_spawn_file_actions_t actions;
    *child = (lb_child){0};
    expect_children();
    if (posix_spawn_file_actions_init(&actions) != 0)
        return lb_out_of_memory(error);
    int problem = redirect(&actions, program);
    if (!problem)
        problem = spawn(&child->pid, &actions, program);
    posix_spawn_file_actions_destroy(&actions);
    return !problem || lb_fail(error, "%s", strerror(problem));
}

/* It is not collected, so its number stays its own. */
bool lb_child_wait(const lb_child *child, double patience) {
    for (double end = lb_seconds() + patience; child->pid; usleep(500)) {
        siginfo_t info = {0};
        int flags = WEXITED | WNOWAIT | (isinf(patience) ? 0 : WNOHANG);
        if (waitid(P_PID, (id_t)child->pid, &info, flags) == 0 ? info.si_pid : errno != EINTR)
            break;
        if (lb_seconds() >= end)
            return false;
    }
    return true;
}

lb_ending lb_child_end(lb_child *child, double patience) {
    /* The status stands if something else has collected it. */
    lb_ending ending = {W_EXITCODE(127, 0), !lb_child_wait(child, patience)};
    if (!child->pid)
        return ending;
    if (child->has_group)
        kill(-child->pid, SIGKILL);
    if (ending.late)
        kill(child->pid, SIGKILL);
    while (waitpid(child->pid, &ending.status, 0) < 0 && errno == EINTR)
        continue;
    *child = (lb_child){0};
    return ending;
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

/* A shell passes its child's signal on as a status. */
bool lb_ended_from_outside(int status) {
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}
