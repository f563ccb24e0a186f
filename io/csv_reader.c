/* Cuts a file into lines and cells, with or without a BOM, and with any line ending. */
#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "io/csv.h"

#define BLANKS " \t"

enum { GLANCE_BYTES = 1 << 16, CELL_STEP = 1 << 12 };

typedef struct {
    char *bytes;
    size_t room;
} buffer;

typedef struct {
    const lb_csv_form *form;
    lb_csv_line_function *visit;
    void *context;
    lb_error *error;
    bool glance, failed, in_quotes;
    lb_csv_line row;
    const char *cells[LB_MAX_COLUMNS];
    size_t starts[LB_MAX_COLUMNS], used; /* in `text`, which holds a row's cells */
    buffer text, line;
} scan;

static bool reserve(scan *s, buffer *it, size_t size) {
    if (size <= it->room)
        return true;
    size_t room = 2 * size + CELL_STEP;
    char *larger = realloc(it->bytes, room);
    if (!larger) {
        s->failed = true;
        return lb_out_of_memory(s->error);
    }
    memset(larger + it->room, 0, room - it->room);
    *it = (buffer){larger, room};
    return true;
}

static void fail_for_size(scan *s) {
    s->failed = !lb_fail(s->error, "past the limit of %d columns, or %d bytes, in a line",
                         LB_MAX_COLUMNS, LB_MAX_LINE_BYTES);
}

static void on_cell(void *cell, size_t length, void *context) {
    scan *s = context;
    if (s->glance && s->row.count == LB_MAX_COLUMNS)
        return;
    if (!s->failed && (s->row.count == LB_MAX_COLUMNS || s->used + length >= LB_MAX_LINE_BYTES))
        fail_for_size(s);
    if (s->failed || !reserve(s, &s->text, s->used + length + 1))
        return;
    char *copy = s->text.bytes + s->used;
    if (length)
        memcpy(copy, cell, length);
    copy[length] = '\0';
    s->starts[s->row.count++] = s->used + (*copy == '\'' && lb_csv_needs_guard(copy + 1));
    s->used += length + 1;
}

/* pandas writes a NaN that is alone in its line as "", so in a file of values that is no blank. */
static void on_row(int terminator, void *context) {
    scan *s = context;
    (void)terminator;
    for (size_t i = 0; i < s->row.count; i++)
        s->cells[i] = s->text.bytes + s->starts[i];
    if (!s->failed && (s->used > s->row.count || (s->form->plain && s->row.count == 1)))
        s->failed = !s->visit(s->context, &s->row, s->error);
    s->row.count = s->used = 0;
}

static void *grow_cell(void *memory, size_t size) {
    return size > LB_MAX_LINE_BYTES ? NULL : realloc(memory, size);
}

static int is_space(unsigned char c) {
    return c == ' ';
}

/* As #N/A, #NUM! and #NV are: values that a spreadsheet could not compute. */
static bool is_spreadsheet_error(const char *text) {
    size_t length = strcspn(text, ",;" BLANKS "abcdefghijklmnopqrstuvwxyz");
    bool whole_cell = !islower((unsigned char)text[length]) &&
                      (text[length] != ' ' || !isalpha((unsigned char)text[length + 1]));
    return whole_cell && length > 2 && !isdigit((unsigned char)text[1]) &&
           (strcspn(text, "/!?_") < length || (text[1] == 'N' && length == strlen("#NV")));
}

/* A "#" after a blank or a digit ends a line, unless the line still lacks cells that come after it.
 */
static void cut_comment(char *line, const lb_csv_form *form) {
    size_t cells = 1, needed = form->columns                   ? form->columns
                               : isalpha((unsigned char)*line) ? SIZE_MAX
                                                               : 1;
    bool quoted = false;
    for (char *at = line; *at; at++) {
        quoted ^= *at == '"';
        if (!quoted && strchr(BLANKS "0123456789", *at) && at[1] == '#' &&
            (form->delimiter == ' ' || cells >= needed || !strchr(at + 1, form->delimiter))) {
            at[isdigit((unsigned char)*at) != 0] = '\0';
            return;
        }
        cells += !quoted && *at == form->delimiter;
    }
}

static void squeeze_blanks(char *line) {
    char *out = line;
    for (const char *at = line + strspn(line, BLANKS); *at; at++)
        if (!isblank((unsigned char)*at) || (at[1] && !isblank((unsigned char)at[1])))
            *out++ = *at == '\t' ? ' ' : *at;
    *out = '\0';
}

/* Returns the part of a line that holds its cells. */
static char *without_comment(scan *s, char *line) {
    char *start = line + strspn(line, BLANKS);
    s->row.comment = *start == '#' && !is_spreadsheet_error(start);
    s->row.tight = s->row.comment && !strchr(BLANKS, start[1]);
    if (s->row.comment) {
        line = start + strspn(start, "#" BLANKS);
        for (char *quote = line; (quote = strchr(quote, '"'));)
            *quote = ' ';
    } else {
        cut_comment(line, s->form);
    }
    if (s->form->delimiter == ' ')
        squeeze_blanks(line);
    return line;
}

/* Leaves the line's ending in `end`: "" after the last. */
static void read_line(scan *s, FILE *file, char end[3]) {
    size_t length = 0;
    int c;
    while ((c = getc_unlocked(file)) > 0 && c != '\n' && c != '\r' && length < LB_MAX_LINE_BYTES &&
           reserve(s, &s->line, length + 2))
        s->line.bytes[length++] = (char)c;
    s->line.bytes[length] = '\0';
    if (c == 0)
        s->failed = !lb_fail(s->error, LB_ZERO_BYTE);
    else if (length == LB_MAX_LINE_BYTES)
        fail_for_size(s);
    int next = c == '\r' ? getc_unlocked(file) : EOF;
    if (next != '\n')
        ungetc(next, file);
    memcpy(end, (char[]){(char)(c == EOF ? 0 : c), next == '\n' ? '\n' : '\0', '\0'}, 3);
}

static bool parse(scan *s, struct csv_parser *parser, const char *text) {
    for (const char *quote = text; (quote = strchr(quote, '"')); quote++)
        s->in_quotes = !s->in_quotes;
    return csv_parse(parser, text, strlen(text), on_cell, on_row, s) == strlen(text);
}

static void feed(scan *s, FILE *file) {
    struct csv_parser parser;
    csv_init(&parser, s->glance ? 0 : CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)s->form->delimiter);
    csv_set_space_func(&parser, is_space);
    csv_set_realloc_func(&parser, grow_cell);
    csv_set_blk_size(&parser, CELL_STEP);
    bool parsed = reserve(s, &s->line, 1);
    char end[3] = "\n";
    for (size_t number = 1; parsed && !s->failed && *end; number++) {
        s->row.number = s->in_quotes ? s->row.number : number;
        read_line(s, file, end);
        char *line = s->line.bytes;
        line += number == 1 && strncmp(line, LB_BOM, 3) == 0 ? 3 : 0;
        if (s->form->plain && !s->in_quotes)
            line = without_comment(s, line);
        parsed = parse(s, &parser, line) && parse(s, &parser, end);
        if (s->glance && ftell(file) > GLANCE_BYTES && !s->row.comment && number > 1)
            break;
    }
    if (!s->failed && (!parsed || csv_fini(&parser, on_cell, on_row, s) != 0)) {
        if (csv_error(&parser) == CSV_EPARSE)
            s->failed = !lb_fail(s->error, "a quote is out of place, or is never closed");
        else
            fail_for_size(s);
    }
    csv_free(&parser);
}

bool lb_csv_scan(const char *path, const lb_csv_form *form, bool glance,
                 lb_csv_line_function *visit, void *context, lb_error *error) {
    FILE *file = fopen(path, "re");
    if (!file)
        return lb_fail_on_file(error, "read", path);
    scan *s = calloc(1, sizeof *s);
    if (!s) {
        fclose(file);
        return lb_out_of_memory(error);
    }
    s->form = form;
    s->visit = visit;
    s->context = context;
    s->error = error;
    s->row = (lb_csv_line){.cells = s->cells};
    s->glance = glance;
    feed(s, file);
    bool ok = ferror(file)
                  ? lb_fail_on_file(error, "read", path)
                  : glance || !s->failed || lb_fail_in(error, "%s:%zu", path, s->row.number);
    free(s->text.bytes);
    free(s->line.bytes);
    free(s);
    fclose(file);
    return ok;
}
