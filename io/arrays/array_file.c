#include "io/arrays/array_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "core/array.h"
#include "core/params.h"
#include "core/plural.h"
#include "core/value.h"
#include "io/arrays/npz.h"
#include "io/arrays/safetensors.h"
#include "io/arrays/worst_cases.h"

lb_path lb_array_path(const lb_array_file *file) {
    lb_path path = {""};
    size_t length = file->key ? (size_t)(file->key - 1 - file->path) : strlen(file->path);
    lb_append(path.text, sizeof path.text, "%.*s", (int)length, file->path);
    return path;
}

static bool is_in_bundle(const lb_array_file *file) {
    return file->format == LB_NPZ || file->format == LB_SAFETENSORS;
}

static lb_value_text bytes_text(uint64_t count) {
    lb_value_text out = {""};
    lb_append(out.text, sizeof out.text, "%" PRIu64 " byte%s", count, lb_plural(count));
    return out;
}

static bool open_text(lb_array_file *file, lb_error *error) {
    FILE *out = tmpfile();
    if (!out)
        return lb_fail_on_file(error, "make a temporary file for", file->path);
    bool by_place = file->format == LB_WORST_CASES && file->column->others;
    bool ok = (by_place ? lb_worst_cases_convert : lb_text_convert)(
        file->path, file->type, file->column, out, &file->text, error);
    file->count = file->text.count;
    file->packed = false;
    if (ok && (file->converted = fcntl(fileno(out), F_DUPFD_CLOEXEC, 3)) < 0)
        ok = lb_fail_on_file(error, "make a temporary file for", file->path);
    lb_error later;
    return lb_file_close(out, "a temporary file", ok ? error : &later) && ok;
}

static bool open_raw(lb_array_file *file, uint64_t bytes, lb_error *error) {
    const lb_type_info *type = &lb_types[file->type];
    file->count = bytes / type->size * (file->packed ? 2 : 1);
    return bytes % type->size == 0 ||
           lb_fail(error, "it has %s, which is not a whole number of %s elements of %zu bytes",
                   bytes_text(bytes).text, type->name, type->size);
}

/* With `packed`, a shape of bytes becomes one of values. */
static bool take_extent(lb_array_file *file, const lb_extent *extent, lb_error *error) {
    file->layout = extent->layout;
    file->converted = extent->unpacked;
    lb_shape *shape = &file->layout.shape;
    uint64_t count = (uint64_t)lb_shape_count(shape);
    uint64_t bytes = extent->nibbles ? (count + 1) / 2 : count * lb_types[file->type].size;
    if (bytes != extent->bytes)
        return lb_fail(error, LB_BROKEN_PROMISE, bytes, lb_plural(bytes), extent->bytes);
    bool doubles = file->packed && !extent->nibbles;
    if (doubles && file->layout.fortran && shape->rank > 1)
        return lb_fail(error, "it is in Fortran order, so its pairs of values have no one order");
    if (doubles && shape->rank && shape->extent[shape->rank - 1] <= LB_MAX_ELEMENTS)
        shape->extent[shape->rank - 1] *= 2;
    file->has_shape = !doubles || shape->rank;
    file->packed |= extent->nibbles;
    file->count = file->packed ? 2 * bytes : count;
    return true;
}

static bool open_binary(lb_array_file *file, FILE *in, uint64_t bytes, lb_error *error) {
    lb_extent extent = {0};
    if (is_in_bundle(file))
        return lb_bundle_locate(file->format == LB_NPZ ? &lb_npz : &lb_safetensors,
                                lb_array_path(file).text, file->key, file->type, &extent, error) &&
               take_extent(file, &extent, error);
    if (file->format == LB_RAW)
        return open_raw(file, bytes, error);
    if (!lb_npy_read_header(in, file->type, &extent.layout, error))
        return false;
    extent.bytes = bytes - extent.layout.data_start;
    return take_extent(file, &extent, error);
}

static bool open_settled(lb_array_file *file, FILE *in, uint64_t bytes, lb_error *error) {
    if (file->key && !is_in_bundle(file))
        return lb_fail(error, "%s: only a .npz or .safetensors file has keys", file->path);
    return file->format == LB_TEXT || file->format == LB_WORST_CASES
               ? open_text(file, error)
               : open_binary(file, in, bytes, error) || lb_fail_in(error, "%s", file->path);
}

bool lb_array_open(lb_array_file *file, lb_error *error) {
    file->key = lb_key_in(file->path);
    lb_path path = lb_array_path(file);
    struct stat status;
    if (stat(path.text, &status) != 0)
        return lb_fail_on_file(error, "read", path.text);
    if (!S_ISREG(status.st_mode))
        return lb_fail(error, "%s is not a regular file", path.text);
    FILE *in = fopen(path.text, "re");
    if (!in)
        return lb_fail_on_file(error, "read", path.text);
    bool ok = lb_settle_format(path.text, in, &file->format, error) &&
              open_settled(file, in, (uint64_t)status.st_size, error);
    fclose(in);
    return ok;
}

static bool read_plain(const lb_array_file *file, int fd, uint64_t first, size_t count, char *out) {
    size_t size = lb_types[file->type].size;
    for (size_t done = 0; done < count * size;) {
        ssize_t now = pread(fd, out + done, count * size - done,
                            (off_t)(file->layout.data_start + first * size + done));
        if (now <= 0)
            return false;
        done += (size_t)now;
    }
    return true;
}

/* Mapped for a few elements at a time, since the pages that they touch lie far apart. */
static bool read_fortran(const lb_array_file *file, int fd, uint64_t first, size_t count,
                         char *out) {
    enum { AT_ONCE = 1024 };
    const lb_shape *shape = &file->layout.shape;
    size_t size = lb_types[file->type].size, bytes = file->layout.data_start + file->count * size;
    for (size_t done = 0; done < count; done += AT_ONCE) {
        char *map = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, fd, 0);
        if (map == MAP_FAILED)
            return false;
        for (size_t i = done; i < count && i < done + AT_ONCE; i++) {
            uint64_t rest = first + i, offset = 0;
            for (int axis = shape->rank - 1; axis >= 0; axis--) {
                offset =
                    offset * (uint64_t)shape->extent[axis] + rest % (uint64_t)shape->extent[axis];
                rest /= (uint64_t)shape->extent[axis];
            }
            memcpy(out + i * size, map + file->layout.data_start + offset * size, size);
        }
        munmap(map, bytes);
    }
    return true;
}

static bool read_packed(const lb_array_file *file, int fd, uint64_t first, size_t count,
                        char *out) {
    char bytes[1 << 12];
    uint8_t values[2 * sizeof bytes];
    for (size_t done = 0, now; done < count; done += now) {
        size_t skipped = (first + done) % 2;
        now = count - done < sizeof values - skipped ? count - done : sizeof values - skipped;
        if (!read_plain(file, fd, (first + done) / 2, (skipped + now + 1) / 2, bytes))
            return false;
        lb_array_unpack(bytes, skipped + now, values);
        memcpy(out + done, values + skipped, now);
    }
    return true;
}

/* Any set bit makes a bool true. A stray bit in a small float has no such meaning. */
static bool settle_bits(const lb_array_file *file, uint64_t first, size_t count, uint8_t *elements,
                        lb_error *error) {
    const lb_type_info *type = &lb_types[file->type];
    for (size_t i = 0; type->size == 1 && type->all_ones < UINT8_MAX && i < count; i++)
        if (lb_is_truth(type))
            elements[i] = elements[i] != 0;
        else if (elements[i] > type->all_ones && !file->of_results)
            return lb_fail(error,
                           "%s: element %" PRIu64 " is 0x%02x, which has bits that %s lacks%s",
                           file->path, first + i, elements[i], type->name,
                           lb_is_nibble(type) ? "; if a byte holds two values, set `packed`" : "");
    return true;
}

/* The file is opened for each read, since a run may have more files than descriptors. */
bool lb_array_read(const lb_array_file *file, uint64_t first, size_t count, void *out,
                   lb_error *error) {
    int fd = file->converted
                 ? file->converted
                 : open(lb_anchored(lb_array_path(file).text).text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return lb_fail_on_file(error, "read", file->path);
    bool ok = (file->packed           ? read_packed
               : file->layout.fortran ? read_fortran
                                      : read_plain)(file, fd, first, count, out);
    if (!file->converted)
        close(fd);
    size_t size = lb_part_of(file->type)->size;
    for (size_t i = 0; file->layout.big_endian && i < count * (size_t)lb_part_count(file->type);
         i++)
        lb_store_bits(out, size, i,
                      __builtin_bswap64(lb_load_bits(out, size, i)) >> (64 - 8 * size));
    return ok ? settle_bits(file, first, count, out, error)
              : lb_fail(error, "cannot read %s to its end; did it change during the run?",
                        file->path);
}

bool lb_array_checksum(const lb_array_file *file, uint32_t *checksum, lb_error *error) {
    unsigned char piece[1 << 18];
    size_t size = lb_types[file->type].size, most = sizeof piece / size;
    *checksum = 0;
    for (uint64_t first = 0; first < file->count; first += most) {
        size_t count = file->count - first < most ? file->count - first : most;
        if (!lb_array_read(file, first, count, piece, error))
            return false;
        if (file->packed)
            lb_array_pack(piece, count, piece);
        *checksum = (uint32_t)crc32_z(*checksum, piece, file->packed ? count / 2 : count * size);
    }
    return true;
}

void lb_array_write(FILE *out, lb_type type, bool packed, const void *elements, size_t count) {
    uint8_t piece[1 << 12];
    if (!packed)
        fwrite(elements, lb_types[type].size, count, out);
    for (size_t done = 0, now; packed && done < count; done += now) {
        now = count - done < 2 * sizeof piece ? count - done : 2 * sizeof piece;
        lb_array_pack((const char *)elements + done, now, piece);
        fwrite(piece, 1, (now + 1) / 2, out);
    }
}

bool lb_array_expect(const lb_array_file *file, uint64_t count, const lb_shape *shape,
                     lb_error *error) {
    const lb_type_info *type = &lb_types[file->type];
    uint64_t each = file->packed ? 2 : 1;
    if (file->count != (count + each - 1) / each * each)
        return lb_fail(
            error, "%s holds %" PRIu64 " %s element%s (%s), but %" PRIu64 " (%s) %s expected",
            file->path, file->count, type->name, lb_plural(file->count),
            bytes_text(file->count * type->size / each).text, count,
            bytes_text((count * type->size + each - 1) / each).text, count == 1 ? "is" : "are");
    return !file->has_shape || !shape || file->layout.shape.rank < 2 || shape->rank < 2 ||
           lb_same_shape(shape, &file->layout.shape) ||
           lb_fail(error, "%s has the shape %s, but %s is expected", file->path,
                   lb_format_shape(&file->layout.shape).text, lb_format_shape(shape).text);
}
