#include "engine/kernel_id.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <search.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/random.h"
#include "engine/worker.h"

typedef struct {
    uint64_t hash; /* 0 if there is no such file */
    char *key;     /* a letter for its kind, and then its path */
} known_file;

/* In the child. The loader appends what it brings in to its list, after the library itself. */
static void hash_loaded(const char *library, uint64_t *hash) {
    struct link_map *own = NULL, *last = NULL;
    void *program = dlopen(NULL, RTLD_LAZY);
    if (!program || dlinfo(program, RTLD_DI_LINKMAP, &last) != 0)
        return;
    while (last->l_next)
        last = last->l_next;
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &own) != 0)
        return;
    alarm(0);
    lb_file_hash(own->l_name, hash);
    for (uint64_t part; (last = last->l_next);)
        if (lb_file_hash(last->l_name, &part))
            *hash = lb_hash(*hash, part);
}

/* Only the loader knows where a bare name and its dependencies lie, and only a child may load. */
static bool hash_library(const char *library, double timeout, uint64_t *hash, lb_error *error) {
    uint64_t *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return lb_out_of_memory(error);
    fflush(NULL);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        lb_become_worker(parent);
        int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        signal(SIGALRM, SIG_DFL);
        alarm(timeout < 1e6 ? (unsigned)timeout + 1 : 0);
        hash_loaded(library, shared);
        _exit(0);
    }
    bool ok = child > 0 || lb_fail(error, "cannot start a worker: %s", strerror(errno));
    while (ok && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    if (!(*hash = *shared))
        lb_file_hash(library, hash);
    munmap(shared, sizeof *shared);
    return ok;
}

static int by_key(const void *a, const void *b) {
    return strcmp(((const known_file *)a)->key, ((const known_file *)b)->key);
}

static void forget(void *file) {
    free(((known_file *)file)->key);
    free(file);
}

static bool hash_once(lb_kernel_ids *known, const char *path, bool library, uint64_t *hash,
                      lb_error *error) {
    known_file *file = calloc(1, sizeof *file), **found = NULL;
    if (!file || asprintf(&file->key, "%c%s", library ? 'l' : 'f', path) < 0) {
        free(file);
        return lb_out_of_memory(error);
    }
    if (!(found = tsearch(file, &known->tree, by_key)) || *found != file)
        forget(file);
    else if (!library)
        lb_file_hash(path, &file->hash);
    else if (!hash_library(path, known->timeout, &file->hash, error))
        return false;
    *hash = found ? (*found)->hash : 0;
    return found || lb_out_of_memory(error);
}

static bool hash_on_path(lb_kernel_ids *known, const char *program, uint64_t *hash,
                         lb_error *error) {
    for (const char *at = getenv("PATH"); at && *at; at += *at == ':') {
        lb_path path = {""};
        int length = (int)strcspn(at, ":");
        lb_append(path.text, sizeof path.text, "%.*s/%s", length, at, program);
        if (access(path.text, X_OK) == 0)
            return hash_once(known, path.text, false, hash, error);
        at += length;
    }
    return true;
}

static bool hash_command(lb_kernel_ids *known, const lb_kernel *kernel, uint64_t *id,
                         lb_error *error) {
    for (const char *const *word = kernel->words; *word; word++) {
        uint64_t hash = 0;
        lb_path path = {""};
        lb_append(path.text, sizeof path.text, "%s/%s", **word == '/' ? "" : kernel->folder, *word);
        if (!(word == kernel->words && !strchr(*word, '/')
                  ? hash_on_path(known, *word, &hash, error)
                  : hash_once(known, path.text, false, &hash, error)))
            return false;
        *id = hash ? lb_hash(*id, hash) : lb_hash_text(*id, *word);
    }
    return true;
}

bool lb_kernel_id(lb_kernel_ids *known, const lb_kernel *kernel, uint64_t *id, lb_error *error) {
    const uint64_t settings[] = {kernel->kind, kernel->family,     kernel->abi,
                                 kernel->npy,  kernel->has_status, kernel->recorded};
    *id = lb_hash_text(0, kernel->name ? kernel->name : "");
    for (size_t i = 0; i < LB_COUNT(settings); i++)
        *id = lb_hash(*id, settings[i]);
    for (size_t i = 0; kernel->options && kernel->options[i]; i++)
        *id = lb_hash_text(*id, kernel->options[i]);
    if (kernel->kind == LB_COMMAND)
        return hash_command(known, kernel, id, error);
    uint64_t hash = 0;
    bool ok = !kernel->library ||
              hash_once(known, kernel->library, kernel->kind != LB_DUMP, &hash, error);
    *id = lb_hash(*id, hash);
    return ok;
}

void lb_kernel_ids_free(lb_kernel_ids *known) {
    tdestroy(known->tree, forget);
    known->tree = NULL;
}
