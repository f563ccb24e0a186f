/* Workers read any part of an array at any time. A stored array is read where it lies, and a
 * deflated one is unpacked once, into a nameless file. Both are checked against their CRC first. */
#include "io/arrays/npz.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>
#include <zlib.h>

#include "io/arrays/format.h"
#include "io/file.h"

#define ENDING ".npy"
#define DAMAGED "it cannot be read as a zip archive: %s"

enum { PIECE = 1 << 16 };

/* The archive's source owns the bundle's file. */
typedef struct {
    zip_source_t *source;
    zip_t *zip;
} archive;

static void close_archive(lb_bundle *bundle) {
    archive *it = bundle->contents;
    if (it && it->zip)
        zip_discard(it->zip);
    else if (it && it->source)
        zip_source_free(it->source);
    else
        fclose(bundle->file);
}

static bool ends_with(const char *name, const char *ending) {
    return strlen(name) >= strlen(ending) &&
           strcmp(name + strlen(name) - strlen(ending), ending) == 0;
}

static bool list(lb_bundle *bundle, lb_error *error) {
    archive *it = bundle->contents = lb_arena_alloc(&bundle->arena, 1, sizeof *it);
    if (!it)
        return lb_out_of_memory(error);
    zip_error_t why;
    zip_error_init(&why);
    if ((it->source = zip_source_filep_create(bundle->file, 0, -1, &why)))
        it->zip = zip_open_from_source(it->source, ZIP_RDONLY, &why);
    bool ok = it->zip || lb_fail(error, DAMAGED, zip_error_strerror(&why));
    zip_error_fini(&why);
    for (zip_int64_t i = 0; ok && i < zip_get_num_entries(it->zip, 0); i++) {
        const char *name = zip_get_name(it->zip, (zip_uint64_t)i, 0);
        if (!name)
            return lb_fail(error, DAMAGED, zip_strerror(it->zip));
        if (ends_with(name, "/data.pkl"))
            return lb_refuse_pytorch(bundle->path, error);
        ok = !ends_with(name, ENDING) || lb_bundle_add(bundle, name, strlen(name) - strlen(ENDING),
                                                       (lb_member){.number = (uint64_t)i}, error);
    }
    return ok;
}

/* libzip does not tell where an entry starts, but its reading of one byte shows it. The CRC proves
 * the place right. */
static bool find_stored(lb_bundle *bundle, zip_file_t *entry, const zip_stat_t *facts,
                        lb_member *member) {
    Bytef piece[PIECE];
    off_t start = zip_fread(entry, piece, 1) == 1 ? ftello(bundle->file) - 1 : -1;
    if (start < 0 || fseeko(bundle->file, start, SEEK_SET) != 0)
        return false;
    uLong crc = 0;
    uint64_t left = facts->size;
    for (size_t now; (now = fread(piece, 1, left < PIECE ? left : PIECE, bundle->file));
         left -= now)
        crc = crc32(crc, piece, (uInt)now);
    if (left || crc != facts->crc)
        return false;
    member->start = (uint64_t)start;
    member->end = member->start + facts->size;
    return true;
}

/* One file serves all arrays, since a run may have more of them than descriptors. */
static FILE *shared_spool(lb_error *error) {
    static FILE *spool;
    const char *given = getenv("TMPDIR"), *folder = given && *given ? given : "/tmp";
    lb_path path;
    if (spool || !lb_path_join(&path, folder, "lastbit-XXXXXX", error))
        return spool;
    int made = mkostemp(path.text, O_CLOEXEC);
    int kept = made >= 0 && unlink(path.text) == 0 ? fcntl(made, F_DUPFD_CLOEXEC, 3) : -1;
    if (kept < 0 || !(spool = fdopen(kept, "a+")))
        lb_fail_on_file(error, "unpack it in", folder);
    if (made >= 0)
        close(made);
    if (kept >= 0 && !spool)
        close(kept);
    return spool;
}

static bool unpack(zip_file_t *entry, uint64_t size, lb_member *member, lb_error *error) {
    FILE *spool = shared_spool(error);
    if (!spool)
        return false;
    off_t start = fseeko(spool, 0, SEEK_END) == 0 ? ftello(spool) : -1;
    char piece[PIECE];
    uint64_t done = 0;
    zip_int64_t now = 0;
    bool written = start >= 0;
    while (written && done <= size && (now = zip_fread(entry, piece, sizeof piece)) > 0) {
        written = fwrite(piece, 1, (size_t)now, spool) == (size_t)now;
        done += (uint64_t)now;
    }
    if (!written || fflush(spool) != 0)
        return lb_fail(error, "cannot unpack it into a temporary file: %s; TMPDIR says where",
                       strerror(errno));
    if (now < 0 || done != size)
        return lb_fail(error, DAMAGED,
                       now < 0 ? zip_file_strerror(entry) : "an entry is not of its stated size");
    member->unpacked = spool;
    member->start = (uint64_t)start;
    member->end = member->start + size;
    return true;
}

static bool place(lb_bundle *bundle, lb_member *member, lb_error *error) {
    zip_t *zip = ((archive *)bundle->contents)->zip;
    zip_stat_t facts;
    if (zip_stat_index(zip, member->number, 0, &facts) != 0)
        return lb_fail(error, DAMAGED, zip_strerror(zip));
    bool placed = false;
    zip_file_t *entry;
    if (facts.comp_method == ZIP_CM_STORE && (entry = zip_fopen_index(zip, member->number, 0))) {
        placed = find_stored(bundle, entry, &facts, member);
        zip_fclose(entry);
    }
    if (placed)
        return true;
    if (!(entry = zip_fopen_index(zip, member->number, 0)))
        return lb_fail(error, DAMAGED, zip_strerror(zip));
    placed = unpack(entry, facts.size, member, error);
    zip_fclose(entry);
    return placed;
}

static bool locate(lb_bundle *bundle, lb_member *member, lb_type type, lb_extent *extent,
                   lb_error *error) {
    if (!member->end && !place(bundle, member, error))
        return false;
    FILE *file = member->unpacked ? member->unpacked : bundle->file;
    if (fseeko(file, (off_t)member->start, SEEK_SET) != 0)
        return lb_fail_on_file(error, "read", bundle->path);
    if (!lb_npy_read_header(file, type, &extent->layout, error))
        return false;
    extent->layout.data_start += member->start;
    extent->bytes = member->end - extent->layout.data_start;
    extent->unpacked = member->unpacked ? fileno(file) : 0;
    return extent->layout.data_start <= member->end || lb_fail(error, "its header is cut short");
}

const lb_bundle_kind lb_npz = {list, locate, close_archive};
