#include "engine/kernels/command_id.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/random.h"

static bool hash_on_path(lb_fingerprints *known, const char *program, uint64_t *hash,
                         lb_error *error) {
    for (const char *at = getenv("PATH"); at && *at; at += *at == ':') {
        lb_path path = {""};
        int length = (int)strcspn(at, ":");
        lb_append(path.text, sizeof path.text, "%.*s/%s", length, at, program);
        if (access(path.text, X_OK) == 0)
            return lb_fingerprint(known, path.text, LB_PROGRAM_FILE, hash, error);
        at += length;
    }
    return true;
}

static lb_path path_in_command(const lb_kernel *kernel, const char *text, size_t length) {
    lb_path path = {""};
    lb_append(path.text, sizeof path.text, "%s/%.*s", *text == '/' ? "" : kernel->path, (int)length,
              text);
    return path;
}

/* A word that names no file may be a line for a shell. Of the files in such a line only programs
 * count, since the others may be ones that it writes. */
static bool hash_word(lb_fingerprints *known, const lb_kernel *kernel, const char *word,
                      uint64_t *id, lb_error *error) {
    static const char breaks[] = " \t\n;&|()=\"'";
    lb_path path = path_in_command(kernel, word, strlen(word));
    uint64_t hash = 0;
    if (!(word == *kernel->words && !strchr(word, '/')
              ? hash_on_path(known, word, &hash, error)
              : lb_fingerprint(known, path.text,
                               access(path.text, X_OK) ? LB_DATA_FILE : LB_PROGRAM_FILE, &hash,
                               error)))
        return false;
    *id = hash ? lb_hash(*id, hash) : lb_hash_text(*id, word);
    for (const char *at = hash ? "" : word; *(at += strspn(at, breaks));
         at += strcspn(at, breaks)) {
        path = path_in_command(kernel, at, strcspn(at, breaks));
        if (access(path.text, X_OK) != 0)
            continue;
        if (!lb_fingerprint(known, path.text, LB_PROGRAM_FILE, &hash, error))
            return false;
        *id = lb_hash(*id, hash);
    }
    return true;
}

bool lb_describe_command(const lb_kernel *kernel, lb_fingerprints *known, uint64_t *id,
                         lb_error *error) {
    for (size_t i = 0; kernel->words[i]; i++)
        if (!hash_word(known, kernel, kernel->words[i], id, error))
            return false;
    return true;
}
