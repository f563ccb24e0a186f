/* Reads CSV as spreadsheets and people save it: with a BOM, any line ending, commas, semicolons or
 * tabs, a title above the header, blank rows, and any letter case in the header. */
#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/csv.h"

enum { PIECE = 1 << 16, MOST_TITLE_ROWS = 50 };

typedef struct {
    lb_csv_row_function *visit;
    void *context;
    lb_error *error;
    bool failed, after_cr;
    size_t skip; /* rows before this one are not visited */
    lb_csv_row row;
    const char *cells[LB_MAX_COLUMNS];
    size_t used;
    char text[LB_MAX_ROW_BYTES];
} scan;

static void on_cell(void *cell, size_t length, void *context) {
    scan *s = context;
    if (s->failed)
        return;
    if (s->row.count == LB_MAX_COLUMNS || s->used + length >= sizeof s->text) {
        s->failed = !lb_fail(s->error, "past the limit of %d cells, or %d bytes, in a row",
                             LB_MAX_COLUMNS, LB_MAX_ROW_BYTES);
        return;
    }
    char *copy = s->text + s->used;
    if (length)
        memcpy(copy, cell, length);
    copy[length] = '\0';
    s->used += length + 1;
    s->cells[s->row.count++] = copy + (*copy == '\'' && lb_csv_needs_guard(copy + 1));
    if (strlen(copy) != length)
        s->failed = !lb_fail(s->error, "a zero byte; save the file as UTF-8 text");
}

static void on_row(int terminator, void *context) {
    scan *s = context;
    bool ends_crlf = terminator == '\n' && s->after_cr && s->row.count == 0;
    s->after_cr = terminator == '\r';
    if (s->failed || ends_crlf)
        return;
    if (s->used > s->row.count && s->row.number >= s->skip)
        s->failed = !s->visit(s->context, &s->row, s->error);
    s->row.number += !s->failed;
    s->row.count = s->used = 0;
}

static void *grow_cell(void *memory, size_t size) {
    return size > LB_MAX_ROW_BYTES ? NULL : realloc(memory, size);
}

static int is_blank(unsigned char c) {
    return c == ' ';
}

static void feed(scan *s, FILE *file, char delimiter, bool first_piece_only) {
    struct csv_parser parser;
    char piece[PIECE];
    csv_init(&parser, CSV_REPALL_NL | (first_piece_only ? 0 : CSV_STRICT | CSV_STRICT_FINI));
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_space_func(&parser, is_blank);
    csv_set_realloc_func(&parser, grow_cell);
    csv_set_blk_size(&parser, PIECE / 16);
    rewind(file);
    bool parsed = true;
    for (size_t size, n = 0; parsed && !s->failed && (n == 0 || !first_piece_only) &&
                             (size = fread(piece, 1, sizeof piece, file));
         n++) {
        size_t bom = n == 0 && size >= 3 && memcmp(piece, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        parsed = csv_parse(&parser, piece + bom, size - bom, on_cell, on_row, s) == size - bom;
    }
    if (!s->failed && (!parsed || csv_fini(&parser, on_cell, on_row, s) != 0))
        s->failed =
            csv_error(&parser) == CSV_EPARSE
                ? !lb_fail(s->error, "a quote is out of place, or is never closed")
                : !lb_fail(s->error, "a cell is past the limit of %d bytes", LB_MAX_ROW_BYTES);
    csv_free(&parser);
}

int lb_csv_column(const lb_csv_row *header, const char *name) {
    for (size_t i = 0; i < header->count; i++)
        if (strcasecmp(header->cells[i] + strspn(header->cells[i], "# "), name) ==
            0) /* NumPy writes a # */
            return (int)i;
    return -1;
}

typedef struct {
    const char *const *names;
    size_t number, cells; /* of the header; 0 if none was found */
} search;

/* A lone cell may be a title that happens to be a column's name, so a wider row outranks it. */
static bool find_header(void *context, const lb_csv_row *row, lb_error *error) {
    search *found = context;
    (void)error;
    for (const char *const *name = found->names; *name && found->cells < 2; name++)
        if (lb_csv_column(row, *name) >= 0 && row->count > found->cells)
            *found = (search){found->names, row->number, row->count};
    return row->number < MOST_TITLE_ROWS;
}

static void start(scan *s, lb_csv_row_function *visit, void *context, char delimiter) {
    s->visit = visit;
    s->context = context;
    s->failed = s->after_cr = false;
    s->skip = s->used = 0;
    s->row = (lb_csv_row){.cells = s->cells, .number = 1, .delimiter = delimiter};
}

/* The delimiter is the one that splits the header most. A file of one column gets the semicolon,
 * which leaves decimal commas whole. */
bool lb_csv_scan(const char *path, const char *const *names, lb_csv_row_function *visit,
                 void *context, lb_error *error) {
    FILE *file = fopen(path, "re");
    if (!file)
        return lb_fail_on_file(error, "read", path);
    scan *s = malloc(sizeof *s);
    if (!s) {
        fclose(file);
        return lb_out_of_memory(error);
    }
    s->error = error;
    search best = {names, 0, 0};
    char delimiter = ';';
    for (const char *each = ";,\t"; *each; each++) {
        search found = {names, 0, 0};
        start(s, find_header, &found, *each);
        feed(s, file, *each, true);
        if (found.cells > best.cells) {
            best = found;
            delimiter = *each;
        }
    }
    start(s, visit, context, delimiter);
    s->skip = s->row.header = best.number;
    feed(s, file, delimiter, false);
    bool ok = ferror(file) ? lb_fail_on_file(error, "read", path)
                           : !s->failed || lb_fail_in(error, "%s:%zu", path, s->row.number);
    free(s);
    fclose(file);
    return ok;
}
