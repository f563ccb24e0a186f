#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { PIECE = 1 << 16 };

bool lb_path_join(lb_path *path, const char *folder, const char *name, lb_error *error) {
    const char *slash = *folder && folder[strlen(folder) - 1] != '/' && *name ? "/" : "";
    int length = snprintf(path->text, sizeof path->text, "%s%s%s", folder, slash, name);
    return (size_t)length < sizeof path->text ||
           lb_fail(error, "the path %.200s... is too long", path->text);
}

static lb_path anchor;

/* If the folder has no path, nothing relative may be found in another. */
void lb_anchor_paths(void) {
    if (!getcwd(anchor.text, sizeof anchor.text))
        anchor = (lb_path){"/dev/null"};
}

lb_path lb_anchored(const char *path) {
    lb_path whole;
    lb_error ignored;
    return lb_path_join(&whole, *path == '/' ? "" : anchor.text, path, &ignored) ? whole
                                                                                 : (lb_path){""};
}

const char *lb_base_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

bool lb_file_exists(const char *folder, const char *name) {
    lb_path path;
    lb_error ignored;
    struct stat status;
    return lb_path_join(&path, folder, name, &ignored) && lstat(path.text, &status) == 0;
}

bool lb_same_file(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

bool lb_file_hash(const char *path, uint64_t *hash) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    Bytef piece[PIECE];
    uLong crc = 0, adler = 1; /* all files that end in their own CRC have one CRC */
    for (size_t size; (size = fread(piece, 1, sizeof piece, file));) {
        crc = crc32(crc, piece, (uInt)size);
        adler = adler32(adler, piece, (uInt)size);
    }
    bool read = !ferror(file);
    fclose(file);
    if (read)
        *hash = ~((uint64_t)adler << 32 | crc) /* Adler-32 is never all ones */;
    return read;
}

bool lb_fail_on_file(lb_error *error, const char *action, const char *path) {
    return lb_fail(error, "cannot %s %s: %s", action, path, strerror(errno));
}

FILE *lb_file_create(const char *path, lb_error *error) {
    FILE *file = fopen(path, "we");
    if (!file)
        lb_fail_on_file(error, "write", path);
    return file;
}

bool lb_file_close(FILE *file, const char *path, lb_error *error) {
    bool failed = ferror(file);
    return (fclose(file) == 0 && !failed) || lb_fail_on_file(error, "write", path);
}

bool lb_file_sync(const char *path, lb_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (file >= 0 && (fsync(file) == 0 || errno == EINVAL)) ||
              lb_fail_on_file(error, "write", path);
    if (file >= 0)
        close(file);
    return ok;
}

bool lb_file_copy(const char *from, const char *to, lb_error *error) {
    FILE *source = fopen(from, "re"), *target = source ? lb_file_create(to, error) : NULL;
    if (!source)
        return lb_fail_on_file(error, "read", from);
    char piece[PIECE];
    for (size_t size; target && (size = fread(piece, 1, sizeof piece, source));)
        fwrite(piece, 1, size, target);
    bool ok = target && lb_file_close(target, to, error) &&
              (!ferror(source) || lb_fail_on_file(error, "read", from));
    fclose(source);
    return ok;
}

bool lb_file_remove(const char *folder, const char *name, lb_error *error) {
    lb_path path;
    return lb_path_join(&path, folder, name, error) &&
           (unlink(path.text) == 0 || errno == ENOENT ||
            lb_fail_on_file(error, "remove", path.text));
}

bool lb_make_folder(const char *path, lb_error *error) {
    lb_path part;
    if (!lb_path_join(&part, path, "", error))
        return false;
    for (char *slash = part.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(part.text, 0777); /* a failure that matters shows below */
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST || lb_fail_on_file(error, "create", path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

bool lb_remove_tree(const char *path, lb_error *error) {
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           lb_fail_on_file(error, "remove", path);
}
