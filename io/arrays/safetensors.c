#include "io/arrays/safetensors.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "core/plural.h"

/* F6_E2M3 and F6_E3M2 are left out: their values cross bytes, in an order that is not defined. */
static const struct {
    const char *name;
    lb_type type;
} dtypes[] = {{"BOOL", LB_BOOL},
              {"U8", LB_U8},
              {"I8", LB_I8},
              {"U16", LB_U16},
              {"I16", LB_I16},
              {"U32", LB_U32},
              {"I32", LB_I32},
              {"U64", LB_U64},
              {"I64", LB_I64},
              {"F16", LB_F16},
              {"BF16", LB_BF16},
              {"F32", LB_F32},
              {"F64", LB_F64},
              {"C64", LB_C64},
              {"F8_E4M3", LB_E4M3FN},
              {"F8_E5M2", LB_E5M2},
              {"F8_E4M3FNUZ", LB_E4M3FNUZ},
              {"F8_E5M2FNUZ", LB_E5M2FNUZ},
              {"F8_E8M0", LB_E8M0},
              {"F4", LB_E2M1}};

static bool read_header(lb_bundle *bundle, uint64_t *data_start, lb_error *error) {
    uint64_t length = 0;
    bool has_length = fread(&length, sizeof length, 1, bundle->file) == 1;
    if (!has_length || length > bundle->size - sizeof length)
        return lb_fail(error, "it is cut short, or does not start as a safetensors file does");
    if (length > LB_MAX_SAFETENSORS_HEADER)
        return lb_fail(error, "its header of %" PRIu64 " bytes is past the limit of %d", length,
                       LB_MAX_SAFETENSORS_HEADER);
    char *text = malloc(length + 1);
    if (!text)
        return lb_out_of_memory(error);
    json_error_t why = {.text = "it cannot be read"};
    if (fread(text, 1, length, bundle->file) == length)
        bundle->contents = json_loadb(text, length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &why);
    free(text);
    *data_start = sizeof length + length;
    if (!bundle->contents)
        return lb_fail(error, "at byte %d of its safetensors header: %s", why.position, why.text);
    return json_is_object((json_t *)bundle->contents) ||
           lb_fail(error, "its safetensors header is not a JSON object");
}

static int by_place(const void *one, const void *other) {
    const lb_member *a = one, *b = other;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : (a->end > b->end) - (a->end < b->end);
}

/* The format has each byte of the data in exactly one tensor. */
static bool check_places(lb_bundle *bundle, uint64_t data_start, lb_error *error) {
    uint64_t end = data_start;
    if (bundle->count)
        qsort(bundle->members, bundle->count, sizeof *bundle->members, by_place);
    for (size_t i = 0; i < bundle->count; end = bundle->members[i++].end) {
        const lb_member *it = &bundle->members[i];
        if (it->start < end)
            return lb_fail(error, "its tensors \"%.100s\" and \"%.100s\" overlap", it[-1].key,
                           it->key);
        if (it->start > end)
            return lb_fail(error, "its data_offsets leave a hole before the tensor \"%.100s\"",
                           it->key);
    }
    return end == bundle->size || lb_fail(error, LB_BROKEN_PROMISE, end - data_start,
                                          lb_plural(end - data_start), bundle->size - data_start);
}

static bool list(lb_bundle *bundle, lb_error *error) {
    uint64_t data_start;
    if (!read_header(bundle, &data_start, error))
        return false;
    const char *key;
    json_t *entry;
    json_object_foreach(bundle->contents, key, entry) {
        json_int_t start, end;
        if (strcmp(key, "__metadata__") == 0)
            continue;
        if (json_unpack(entry, "{s:[II!]}", "data_offsets", &start, &end) != 0 || start < 0 ||
            end < start)
            return lb_fail(error, "the data_offsets of \"%.100s\" are not a start and an end", key);
        lb_member member = {.start = data_start + (uint64_t)start,
                            .end = data_start + (uint64_t)end};
        if (!lb_bundle_add(bundle, key, strlen(key), member, error))
            return false;
    }
    return check_places(bundle, data_start, error);
}

static bool read_shape(const json_t *list, lb_shape *shape) {
    if (!json_is_array(list) || json_array_size(list) > LB_MAX_RANK)
        return false;
    for (shape->rank = 0; shape->rank < (int)json_array_size(list); shape->rank++) {
        const json_t *extent = json_array_get(list, (size_t)shape->rank);
        shape->extent[shape->rank] = json_is_integer(extent) ? json_integer_value(extent) : -1;
    }
    return lb_shape_count(shape) >= 0;
}

static bool locate(lb_bundle *bundle, lb_member *member, lb_type type, lb_extent *extent,
                   lb_error *error) {
    const json_t *entry = json_object_get(bundle->contents, member->key);
    const char *dtype = json_string_value(json_object_get(entry, "dtype"));
    if (!dtype || !read_shape(json_object_get(entry, "shape"), &extent->layout.shape))
        return lb_fail(error, "it needs a dtype, and a shape of at most %d axes and 2^58 elements",
                       LB_MAX_RANK);
    extent->layout.data_start = member->start;
    extent->bytes = member->end - member->start;
    for (size_t i = 0; i < LB_COUNT(dtypes); i++) {
        const lb_type_info *held = &lb_types[dtypes[i].type];
        if (strcmp(dtype, dtypes[i].name) != 0)
            continue;
        extent->nibbles = lb_is_nibble(held);
        return dtypes[i].type == type ||
               (lb_numpy_has(held) && lb_npy_holds(held->npy, type, &extent->layout)) ||
               lb_fail(error, "it holds %s elements, which are %s and not %s", dtype, held->name,
                       lb_types[type].name);
    }
    return lb_fail(error, "lastbit cannot read its dtype \"%.40s\"; save a value in each U8",
                   dtype);
}

static void close_file(lb_bundle *bundle) {
    json_decref(bundle->contents);
    fclose(bundle->file);
}

const lb_bundle_kind lb_safetensors = {list, locate, close_file};
