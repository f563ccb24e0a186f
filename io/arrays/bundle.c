#include "io/arrays/bundle.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/names.h"
#include "core/params.h"
#include "io/file.h"

static lb_bundle recent[2 * LB_OPERANDS];

const char *lb_key_in(const char *name) {
    struct stat status;
    if (!strchr(name, ':') || stat(name, &status) == 0)
        return NULL;
    for (const char *colon = strchr(name, ':'); colon; colon = strchr(colon + 1, ':')) {
        lb_path path = {""};
        lb_append(path.text, sizeof path.text, "%.*s", (int)(colon - name), name);
        if (stat(path.text, &status) == 0 && !S_ISDIR(status.st_mode))
            return colon + 1;
    }
    return NULL;
}

bool lb_bundle_add(lb_bundle *bundle, const char *key, size_t length, lb_member member,
                   lb_error *error) {
    if (bundle->count == LB_MAX_MEMBERS)
        return lb_fail(error, "it is past the limit of %d arrays", LB_MAX_MEMBERS);
    bundle->members = lb_arena_grow(&bundle->arena, bundle->members, bundle->count, sizeof member);
    if (!bundle->members ||
        !(member.key = lb_arena_print(&bundle->arena, "%.*s", (int)length, key)))
        return lb_out_of_memory(error);
    bundle->members[bundle->count++] = member;
    return true;
}

static int by_key(const void *a, const void *b) {
    return strcmp(((const lb_member *)a)->key, ((const lb_member *)b)->key);
}

static void close_bundle(lb_bundle *bundle) {
    if (bundle->file)
        bundle->kind->close(bundle);
    lb_arena_free(&bundle->arena);
    *bundle = (lb_bundle){0};
}

void lb_close_bundles(void) {
    for (size_t i = 0; i < LB_COUNT(recent); i++)
        close_bundle(&recent[i]);
}

static bool read_list(lb_bundle *bundle, const char *path, lb_error *error) {
    struct stat status;
    if (!(bundle->path = lb_arena_print(&bundle->arena, "%s", path)))
        return lb_out_of_memory(error);
    if (!(bundle->file = fopen(path, "re")) || fstat(fileno(bundle->file), &status) != 0)
        return lb_fail_on_file(error, "read", path);
    bundle->size = (uint64_t)status.st_size;
    if (!bundle->kind->list(bundle, error))
        return false;
    if (!bundle->count)
        return lb_fail(error, "it holds no arrays");
    qsort(bundle->members, bundle->count, sizeof *bundle->members, by_key);
    for (size_t i = 1; i < bundle->count; i++)
        if (by_key(&bundle->members[i - 1], &bundle->members[i]) == 0)
            return lb_fail(error, "it has two arrays with the key \"%.100s\"",
                           bundle->members[i].key);
    return true;
}

static lb_bundle *open_bundle(const lb_bundle_kind *kind, const char *path, lb_error *error) {
    static size_t opened;
    for (size_t i = 0; i < LB_COUNT(recent); i++)
        if (recent[i].kind == kind && strcmp(recent[i].path, path) == 0)
            return &recent[i];
    lb_bundle *bundle = &recent[opened++ % LB_COUNT(recent)];
    close_bundle(bundle);
    bundle->kind = kind;
    if (read_list(bundle, path, error))
        return bundle;
    close_bundle(bundle);
    return NULL;
}

static bool offer_keys(const lb_bundle *bundle, const char *key, lb_error *error) {
    enum { SHOWN = 8 };
    char keys[SHOWN * 128] = "";
    for (size_t i = 0; i < bundle->count && i < SHOWN; i++)
        lb_append(keys, sizeof keys, "%s\"%.100s\"", i ? ", " : "", bundle->members[i].key);
    if (bundle->count > SHOWN)
        lb_append(keys, sizeof keys, " and %zu more", bundle->count - SHOWN);
    if (!key)
        return lb_fail(error, "it holds %s; pick one, as in %s:%.100s", keys, bundle->path,
                       bundle->members->key);
    for (size_t i = 0; bundle->count > SHOWN && i < bundle->count; i++)
        if (lb_name_is_near(key, bundle->members[i].key))
            return lb_fail(error, "no array has that key (did you mean \"%.100s\"?)",
                           bundle->members[i].key);
    return lb_fail(error, "no array has that key; it holds %s", keys);
}

bool lb_bundle_locate(const lb_bundle_kind *kind, const char *path, const char *key, lb_type type,
                      lb_extent *extent, lb_error *error) {
    lb_bundle *bundle = open_bundle(kind, path, error);
    if (!bundle || !bundle->members)
        return false;
    lb_member *member = key ? bsearch(&(lb_member){.key = key}, bundle->members, bundle->count,
                                      sizeof *member, by_key)
                        : bundle->count == 1 ? bundle->members
                                             : NULL;
    *extent = (lb_extent){0};
    return member ? kind->locate(bundle, member, type, extent, error)
                  : offer_keys(bundle, key, error);
}
