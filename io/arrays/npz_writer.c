#include "io/arrays/npz_writer.h"

#include <stdlib.h>
#include <zip.h>

#include "io/file.h"

static bool add_array(zip_t *zip, const lb_named_array *array) {
    enum { FIRST_DOS_DATE = 1 << 5 | 1 };
    char *npy = NULL;
    size_t bytes;
    FILE *out = open_memstream(&npy, &bytes);
    if (!out)
        return false;
    lb_npy_write_header(out, array->type, array->shape);
    fwrite(array->data, lb_types[array->type].size, (size_t)lb_shape_count(array->shape), out);
    zip_source_t *source =
        lb_file_close(out, "", &(lb_error){""}) ? zip_source_buffer(zip, npy, bytes, true) : NULL;
    if (!source) {
        free(npy);
        return false;
    }
    lb_path name = {""};
    lb_append(name.text, sizeof name.text, "%s.npy", array->name);
    zip_int64_t index = zip_file_add(zip, name.text, source, 0);
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0 &&
           zip_file_set_dostime(zip, (zip_uint64_t)index, 0, FIRST_DOS_DATE, 0) == 0;
}

static char *read_all(zip_source_t *memory, size_t *bytes) {
    zip_stat_t facts;
    if (zip_source_stat(memory, &facts) != 0 || zip_source_open(memory) != 0)
        return NULL;
    char *file = malloc(*bytes = facts.size);
    bool whole = file && zip_source_read(memory, file, *bytes) == (zip_int64_t)*bytes;
    if (zip_source_close(memory) == 0 && whole)
        return file;
    free(file);
    return NULL;
}

char *lb_make_npz(const lb_named_array *arrays, size_t count, size_t *bytes, lb_error *error) {
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, false, NULL);
    zip_t *zip = memory ? zip_open_from_source(memory, ZIP_TRUNCATE, NULL) : NULL;
    bool ok = zip;
    if (zip)
        zip_source_keep(memory);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_array(zip, &arrays[i]);
    if (!(ok = ok && zip_close(zip) == 0))
        zip_discard(zip);
    char *file = ok ? read_all(memory, bytes) : NULL;
    zip_source_free(memory);
    if (!file)
        lb_error_set(error, "out of memory for a .npz");
    return file;
}
