/* The accuracy table on the console. */
#include <uniwidth.h>

#include "reports/console.h"
#include "reports/findings/accuracy_words.h"

enum { SHARES = 16 }; /* the width of two, with their gaps */

typedef struct {
    int op, aside, inputs, figure[LB_MOST_COLUMNS];
} widths;

static int width_of(const char *text) {
    return u8_strwidth((const uint8_t *)text, "UTF-8");
}

static void fit(int *width, const char *text) {
    *width = width_of(text) > *width ? width_of(text) : *width;
}

/* Spaces are owed until something follows them, so that no line ends in any. */
static void print_in(int *owed, int width, const char *text) {
    if (*text) {
        printf("%*s", *owed > 0 ? *owed : 0, "");
        lb_print_text(stdout, text);
        *owed = 0;
    }
    *owed += width > width_of(text) ? width - width_of(text) : 1;
}

static void end_line(int *owed) {
    putchar('\n');
    *owed = 0;
}

static void print_op(int *owed, const widths *width, const char *op) {
    bool apart = width_of(op) > LB_WIDEST_OP;
    if (apart) {
        print_in(owed, 0, op);
        end_line(owed);
    }
    print_in(owed, width->op + 2, apart ? "" : op);
}

static const char *mark_of(const lb_accuracy_cell *cell) {
    return cell->special ? "!" : lb_is_perfect(cell) ? "*" : "";
}

/* Under a type, it is the whole cell. */
static lb_phrase figure_of(const lb_report *report, const lb_accuracy_line *line, size_t column) {
    const lb_accuracy_cell *cell = line->cell[column];
    lb_phrase out = {"-"};
    if (!cell)
        return out;
    const char *figure =
        line->block->by_kernel ? lb_cell_figure(report, cell) : lb_cell_error(report, cell);
    const char *verdict = line->block->by_kernel && *figure ? "" : lb_cell_verdict(cell);
    snprintf(out.text, sizeof out.text, "%s%.30s%s%s%s%s", cell->is_best ? "[" : "", figure,
             mark_of(cell), cell->is_best ? "]" : "", *figure && *verdict ? " " : "", verdict);
    lb_phrase cover = lb_cell_cover(cell, lb_cell_inputs(cell, "all"));
    if (cell->banded)
        lb_append(cover.text, sizeof cover.text, "%s%.20s %s", *cover.text ? ", " : "",
                  lb_cell_figure(report, cell), lb_cell_unit(report, cell));
    if (*cover.text && !line->block->by_kernel)
        lb_append(out.text, sizeof out.text, " (%s)", cover.text);
    return out;
}

/* What the line's figures are over; "" if that differs among them. */
static const char *inputs_of(const lb_accuracy_line *line) {
    const char *common = NULL;
    for (size_t k = 0; k < line->block->columns; k++) {
        const char *its =
            line->cell[k] && line->cell[k]->judged ? lb_cell_inputs(line->cell[k], "all") : NULL;
        common = !its ? common : !common || strcmp(common, its) == 0 ? its : "";
    }
    return common ? common : "";
}

static widths measure(const lb_report *report, const lb_accuracy_line *lines, size_t count) {
    const lb_accuracy_block *block = lines->block;
    widths width = {.op = 6, .aside = 4, .inputs = 6};
    for (const lb_accuracy_line *line = lines; line < lines + count; line++) {
        fit(&width.op, width_of(line->op) > LB_WIDEST_OP ? "" : line->op);
        fit(&width.aside, line->aside);
        fit(&width.inputs, inputs_of(line));
        for (size_t k = 0; k < block->columns; k++)
            fit(&width.figure[k], figure_of(report, line, k).text);
    }
    for (size_t k = 0; k < block->columns; k++) {
        int least = width_of(block->title[k]) - (block->by_kernel ? SHARES : 0);
        fit(&width.figure[k], "worst ULP");
        width.figure[k] = least > width.figure[k] ? least : width.figure[k];
    }
    return width;
}

/* Takes as many of the parts as fit the width, and at least one. */
static lb_phrase take_parts(const char **rest, int width) {
    lb_phrase out = {""};
    const char *end = strlen(*rest) <= (size_t)width ? NULL : strstr(*rest, ", ");
    for (const char *next; end && (next = strstr(end + 2, ", ")) && next - *rest < width;)
        end = next;
    lb_append(out.text, sizeof out.text, "%.*s", end ? (int)(end - *rest) + 1 : (int)strlen(*rest),
              *rest);
    *rest = end ? end + 2 : "";
    return out;
}

/* They stand under their figures, on as many lines as they need. */
static void print_remarks(const lb_report *report, const lb_accuracy_line *line,
                          const widths *width) {
    lb_phrase remarks[LB_MOST_COLUMNS] = {{""}};
    const char *rest[LB_MOST_COLUMNS];
    bool more = false;
    for (size_t k = 0; k < LB_MOST_COLUMNS; k++) {
        const lb_accuracy_cell *cell = line->cell[k];
        rest[k] = remarks[k].text;
        if (!cell || !*lb_cell_figure(report, cell))
            continue;
        const char *verdict = lb_cell_verdict(cell);
        remarks[k] = lb_cell_remarks(report, cell, lb_cell_unit(report, cell),
                                     *inputs_of(line) ? "" : lb_cell_inputs(cell, "all"));
        lb_append(remarks[k].text, sizeof remarks[k].text, "%s%s", *rest[k] && *verdict ? ", " : "",
                  verdict);
        more |= *rest[k] != '\0';
    }
    while (more) {
        int owed = width->op + width->aside + width->inputs + 6;
        more = false;
        for (size_t k = 0; k < line->block->columns; k++) {
            print_in(&owed, width->figure[k] + SHARES + 3,
                     take_parts(&rest[k], width->figure[k] + SHARES).text);
            more |= *rest[k] != '\0';
        }
        end_line(&owed);
    }
}

static void print_figures(int *owed, int width, const char *figure, const char *rounded,
                          const char *within) {
    print_in(owed, width + SHARES / 2 - width_of(rounded), figure);
    print_in(owed, width_of(rounded) + SHARES / 2 - width_of(within), rounded);
    print_in(owed, width_of(within) + 3, within);
}

static void print_by_kernel(const lb_report *report, const lb_accuracy_line *lines, size_t count) {
    const lb_accuracy_block *block = lines->block;
    widths width = measure(report, lines, count);
    int owed = width.op + width.aside + width.inputs + 6;
    for (size_t k = 0; k < block->columns; k++)
        print_in(&owed, width.figure[k] + SHARES + 3, block->title[k]);
    end_line(&owed);
    print_op(&owed, &width, "op");
    print_in(&owed, width.aside + 2, "type");
    print_in(&owed, width.inputs + 2, "inputs");
    for (size_t k = 0; k < block->columns; k++)
        print_figures(&owed, width.figure[k], "worst ULP", "rounded", "<=1 ULP");
    end_line(&owed);
    for (const lb_accuracy_line *line = lines; line < lines + count; line++) {
        print_op(&owed, &width, line->op);
        print_in(&owed, width.aside + 2, line->aside);
        print_in(&owed, width.inputs + 2, inputs_of(line));
        for (size_t k = 0; k < block->columns; k++) {
            const lb_accuracy_cell *cell = line->cell[k] ? line->cell[k] : &(lb_accuracy_cell){0};
            print_figures(&owed, width.figure[k], figure_of(report, line, k).text,
                          lb_cell_share(cell, cell->rounded).text,
                          lb_cell_share(cell, cell->within_1ulp).text);
        }
        end_line(&owed);
        print_remarks(report, line, &width);
    }
}

static void print_by_type(const lb_report *report, const lb_accuracy_line *lines, size_t count) {
    widths width = measure(report, lines, count);
    int owed = 0;
    for (size_t i = 0; i <= count; i++) {
        const lb_accuracy_line *line = i ? &lines[i - 1] : NULL; /* null for the heading */
        print_op(&owed, &width, line ? line->op : "op");
        for (size_t k = 0; k < lines->block->columns; k++)
            print_in(&owed, width.figure[k] + 2,
                     line ? figure_of(report, line, k).text : lines->block->title[k]);
        print_in(&owed, 0, line ? line->aside : "kernel");
        end_line(&owed);
    }
}

/* It explains only the marks that the table has. */
static void print_key(const lb_accuracy *table) {
    bool covered = false, ranged = false, allowed = false, banded = false, perfect = false,
         special = false, best = false, searched = false;
    for (size_t i = 0; i < table->count * LB_MOST_COLUMNS; i++) {
        const lb_accuracy_cell *it = table->lines[i / LB_MOST_COLUMNS].cell[i % LB_MOST_COLUMNS];
        if (!it)
            continue;
        searched |= it->searched;
        covered |= it->coverage && !it->allowed, allowed |= it->allowed > 0;
        ranged |= it->coverage == LB_RANGED;
        banded |= it->banded != NULL, perfect |= lb_is_perfect(it);
        special |= it->special, best |= it->is_best;
    }
    if (table->left_out)
        printf("Lines left out, whose rows are in summary.csv: %zu.\n", table->left_out);
    printf("The worst error in ULP%s%s%s%s%s.\n",
           ranged    ? ", over the inputs named; a whole range is every input between two ends"
           : covered ? ", over all inputs or a sample"
                     : "",
           allowed ? "; an allowed share of the inputs was not judged" : "",
           banded ? "; where the band is the terms, 1 is all of it" : "",
           perfect ? "; * none misrounded" : "", special ? "; ! special results too" : "");
    if (table->blocks->by_kernel)
        printf("The shares are of the results that are correctly rounded, and within 1 ULP%s%s.\n",
               searched ? "; a search keeps the worst results, so its shares say little" : "",
               best ? "; [ ] the best on the same inputs" : "");
    putchar('\n');
}

/* Returns how many it dropped. */
static size_t keep_comparisons(lb_accuracy *table) {
    size_t all = table->count;
    table->count = 0;
    for (const lb_accuracy_line *line = table->lines; line < table->lines + all; line++) {
        int kernels = 0;
        for (size_t k = 0; k < line->block->columns && line->block->by_kernel; k++)
            kernels += line->cell[k] != NULL;
        if (kernels > 1)
            table->lines[table->count++] = *line;
    }
    return all - table->count;
}

bool lb_console_survey(const lb_report *report, bool always, lb_error *error) {
    lb_accuracy table;
    bool ok = lb_accuracy_of(report, &table, error);
    size_t dropped = always || table.is_survey ? 0 : keep_comparisons(&table);
    bool shown = table.count && (always || !table.left_out);
    for (size_t i = 0, count; shown && i < table.count; i += count) {
        count = lb_lines_of_block(&table, table.lines + i);
        putchar('\n');
        (table.lines[i].block->by_kernel ? print_by_kernel : print_by_type)(report, table.lines + i,
                                                                            count);
    }
    if (shown && dropped)
        printf("The page also has the lines with one kernel: %zu.\n", dropped);
    if (shown)
        print_key(&table);
    lb_accuracy_free(&table);
    return ok;
}
