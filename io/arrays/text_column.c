#include "io/arrays/text_column.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/names.h"
#include "core/plural.h"
#include "io/csv.h"

#define HEX_DIGITS "0123456789ABCDEFabcdef"
#define MINUS "\xe2\x88\x92" /* U+2212 */

enum { FLAG_DIGITS = 2 };

typedef struct {
    const char *path;
    lb_type type;
    lb_text_found *found;
    const lb_column_choice *choice;
    lb_csv_form form;
    lb_csv_line_function *take; /* gets the lines that hold values */
    size_t column;
    uint64_t rows;
    bool labelled; /* the first column holds no operand */
    bool numbered; /* the first line is 0,1 */

    size_t dtype; /* 1 + the column that gives each line's type; 0 if there is none */
    lb_type picked;

    /* Of a column of hex digits with no "0x", as TestFloat writes. */
    bool bare, has_letters, has_flags;
    size_t padded_line;

    FILE *out;
    uint64_t half_words; /* cells that look like the bits of a 16-bit type */
    char separator;      /* the decimal one, once it has been seen */
} conversion;

static bool take_header(conversion *c, const lb_csv_line *line, lb_error *error) {
    c->column = (size_t)lb_csv_column(line, c->choice->names);
    lb_csv_line rest = {.cells = line->cells + c->column + 1, .count = line->count - c->column - 1};
    int again = lb_csv_column(&rest, c->choice->names);
    c->dtype = (size_t)lb_csv_column(line, (const char *[]){"dtype", NULL}) + 1;
    c->labelled =
        c->column > 0 && (!c->choice->others || lb_csv_column(line, c->choice->others) != 0);
    return again < 0 || lb_fail(error, "both \"%s\" and \"%s\" could be the column; rename one",
                                line->cells[c->column], rest.cells[again]);
}

/* One value may be part of a title, as in "3510 results" or "seed,7,night", if the line is not as
 * wide as the header. */
static bool check_title(const conversion *c, const lb_csv_line *line, lb_error *error) {
    size_t values = 0;
    for (size_t i = 0; i < line->count; i++) {
        const char *space = strchr(line->cells[i], ' ');
        values += lb_csv_may_be_value(line->cells[i]) &&
                  !(space && isalpha((unsigned char)space[1]) && c->form.columns > 1);
    }
    return values < (line->count == 1 || line->count == c->form.columns ? 1 : 2) ||
           lb_fail(error, LB_ABOVE_THE_HEADER, c->form.header);
}

/* "#9,4" is a line that was turned off. But in "#7,4,2" the first cell may be a label, and in
 * "#I/T,4" a spreadsheet's word for an error. */
static bool may_be_row(const conversion *c, const lb_csv_line *line) {
    bool has_value = false;
    for (size_t i = 1; i < line->count; i++)
        has_value |= lb_csv_may_be_value(line->cells[i]);
    return has_value && line->number > c->form.header && c->form.delimiter != ' ' &&
           c->dtype != 1 && line->count <= c->form.columns &&
           (c->labelled || (line->tight && !lb_csv_may_be_value(line->cells[0])));
}

static bool check_cells(const conversion *c, const lb_csv_line *line, lb_error *error) {
    bool may_end_early = c->form.header && c->form.delimiter != ' ';
    return line->count == c->form.columns || (line->count < c->form.columns && may_end_early) ||
           lb_fail(error, "%zu cell%s, but the %s has %zu", line->count, lb_plural(line->count),
                   c->form.header ? "header" : "first row", c->form.columns);
}

/* With no header to end the titles, a word and a number, as in "x = 4", may be the first value. */
static bool is_title(const char *cell) {
    const char *rest = cell + strcspn(cell, " =:");
    char *end;
    rest += strspn(rest, " =:");
    return *cell && !lb_csv_may_be_value(cell) && (strtod(rest, &end), end == rest || *end);
}

static bool sort_row(void *context, const lb_csv_line *line, lb_error *error) {
    conversion *c = context;
    lb_csv_line filled = *line;
    filled.count = lb_csv_filled(line);
    if (line->number == c->form.header)
        return take_header(c, line, error);
    if (line->comment && !may_be_row(c, line))
        return true;
    if (line->comment && !(line->tight && c->labelled))
        return lb_fail(error, "this may be a comment, or a row whose first cell starts with #; "
                              "remove it, or quote the cell");
    if (line->number < c->form.header)
        return check_title(c, line, error);
    if (!c->form.header && !c->rows && is_title(line->cells[0]))
        return filled.count == 1 || filled.count != c->form.columns ||
               lb_fail(error, LB_NO_COLUMN, c->choice->names[0]);
    lb_type type = c->picked;
    if (c->dtype &&
        !lb_type_find(c->dtype <= line->count ? line->cells[c->dtype - 1] : "", &type, error))
        return lb_fail_in(error, "dtype");
    if (type != c->picked)
        return true;
    c->rows++;
    return check_cells(c, &filled, error) && c->take(c, &filled, error);
}

static const char *cell_of(const conversion *c, const lb_csv_line *line) {
    return c->column < line->count ? line->cells[c->column] : "";
}

static bool is_bare(const char *cell, size_t digits) {
    return strlen(cell) == digits && !cell[strspn(cell, HEX_DIGITS)];
}

/* Stops at the first cell that is not bare bits. */
static bool survey_row(void *context, const lb_csv_line *line, lb_error *error) {
    conversion *c = context;
    const char *cell = cell_of(c, line);
    (void)error;
    c->bare = is_bare(cell, 2 * lb_types[c->type].size);
    c->has_flags &= is_bare(line->cells[line->count - 1], FLAG_DIGITS);
    c->has_letters |= strpbrk(cell, "ABCDFabcdf") != NULL;
    c->padded_line = *cell == '0' && !c->padded_line ? line->number : c->padded_line;
    return c->bare;
}

static bool take_part(conversion *c, char *text, lb_error *error) {
    const lb_type_info *type = lb_part_of(c->type);
    for (char *minus; (minus = strstr(text, MINUS)); *minus = '-')
        memmove(minus + 1, minus + strlen(MINUS), strlen(minus + strlen(MINUS)) + 1);
    char *separator = strpbrk(text, ".,");
    if (separator && *separator == ',' && (c->form.delimiter == ',' || type->kind != LB_FLOAT))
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
    if (!c->choice->parse(type, text, &bits, error))
        return false;
    fwrite(&bits, type->size, 1, c->out);
    return true;
}

static bool take_value(void *context, const lb_csv_line *line, lb_error *error) {
    conversion *c = context;
    const char *cell = cell_of(c, line);
    if (!c->form.header && line->count > 1 && !c->has_flags && !c->found->unnamed_columns) {
        c->found->unnamed_columns = line->count;
        c->found->unnamed_line = line->number;
        if (c->column >= line->count)
            return lb_fail(error, LB_NO_COLUMN, c->choice->names[0]);
    }
    if (c->found->unnamed_columns && c->form.delimiter == ',') {
        c->numbered |=
            c->rows == 1 && strcmp(line->cells[0], "0") == 0 && strcmp(line->cells[1], "1") == 0;
        if (c->numbered && strchr(cell, '.'))
            return lb_fail(error, "the first row may be values, or the column numbers that pandas "
                                  "writes; name the columns");
    }
    if (!c->form.header && line->count == 1 && strpbrk(cell, ",\t"))
        return lb_fail(error, LB_NO_COLUMN, c->choice->names[0]);
    if (!*cell)
        return lb_fail(error, "the value is missing; write nan for a NaN, or remove the row");
    if (strlen(cell) >= LB_MAX_TEXT_VALUE)
        return lb_fail(error, "a value is past the limit of %d bytes", LB_MAX_TEXT_VALUE);
    char text[LB_MAX_TEXT_VALUE + 2], *second = NULL;
    stpcpy(stpcpy(text, c->bare ? "0x" : ""), cell);
    if (lb_part_count(c->type) == 2) {
        if (!(second = strchr(text, ' ')))
            return lb_fail(error, "\"%s\": a complex value is two numbers with a space between",
                           text);
        *second++ = '\0';
        second += strspn(second, " ");
    }
    c->half_words += strlen(text) == strlen("0x3c00") && strncasecmp(text, "0x", 2) == 0 &&
                     !strpbrk(text, ".pP");
    return take_part(c, text, error) && (!second || take_part(c, second, error));
}

static bool find_form(conversion *c, lb_error *error) {
    const char *path = c->path;
    lb_csv_form other = {.plain = true};
    if (!lb_csv_find_header(path, c->choice->names, &c->form, error) ||
        (!c->form.header && c->choice->others &&
         !lb_csv_find_header(path, c->choice->others, &other, error)))
        return false;
    bool seen_whole = c->form.columns < LB_MAX_COLUMNS; /* if not, the scan names the limit */
    if (!c->form.header && seen_whole &&
        (!c->choice->others || (other.header && !other.in_comment)))
        return lb_fail(error, "%s:%zu: the header has no column \"%s\"", path,
                       other.header ? other.header : 1, c->choice->names[0]);
    if (!c->form.header &&
        (!c->form.columns || (c->form.delimiter == ' ' && lb_part_count(c->type) == 2)))
        c->form = (lb_csv_form){';', true, 0, 1, false};
    c->column = c->form.columns > 1 ? c->choice->place : 0;
    return true;
}

/* TestFloat's lines are the inputs, the result, and two digits of flags. Elsewhere, digits such as
 * 40800000 are decimal, unless others in their column have letters. */
static bool decide_notation(conversion *c, lb_error *error) {
    lb_error ignored = {""}; /* it comes again in the conversion */
    c->has_flags = !c->form.header && c->form.columns == c->choice->inputs + 2;
    c->take = survey_row;
    lb_csv_scan(c->path, &c->form, false, sort_row, c, &ignored);
    c->has_flags &= c->bare;
    bool doubtful = c->bare && c->padded_line && lb_types[c->type].kind == LB_FLOAT;
    c->bare &= c->has_flags || c->has_letters;
    c->rows = 0;
    c->dtype = 0;
    c->labelled = false;
    return c->bare || !doubtful ||
           lb_fail(error, "%s:%zu: these digits may be decimal or bits; put 0x in front of bits",
                   c->path, c->padded_line);
}

bool lb_text_convert(const char *path, lb_type element, const lb_column_choice *choice, FILE *out,
                     lb_text_found *found, lb_error *error) {
    conversion c = {path, element, found, choice, .form.plain = true, .out = out};
    const lb_type_info *type = lb_part_of(element);
    const lb_type picks[] = {choice->first_input, choice->result, element};
    if (!find_form(&c, error))
        return false;
    for (size_t i = 0; i == 0 || (i < LB_COUNT(picks) && c.dtype && !c.rows); i++) {
        c.picked = picks[i];
        if (!decide_notation(&c, error))
            return false;
        c.take = take_value;
        if (!lb_csv_scan(path, &c.form, false, sort_row, &c, error))
            return false;
    }
    if (c.dtype && !c.rows)
        return lb_fail(error, "%s: no line has the dtype %s", path, lb_types[picks[0]].name);
    found->count = c.rows;
    found->column = c.column;
    return type->kind != LB_FLOAT || type->size == 2 || c.half_words == 0 || c.dtype ||
           c.half_words < c.rows ||
           lb_fail(
               error,
               "%s holds bits of 2 bytes, but %s has %zu; pad them with zeros if they are meant",
               path, type->name, type->size);
}
