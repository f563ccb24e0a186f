#include "io/shipped.h"

#include <string.h>
#include <unistd.h>

#define OWN "liblastbit_"

/* An installed tree may be moved, so the path starts at the program. */
static bool find(const char *installed, const char *built, const char *name, lb_path *path,
                 lb_error *error) {
    lb_path program = {""}, folder;
    if (readlink("/proc/self/exe", program.text, sizeof program.text - 1) < 0)
        return lb_fail_on_file(error, "find the shipped suites through", "/proc/self/exe");
    *strrchr(program.text, '/') = '\0';
    const char *place = lb_file_exists(program.text, installed) ? installed : built;
    return lb_path_join(*name ? &folder : path, program.text, place, error) &&
           (!*name || lb_path_join(path, folder.text, name, error));
}

bool lb_shipped_path(const char *name, lb_path *path, lb_error *error) {
    return find(LB_SUITES, "suites", name, path, error);
}

bool lb_shipped_library(const char *name, lb_path *path) {
    return strncmp(name, OWN, strlen(OWN)) == 0 &&
           find(LB_MODULES, "examples", name, path, &(lb_error){""});
}
