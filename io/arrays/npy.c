#include "io/arrays/npy.h"

#include <inttypes.h>
#include <string.h>

#include "core/plural.h"
#include "io/literal.h"

enum { MAGIC = sizeof LB_NPY_MAGIC - 1, VERSION = 2, ALIGNMENT = 64 };

/* NumPy keeps a float that it does not know as an integer, or as a void type. ml_dtypes calls
 * its e5m2 a float of one byte. */
static bool stands_for(const char *code, lb_type type) {
    const lb_type_info *info = &lb_types[type];
    return !lb_numpy_has(info) &&
           (*code == 'V' || *code == 'i' || (*code == 'f' && type == LB_E5M2)) &&
           strcmp(code + 1, info->npy + 1) == 0;
}

/* NumPy has no complex type of 4 bytes, so its parts may be a last axis of 2. */
static bool has_parts_apart(const char *code, lb_type type, const lb_shape *shape) {
    return !lb_numpy_has(&lb_types[type]) && lb_part_count(type) == 2 &&
           strcmp(code, lb_part_of(type)->npy) == 0 && shape->rank &&
           shape->extent[shape->rank - 1] == 2;
}

bool lb_npy_holds(const char *code, lb_type type, lb_npy *npy) {
    bool apart = !npy->fortran && has_parts_apart(code, type, &npy->shape);
    npy->shape.rank -= apart;
    return apart || strcmp(code, lb_types[type].npy) == 0 || stands_for(code, type);
}

static bool interpret(const lb_literal *header, lb_type type, lb_npy *npy, lb_error *error) {
    const lb_literal *descr = lb_literal_get(header, "descr");
    const lb_literal *order = lb_literal_get(header, "fortran_order");
    npy->fortran = lb_literal_is(order, "True");
    if (!descr || !descr->text || (!npy->fortran && !lb_literal_is(order, "False")))
        return lb_fail(error, "its header lacks a plain 'descr' or 'fortran_order'");
    const char *code = descr->text + (*descr->text && strchr("<>|=", *descr->text));
    npy->big_endian = *descr->text == '>';
    if (!lb_literal_shape(lb_literal_get(header, "shape"), &npy->shape, error))
        return false;
    return lb_npy_holds(code, type, npy) ||
           lb_fail(error, "it holds '%.20s' elements, but %s is '%s', of %zu byte%s", descr->text,
                   lb_types[type].name, lb_types[type].npy, lb_types[type].size,
                   lb_plural(lb_types[type].size));
}

bool lb_npy_read_header(FILE *file, lb_type type, lb_npy *npy, lb_error *error) {
    unsigned char start[MAGIC + VERSION];
    if (fread(start, 1, sizeof start, file) != sizeof start ||
        memcmp(start, LB_NPY_MAGIC, MAGIC) != 0)
        return lb_fail(error, "it does not start as a .npy file does");
    if (start[MAGIC] < 1 || start[MAGIC] > 3)
        return lb_fail(error, "it is .npy version %d; versions 1 to 3 are known", start[MAGIC]);
    size_t length_bytes = start[MAGIC] == 1 ? 2 : 4;
    uint32_t length = 0;
    char text[LB_MAX_NPY_HEADER + 1];
    bool whole = fread(&length, 1, length_bytes, file) == length_bytes;
    if (length > LB_MAX_NPY_HEADER)
        return lb_fail(error, "its header of %" PRIu32 " bytes is past the limit of %d", length,
                       LB_MAX_NPY_HEADER);
    if (!whole || fread(text, 1, length, file) != length)
        return lb_fail(error, "its header is cut short");
    text[length] = '\0';
    npy->data_start = sizeof start + length_bytes + length;
    lb_arena arena = {0};
    lb_literal header;
    bool ok = (lb_literal_parse(&arena, text, &header, error) || lb_fail_in(error, "its header")) &&
              interpret(&header, type, npy, error);
    lb_arena_free(&arena);
    return ok;
}

void lb_npy_write_header(FILE *file, lb_type type, const lb_shape *shape) {
    char text[1024] = "";
    lb_append(text, sizeof text, "{'descr': '<%s', 'fortran_order': False, 'shape': (",
              lb_types[type].npy);
    for (int axis = 0; axis < shape->rank; axis++)
        lb_append(text, sizeof text, "%" PRId64 ",", shape->extent[axis]);
    lb_append(text, sizeof text, ")}");
    int before = MAGIC + VERSION + 2;
    int length = (before + (int)strlen(text) + ALIGNMENT) / ALIGNMENT * ALIGNMENT - before;
    fprintf(file, LB_NPY_MAGIC "%c%c%c%c%-*s\n", 1, 0, length % 256, length / 256, length - 1,
            text);
}
