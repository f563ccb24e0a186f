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
    char separator; /* the decimal one, once it has been seen */
} conversion;

static bool take_header(conversion *c, const lb_csv_row *row, lb_error *error) {
    size_t matches = 0;
    c->columns = row->count;
    for (const char *const *name = c->file->columns; *name && !matches; name++) {
        for (size_t i = 0; i < row->count; i++) {
            if (strcasecmp(row->cells[i], *name) == 0 && matches++)
                return lb_fail(error, "two columns are named \"%s\"", *name);
            c->column = strcasecmp(row->cells[i], *name) == 0 ? i : c->column;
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
    if (!row->header && (row->count > 1 || strpbrk(cell, ",\t")))
        return lb_fail(error,
                       "the header has no column \"%s\"; without one, each row is one value with "
                       "a decimal point",
                       c->file->columns[0]);
    for (size_t i = c->columns; row->header && i < row->count; i++)
        if (*row->cells[i])
            return lb_fail(error, "%zu cells, but the header has %zu", row->count, c->columns);
    uint64_t ignored;
    if (!row->header && c->file->count == 0 && isalpha((unsigned char)*cell) &&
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
    return take_part(c, row, text, error) && (!second || take_part(c, row, second, error));
}

bool lb_csv_convert(lb_array_file *file, FILE *out, lb_error *error) {
    return lb_csv_scan(file->path, file->columns, take_row, &(conversion){.file = file, .out = out},
                       error);
}
