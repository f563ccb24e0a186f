#include "io/file.h"

#include <errno.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>

bool lb_path_join(lb_path *path, const char *folder, const char *name, lb_error *error) {
    const char *slash = *folder && folder[strlen(folder) - 1] != '/' && *name ? "/" : "";
    int length = snprintf(path->text, sizeof path->text, "%s%s%s", folder, slash, name);
    return (size_t)length < sizeof path->text ||
           lb_fail(error, "the path %.200s... is too long", path->text);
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
