#include "io/arrays/worst_cases.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/csv.h"

#define BLANKS " \t"

typedef struct {
    lb_type type;
    const lb_column_choice *choice;
    FILE *out;
    lb_text_found *found;
    size_t line;
} conversion;

static const char *after_sign(const char *text) {
    return text + (*text == '+' || *text == '-');
}

/* Of the value that the text starts with; 0 if there is none. strtod lacks snan and qnan. */
static size_t value_length(const char *text) {
    char *end;
    const char *word = after_sign(text);
    if (strncasecmp(word, "snan", 4) == 0 || strncasecmp(word, "qnan", 4) == 0)
        return (size_t)(word - text) + 4;
    strtod(text, &end);
    return (size_t)(end - text);
}

static const char *next_value(const char *text) {
    text += value_length(text);
    text += strspn(text, BLANKS);
    text += *text == ',';
    return text + strspn(text, BLANKS);
}

/* A number that follows a blank may be a note, such as the count of a case's equal bits. */
static size_t count_between_commas(const char *line) {
    size_t count = 1;
    for (const char *next; value_length(next = next_value(line)); line = next, count++)
        if (!memchr(line, ',', (size_t)(next - line)))
            break;
    return count;
}

/* Hex digits alone are a number here, and never bits. */
static bool write_value(const conversion *c, const char *at, lb_error *error) {
    char text[LB_MAX_TEXT_VALUE + sizeof "p0"] = "", *end = text;
    const char *word = after_sign(at);
    size_t length = value_length(at), quiet = strncasecmp(word, "qnan", 4) == 0;
    if (length >= LB_MAX_TEXT_VALUE)
        return lb_fail(error, "a value is past the limit of %d bytes", LB_MAX_TEXT_VALUE);
    lb_append(text, sizeof text, "%.*s%.*s", (int)(word - at), at,
              (int)(at + length - word - quiet), word + quiet);
    if (strncasecmp(word, "0x", 2) == 0 && strpbrk(text, "xX") && !strpbrk(text, "pP"))
        lb_append(text, sizeof text, "p0");
    union {
        uint64_t bits;
        double f64;
        float f32;
    } value = {0};
    if (c->type == LB_F64)
        value.f64 = strtod(text, &end);
    else if (c->type == LB_F32)
        value.f32 = strtof(text, &end);
    if (end == text && !c->choice->parse(&lb_types[c->type], text, &value.bits, error))
        return false;
    fwrite(&value, lb_types[c->type].size, 1, c->out);
    return true;
}

/* CORE-MATH passes over a line that it cannot read. Here only a title is passed over. */
static bool take_line(const conversion *c, const char *line, lb_error *error) {
    lb_text_found *found = c->found;
    line += strspn(line, BLANKS);
    if (!*line || *line == '#')
        return true;
    if (!value_length(line))
        return (!found->count && !lb_csv_may_be_value(line)) ||
               lb_fail(error, "\"%.100s\" starts with no number; a comment starts with #", line);
    size_t columns = count_between_commas(line);
    if (found->count++ == 0) {
        found->column = value_length(next_value(line)) ? c->choice->place : 0;
        found->unnamed_columns = columns;
        found->unnamed_line = c->line;
    }
    if (columns == 1 || columns < found->unnamed_columns)
        found->unnamed_columns = columns == 1 ? 0 : columns;
    for (size_t i = 0; i < found->column; i++)
        if (!value_length(line = next_value(line)))
            return lb_fail(error, "value %zu of the line is missing", i + 2);
    return write_value(c, line, error);
}

bool lb_worst_cases_convert(const char *path, lb_type type, const lb_column_choice *choice,
                            FILE *out, lb_text_found *found, lb_error *error) {
    if (lb_part_count(type) != 1)
        return lb_fail(error, "%s: a .wc file holds real values; give --format text", path);
    FILE *in = fopen(path, "re");
    if (!in)
        return lb_fail_on_file(error, "read", path);
    conversion c = {type, choice, out, found, 0};
    char *text = NULL;
    size_t room = 0;
    bool ok = true;
    for (ssize_t length; ok && (length = getline(&text, &room, in)) > 0;) {
        char *rest = text + (!c.line && strncmp(text, LB_BOM, 3) == 0 ? 3 : 0);
        bool whole = strlen(text) == (size_t)length;
        text[strcspn(text, "\n")] = '\0';
        do { /* a lone CR ends a line too */
            c.line++;
            ok = whole ? take_line(&c, strsep(&rest, "\r"), error) : lb_fail(error, LB_ZERO_BYTE);
        } while (ok && rest && *rest);
    }
    ok = ok ? feof(in) || lb_fail_on_file(error, "read", path)
            : lb_fail_in(error, "%s:%zu", path, c.line);
    free(text);
    fclose(in);
    return ok;
}
