#include "engine/kernels/shared_library.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include "core/random.h"

const char *lb_library_from_flag(lb_arena *arena, const char *name) {
    return lb_arena_print(arena, "%s%s", !strchr(name, '/') && access(name, F_OK) == 0 ? "./" : "",
                          name);
}

bool lb_describe_library(const lb_kernel *kernel, lb_fingerprints *known, uint64_t *id,
                         lb_error *error) {
    uint64_t hash;
    if (!lb_fingerprint(known, kernel->path, LB_LIBRARY_FILE, &hash, error))
        return false;
    *id = lb_hash(*id, hash);
    for (size_t i = 0; kernel->words && kernel->words[i]; i++)
        *id = lb_hash_text(*id, kernel->words[i]);
    return true;
}

bool lb_find_symbol(const lb_kernel *kernel, const char *symbol, const void **code, bool *own,
                    lb_error *error) {
    void *library =
        dlopen(strchr(kernel->path, '/') ? lb_anchored(kernel->path).text : kernel->path,
               RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return lb_fail(error, "cannot load %s", dlerror());
    struct link_map *map;
    Dl_info found;
    *code = dlsym(library, symbol);
    *own = *code && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && dladdr(*code, &found) &&
           strcmp(found.dli_fname, map->l_name) == 0;
    return true;
}
