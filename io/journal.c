#include "io/journal.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MOST_RECORD_BYTES = 1 << 28 };

typedef struct {
    uint32_t size, checksum;
} frame;

static bool reserve(lb_record *record, size_t size) {
    if (size <= record->capacity)
        return true;
    char *data = size <= MOST_RECORD_BYTES ? realloc(record->data, 2 * size) : NULL;
    if (!data)
        return false;
    record->data = data;
    record->capacity = 2 * size;
    return true;
}

void lb_record_put(lb_record *record, const void *data, size_t size) {
    record->failed |= !reserve(record, record->size + size);
    if (record->failed || size == 0)
        return;
    memcpy(record->data + record->size, data, size);
    record->size += size;
}

void lb_record_take(lb_record *record, void *data, size_t size) {
    record->failed |= size > record->size - record->taken;
    if (record->failed) {
        memset(data, 0, size);
        return;
    }
    memcpy(data, record->data + record->taken, size);
    record->taken += size;
}

static uint32_t checksum_of(const lb_record *record) {
    return (uint32_t)crc32(0, (const Bytef *)record->data, (uInt)record->size);
}

bool lb_journal_open(lb_journal *journal, const char *path, bool writing, lb_error *error) {
    journal->stream = NULL;
    return lb_path_join(&journal->path, path, "", error) &&
           ((journal->stream = gzopen(path, writing ? "wb1e" : "rbe")) ||
            lb_fail_on_file(error, writing ? "write" : "read", path));
}

bool lb_journal_append(lb_journal *journal, lb_record *record, lb_error *error) {
    if (record->failed)
        return lb_out_of_memory(error);
    frame head = {(uint32_t)record->size, checksum_of(record)};
    record->size = 0;
    return (gzfwrite(&head, sizeof head, 1, journal->stream) == 1 &&
            gzfwrite(record->data, head.size, 1, journal->stream) == 1) ||
           lb_fail_on_file(error, "write", journal->path.text);
}

bool lb_journal_flush(lb_journal *journal, lb_error *error) {
    return gzflush(journal->stream, Z_SYNC_FLUSH) == Z_OK ||
           lb_fail_on_file(error, "write", journal->path.text);
}

bool lb_journal_next(lb_journal *journal, lb_record *record) {
    frame head;
    record->size = record->taken = 0;
    record->failed = false;
    if (gzfread(&head, sizeof head, 1, journal->stream) != 1 || !reserve(record, head.size) ||
        gzfread(record->data, head.size, 1, journal->stream) != 1)
        return false;
    record->size = head.size;
    return checksum_of(record) == head.checksum;
}

bool lb_journal_close(lb_journal *journal, lb_error *error) {
    bool closed = !journal->stream || gzclose(journal->stream) == Z_OK;
    journal->stream = NULL;
    return closed || lb_fail_on_file(error, "write", journal->path.text);
}
