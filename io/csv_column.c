/* One column of a CSV file, as bits. A cell is a decimal or bits; a complex one holds two, with a
 * space between them. A file of one column needs no header. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/value.h"
#include "io/array_file.h"
#include "io/csv.h"

enum { LONGEST_CELL = 4096 };

typedef struct {
    lb_array_file *file;
    FILE *out;
    size_t column, columns;
    uint64_t half_words; /* cells that look like the bits of a 16-bit type */
    char separator;      /* the decimal one, once it has been seen */
} conversion;

static bool take_header(conversion *c, const lb_csv_row *row, lb_error *error) {
    bool found = false;
    c->columns = row->count;
    for (size_t i = 0; i < row->count; i++) {
        const lb_csv_row one = {.cells = &row->cells[i], .count = 1};
        for (const char *const *name = c->file->columns; *name; name++) {
            if (lb_csv_column(&one, *name) < 0)
                continue;
            if (found)
                return lb_fail(error, "both \"%s\" and \"%s\" could be the column; rename one",
                               row->cells[c->column], row->cells[i]);
            found = true;
            c->column = i;
        }
    }
    return true;
}

static bool take_part(conversion *c, const lb_csv_row *row, char *text, lb_error *error) {
    const lb_type_info *type = lb_part_of(c->file->type);
    char *separator = strpbrk(text, ".,");
    if (separator && *separator == ',' && (row->delimiter == ',' || type->kind != LB_FLOAT))
        return lb_fail(error, "in \"%s\" the comma might group digits; write the number without it",
                       text);
    if (separator && c->separator && c->separator != *separator)
        return lb_fail(error, "\"%s\": the column has both decimal points and decimal commas",
                       text);
    if (separator) {
        c->separator = *separator;
        *separator = '.';
    }
    uint64_t bits;
    if (!c->file->parse(type, text, &bits, error))
        return false;
    fwrite(&bits, type->size, 1, c->out);
    return true;
}

static bool take_row(void *context, const lb_csv_row *row, lb_error *error) {
    conversion *c = context;
    if (row->number == row->header)
        return take_header(c, row, error);
    const char *cell = c->column < row->count ? row->cells[c->column] : "";
    bool misnamed = !row->header && !c->file->other_columns;
    for (size_t i = 0; !row->header && !misnamed && c->file->other_columns[i]; i++)
        misnamed = lb_csv_column(row, c->file->other_columns[i]) >= 0;
    if (misnamed)
        return lb_fail(error, "the header has no column \"%s\"", c->file->columns[0]);
    if (!row->header && (row->count > 1 || strpbrk(cell, ",\t")))
        return lb_fail(error,
                       "the header has no column \"%s\"; without one, each row is one value with "
                       "a decimal point",
                       c->file->columns[0]);
    for (size_t i = c->columns; row->header && i < row->count; i++)
        if (*row->cells[i])
            return lb_fail(error, "%zu cells, but the header has %zu", row->count, c->columns);
    uint64_t ignored;
    if (!row->header && c->file->count == 0 &&
        (isalpha((unsigned char)*cell) || *cell == '#' || *cell & 0x80) &&
        !c->file->parse(&lb_types[LB_F64], cell, &ignored, error) &&
        strncasecmp(cell, "nan ", 4) != 0 && strncasecmp(cell, "inf ", 4) != 0)
        return true; /* a title, or a header with another name */
    if (strlen(cell) >= LONGEST_CELL)
        return lb_fail(error, "a value is past the limit of %d bytes", LONGEST_CELL);
    char text[LONGEST_CELL], *second = NULL;
    memcpy(text, cell, strlen(cell) + 1);
    if (lb_part_count(c->file->type) == 2) {
        if (!(second = strchr(text, ' ')))
            return lb_fail(error, "\"%s\": a complex value is two numbers with a space between",
                           text);
        *second++ = '\0';
    }
    c->file->count++;
    c->half_words += strlen(text) == strlen("0x3c00") && strncasecmp(text, "0x", 2) == 0 &&
                     !strpbrk(text, ".pP");
    return take_part(c, row, text, error) && (!second || take_part(c, row, second, error));
}

bool lb_csv_convert(lb_array_file *file, FILE *out, lb_error *error) {
    conversion c = {.file = file, .out = out};
    const lb_type_info *type = lb_part_of(file->type);
    if (!lb_csv_scan(file->path, file->columns, take_row, &c, error))
        return false;
    return type->kind != LB_FLOAT || type->size == 2 || c.half_words == 0 ||
           c.half_words < file->count ||
           lb_fail(
               error,
               "%s holds bits of 2 bytes, but %s has %zu; pad them with zeros if they are meant",
               file->path, type->name, type->size);
}
