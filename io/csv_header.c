/* Finds a file's header and its delimiter, and tells titles from values. */
#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <unictype.h>
#include <unistr.h>

#include "core/names.h"
#include "io/csv.h"

enum { MOST_TITLE_ROWS = 50, MOST_COMMENT_CELLS = 64 };

static bool is_word_for_a_value(const char *word) {
    static const char *const words[] = {"nan",   "snan",     "qnan",      "nanq",    "nans",
                                        "inf",   "infinity", "na",        "n/a",     "n.a.",
                                        "null",  "none",     "nil",       "true",    "false",
                                        "error", "missing",  "undefined", "invalid", NULL};
    size_t hex = strspn(word, "0123456789ABCDEFabcdef");
    const char *bracket = strchr(word, '(');
    return lb_name_index_any_case(word, words) >= 0 || strncasecmp(word, "nan(", 4) == 0 ||
           (!word[hex] && (hex == 2 || hex == 4 || hex == 8 || hex == 16) &&
            !lb_type_find(word, &(lb_type){0}, &(lb_error){""})) ||
           (bracket && bracket[1] && strchr("+-.0123456789", bracket[1])); /* np.float32(4.0) */
}

static bool is_date_or_time(const char *word) {
    char parts[3][8], marks[2][2];
    int found = sscanf(word, "%7[0-9]%1[-/.:]%7[0-9]%1[-/.:]%7[0-9]", parts[0], marks[0], parts[1],
                       marks[1], parts[2]);
    return found >= 3 && strlen(parts[1]) <= 2 &&
           (*marks[0] == ':' || (found == 5 && *marks[0] == *marks[1]));
}

/* A title starts with a word, a date, or an ornament such as "===". */
bool lb_csv_may_be_value(const char *cell) {
    char word[64] = "";
    size_t length = strcspn(cell, " \t,;");
    lb_append(word, sizeof word, "%.*s", (int)length, cell);
    const char *core = word + strspn(word, "+-[('<"),
               *rest = cell + length + (cell[length] != '\0');
    word[strcspn(word, "]'>")] = '\0';
    ucs4_t first;
    u8_mbtouc(&first, (const uint8_t *)core, strlen(core) + 1);
    if (uc_is_general_category(first, UC_LETTER) ||
        (first == 0xfffd && isalpha((unsigned char)core[1])))
        return is_word_for_a_value(core) &&
               (!isalpha((unsigned char)*rest) || strncasecmp(rest, word, length) == 0);
    return !is_date_or_time(core) &&
           (strpbrk(word, "0123456789#") || first >= 0x80 || (*cell && strlen(cell) <= 2));
}

/* NumPy writes a # in front, and people a comma behind. */
int lb_csv_column(const lb_csv_line *header, const char *const *names) {
    for (size_t i = 0; i < header->count; i++) {
        const char *cell = header->cells[i] + strspn(header->cells[i], "# ");
        for (const char *const *name = names; *name; name++)
            if (strncasecmp(cell, *name, strlen(*name)) == 0 &&
                !cell[strlen(*name) + (cell[strlen(*name)] == ',')])
                return (int)i;
    }
    return -1;
}

size_t lb_csv_filled(const lb_csv_line *line) {
    size_t count = line->count;
    while (count > 1 && !*line->cells[count - 1])
        count--;
    return count;
}

/* What a glance with one delimiter finds. A comment, or a line split at spaces, may be prose that
 * happens to hold a name. It counts only if the first data under it has as many cells. */
typedef struct {
    const char *const *names;
    lb_csv_form form;
    size_t rows, data_cells, filled_cells; /* the last leaves out blanks at the end */
    size_t header, cells;
    bool in_comment;
    lb_csv_line doubtful[MOST_COMMENT_CELLS]; /* by their number of cells */
} search;

static void look_at_data(search *s, const lb_csv_line *line) {
    size_t above = line->count < MOST_COMMENT_CELLS ? s->doubtful[line->count].number : 0;
    bool is_data = false;
    for (size_t i = 0; i < (above ? line->count : 1); i++) /* under a header, a label may lead */
        is_data |= lb_csv_may_be_value(line->cells[i]);
    if (!is_data)
        return;
    if (!s->data_cells) {
        s->data_cells = line->count;
        s->filled_cells = lb_csv_filled(line);
    }
    if (above && line->count > s->cells) {
        s->header = above;
        s->in_comment = s->doubtful[line->count].comment;
        s->cells = line->count;
    }
    memset(s->doubtful, 0, sizeof s->doubtful);
}

static bool look_at(void *context, const lb_csv_line *line, lb_error *error) {
    search *s = context;
    (void)error;
    bool named = lb_csv_column(line, s->names) >= 0, spaced = s->form.delimiter == ' ';
    if (named && !line->comment && !spaced) {
        /* A lone cell may be a title that happens to be a name, so a wider line outranks it. */
        if (s->cells < 2 && line->count > s->cells) {
            s->header = line->number;
            s->in_comment = false;
            s->cells = line->count;
        }
    } else if (named && line->count < MOST_COMMENT_CELLS) {
        if (!line->comment || (!s->doubtful[line->count].number && !s->data_cells))
            s->doubtful[line->count] = *line;
    } else if (!line->comment) {
        look_at_data(s, line);
    }
    return line->comment || ++s->rows < MOST_TITLE_ROWS;
}

/* The delimiter is the one that splits the header most, or without one, the first data. A file of
 * one column gets the semicolon, which leaves decimal commas whole. */
bool lb_csv_find_header(const char *path, const char *const *names, lb_csv_form *form,
                        lb_error *error) {
    lb_csv_form headless = {.plain = form->plain};
    bool split = false;
    *form = (lb_csv_form){.plain = form->plain};
    for (const char *each = form->plain ? ";,\t " : ";,\t"; *each; each++) {
        search s = {.names = names, .form = {*each, form->plain, 0, 0, false}};
        if (!lb_csv_scan(path, &s.form, true, look_at, &s, error))
            return false;
        if (s.cells > form->columns)
            *form = (lb_csv_form){*each, form->plain, s.header, s.cells, s.in_comment};
        if (!headless.delimiter || (!split && s.data_cells > 1))
            headless = (lb_csv_form){*each, form->plain, 0, s.filled_cells, false};
        split |= s.data_cells > 1;
    }
    *form = form->header ? *form : headless;
    return true;
}
