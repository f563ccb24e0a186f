#include "reports/suggestions.h"

#include <ctype.h>

#include "engine/results/suggestion.h"
#include "engine/results/words.h"
#include "reports/files/text.h"

#define INDENT "      "

typedef struct {
    char text[2 * sizeof(lb_suggestion)];
} line;

/* Cuts the text at the first of the marks, and returns what was before it, with no spaces around.
 */
static char *take(char **rest, const char *marks) {
    char *it = *rest + strspn(*rest, " "), *end = it + strcspn(it, marks);
    *rest = end + (*end != '\0');
    while (end > it && end[-1] == ' ')
        end--;
    *end = '\0';
    return it;
}

static void say_value(line *out, const char *text) {
    char *end;
    double x = strtod(text, &end);
    bool is_number = isdigit((unsigned char)*text) && !*end && x > 1e-300 && x < 1e300;
    LB_SAY(out, is_number || strcmp(text, "true") == 0 ? "%s" : "\"%s\"", text);
}

/* From "key=value" pairs with a mark between them. */
static void say_table(line *out, char *pairs, const char *mark) {
    for (const char *gap = "{ "; *pairs; gap = ", ") {
        char *value = take(&pairs, mark);
        LB_SAY(out, "%s%s = ", gap, take(&value, "="));
        say_value(out, value);
    }
    LB_SAY(out, " }");
}

static void say_field(line *out, const char *key, char *value) {
    LB_SAY(out, "%s = ", key);
    if (strcmp(key, "contract") == 0) {
        say_table(out, value, ",");
    } else if (strcmp(key, "spec") == 0) {
        LB_SAY(out, "{\n");
        while (*value) {
            LB_SAY(out, "  ");
            say_table(out, take(&value, ";"), "|");
            LB_SAY(out, ",\n");
        }
        LB_SAY(out, "}");
    } else {
        say_value(out, value);
    }
    LB_SAY(out, ",");
}

static void say_flag(line *out, char *key, const char *value) {
    for (char *at = key; (at = strchr(at, '_'));)
        *at = '-';
    LB_SAY(out, strchr(value, ' ') ? "--%s '%s'" : "--%s %s", key, value);
}

/* `output` is null unless the op has several. */
static line write_terms(const char *cell, bool as_flags, const char *output) {
    line terms = {""}, out = {""};
    LB_SAY(&terms, "%s", cell);
    if (output)
        LB_SAY(&out,
               as_flags                          ? "--for %s "
               : isdigit((unsigned char)*output) ? "outputs = { [%s] = { "
                                                 : "outputs = { [\"%s\"] = { ",
               output);
    for (char *rest = terms.text; *rest; LB_SAY(&out, "%s", *rest ? " " : "")) {
        char *key = take(&rest, "="), *value = take(&rest, strcmp(key, "spec") == 0 ? "" : " ");
        if (as_flags)
            say_flag(&out, key, value);
        else
            say_field(&out, key, value);
    }
    LB_SAY(&out, "%s", output && !as_flags ? " } }," : "");
    return out;
}

static void print_lines(const char *prefix, const char *text, const char *gap) {
    while (*text) {
        const char *end = strstr(text, gap);
        size_t length = end ? (size_t)(end - text) : strlen(text);
        line one = {""};
        LB_SAY(&one, "%.*s", (int)length, text);
        printf(INDENT "%s", prefix);
        lb_print_text(stdout, one.text);
        putchar('\n');
        text += length + (end ? strlen(gap) : 0);
    }
}

static bool has_several_outputs(const char *name) {
    lb_arena arena = {0};
    const lb_op *op;
    bool has = lb_op_find(&arena, name, &op, &(lb_error){""}) && op->outputs > 1;
    lb_arena_free(&arena);
    return has;
}

void lb_print_suggestions(const lb_report *report) {
    size_t shown = 0;
    for (const lb_report_row *row = report->rows; row < report->rows + report->summary.rows;
         row++) {
        const char *terms = lb_report_cell(report, row, "suggestion"),
                   *caveats = lb_report_cell(report, row, "caveats"),
                   *colon = strrchr(row->name, ':');
        if (!*terms && !*caveats)
            continue;
        bool as_flags = strcmp(row->suite, "check") == 0,
             is_one_output = colon && has_several_outputs(lb_report_cell(report, row, "op"));
        const char *comment = as_flags ? "# " : "-- ";
        if (!shown++)
            puts("\nThe tightest terms that each row keeps, in place of its budget and contract:");
        fputs("terms ", stdout);
        lb_print_text(stdout, row->name);
        fputs("  [", stdout);
        lb_print_text(stdout, row->kernel);
        puts("]");
        print_lines(comment, caveats, "; ");
        if (strcmp(terms, LB_NO_TERMS) == 0)
            print_lines(comment, "it needs no budget and no contract", "\n");
        else if (*terms)
            print_lines("", write_terms(terms, as_flags, is_one_output ? colon + 1 : NULL).text,
                        "\n");
    }
    puts(shown ? "" : "No row of this report has terms to suggest.");
}
