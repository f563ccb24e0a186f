/* A compressed file of records that is only ever appended to. Each record carries a checksum, so a
 * file that was cut short anywhere still gives every record before the cut. */
#ifndef LB_IO_JOURNAL_H
#define LB_IO_JOURNAL_H

#include <stdint.h>

#include "io/file.h"

typedef struct {
    struct gzFile_s *stream; /* null while it is closed */
    lb_path path;
} lb_journal;

/* A record's bytes are put, or taken, in order. A zeroed one is empty; free() its data. */
typedef struct {
    char *data;
    size_t size, capacity, taken;
    bool failed; /* memory ran out, or more was taken than it holds */
} lb_record;

void lb_record_put(lb_record *record, const void *data, size_t size);
/* Gives zeros once it has failed. */
void lb_record_take(lb_record *record, void *data, size_t size);

bool lb_journal_open(lb_journal *journal, const char *path, bool writing, lb_error *error);
/* Empties the record, for the next one. */
bool lb_journal_append(lb_journal *journal, lb_record *record, lb_error *error);
/* What has been appended then outlives the process. */
bool lb_journal_flush(lb_journal *journal, lb_error *error);
/* False at the end, and at the first record that is not whole. */
bool lb_journal_next(lb_journal *journal, lb_record *record);
bool lb_journal_close(lb_journal *journal, lb_error *error);

#endif
