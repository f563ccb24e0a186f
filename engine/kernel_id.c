#include "engine/kernel_id.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <search.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/random.h"
#include "engine/worker.h"

typedef enum { DATA, LIBRARY, PROGRAM } file_kind;

typedef struct {
    uint64_t hash; /* 0 if there is no such file */
    char *key;     /* a digit for its kind, and then its path */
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

/* Returns what ldd says of the program, or null. */
static FILE *list_libraries(const char *program) {
    FILE *list = tmpfile();
    posix_spawn_file_actions_t actions;
    pid_t child;
    if (!list || posix_spawn_file_actions_init(&actions) != 0)
        return list;
    if (posix_spawn_file_actions_adddup2(&actions, fileno(list), STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, fileno(list), STDERR_FILENO) == 0 &&
        posix_spawnp(&child, "ldd", &actions, NULL, (char *[]){"ldd", (char *)program, NULL},
                     environ) == 0)
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
            continue;
    posix_spawn_file_actions_destroy(&actions);
    rewind(list);
    return list;
}

/* A line of ldd's is "NAME => PATH (ADDRESS)", or "PATH (ADDRESS)". */
static void hash_program(const char *program, uint64_t *hash) {
    FILE *list = lb_file_hash(program, hash) ? list_libraries(program) : NULL;
    for (char line[2 * PATH_MAX]; list && fgets(line, sizeof line, list);) {
        char *arrow = strstr(line, "=> "), *end = strstr(line, " (0x");
        const char *path = arrow ? arrow + strlen("=> ") : line + strspn(line, "\t");
        uint64_t part;
        if (!end)
            continue;
        *end = '\0';
        if (!dlopen(path, RTLD_LAZY | RTLD_NOLOAD) && lb_file_hash(path, &part))
            *hash = lb_hash(*hash, part);
    }
    if (list)
        fclose(list);
}

static int by_key(const void *a, const void *b) {
    return strcmp(((const known_file *)a)->key, ((const known_file *)b)->key);
}

static void forget(void *file) {
    free(((known_file *)file)->key);
    free(file);
}

static bool hash_once(lb_kernel_ids *known, const char *path, file_kind kind, uint64_t *hash,
                      lb_error *error) {
    known_file *file = calloc(1, sizeof *file), **found = NULL;
    if (!file || asprintf(&file->key, "%d%s", (int)kind, path) < 0) {
        free(file);
        return lb_out_of_memory(error);
    }
    if (!(found = tsearch(file, &known->tree, by_key)) || *found != file)
        forget(file);
    else if (kind == DATA)
        lb_file_hash(path, &file->hash);
    else if (kind == PROGRAM)
        hash_program(path, &file->hash);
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
            return hash_once(known, path.text, PROGRAM, hash, error);
        at += length;
    }
    return true;
}

static lb_path path_in_command(const lb_kernel *kernel, const char *text, size_t length) {
    lb_path path = {""};
    lb_append(path.text, sizeof path.text, "%s/%.*s", *text == '/' ? "" : kernel->folder,
              (int)length, text);
    return path;
}

/* A word that names no file may be a line for a shell. Of the files in such a line only programs
 * count, since the others may be ones that it writes. */
static bool hash_word(lb_kernel_ids *known, const lb_kernel *kernel, const char *word, uint64_t *id,
                      lb_error *error) {
    static const char breaks[] = " \t\n;&|()=\"'";
    lb_path path = path_in_command(kernel, word, strlen(word));
    uint64_t hash = 0;
    if (!(word == *kernel->words && !strchr(word, '/')
              ? hash_on_path(known, word, &hash, error)
              : hash_once(known, path.text, access(path.text, X_OK) ? DATA : PROGRAM, &hash,
                          error)))
        return false;
    *id = hash ? lb_hash(*id, hash) : lb_hash_text(*id, word);
    for (const char *at = hash ? "" : word; *(at += strspn(at, breaks));
         at += strcspn(at, breaks)) {
        path = path_in_command(kernel, at, strcspn(at, breaks));
        if (access(path.text, X_OK) != 0)
            continue;
        if (!hash_once(known, path.text, PROGRAM, &hash, error))
            return false;
        *id = lb_hash(*id, hash);
    }
    return true;
}

bool lb_kernel_id(lb_kernel_ids *known, const lb_kernel *kernel, uint64_t *id, lb_error *error) {
    const uint64_t settings[] = {kernel->kind,     kernel->family,     kernel->abi,
                                 kernel->npy,      kernel->has_status, kernel->recorded,
                                 kernel->optional, kernel->format};
    *id = lb_hash_text(0, kernel->name ? kernel->name : "");
    for (size_t i = 0; i < LB_COUNT(settings); i++)
        *id = lb_hash(*id, settings[i]);
    for (size_t i = 0; kernel->options && kernel->options[i]; i++)
        *id = lb_hash_text(*id, kernel->options[i]);
    for (size_t i = 0; kernel->words && kernel->words[i]; i++)
        if (!hash_word(known, kernel, kernel->words[i], id, error))
            return false;
    uint64_t hash = 0;
    bool ok = !kernel->library || hash_once(known, kernel->library,
                                            kernel->kind == LB_DUMP ? DATA : LIBRARY, &hash, error);
    *id = lb_hash(*id, hash);
    return ok;
}

void lb_kernel_ids_free(lb_kernel_ids *known) {
    tdestroy(known->tree, forget);
    known->tree = NULL;
}
