#include "reports/pages/accuracy_table.h"

#include "core/plural.h"
#include <ctype.h>

#include "reports/findings/accuracy_words.h"
#include "reports/findings/loosened.h"

enum { LEAST_SUMMED = 8 }; /* lines under a heading that sums its columns up */

static void print_cell(const lb_page *page, const lb_accuracy_cell *cell, const char *title) {
    const lb_report *report = page->report;
    FILE *out = page->out;
    const char *figure = lb_cell_figure(report, cell), *verdict = lb_cell_verdict(cell);
    lb_phrase remarks = lb_cell_remarks(report, cell, "", lb_cell_inputs(cell, "all inputs"));
    lb_field_text budget = lb_budget_in_short(report, cell->worst);
    const char *last = cell->special && !page->outcome.is_survey ? "leaving out special results"
                       : lb_is_perfect(cell)                     ? "perfect"
                                                                 : "";
    lb_print_markup(out, "<td class=\"number%s\" data-column=\"%s\"><div><span>",
                    cell->is_best ? " best" : "", title);
    lb_phrase shown = {""}; /* nine digits and an exponent would not fit */
    if (isdigit((unsigned char)*figure) && strstr(figure, "e+"))
        lb_append(shown.text, sizeof shown.text, "%.2Le", strtold(figure, NULL));
    else
        lb_append(shown.text, sizeof shown.text, "%s", *figure ? figure : "none");
    lb_open_link(out, cell->banded ? cell->banded : cell->worst);
    lb_print_markup(out, "%s</a> %s</span> <span><span>%s</span> <span>%s</span></span> <small>",
                    shown.text, lb_cell_unit(report, cell), lb_cell_share(cell, cell->rounded).text,
                    lb_cell_share(cell, cell->within_1ulp).text);
    fputs(cell->is_best ? "<b>best</b> " : "", out);
    lb_print_markup(out, *verdict ? "<span class=\"tag %s\">%s</span> " : "", verdict, verdict);
    lb_print_markup(out, "%s%s%s", remarks.text, *remarks.text && *last ? ", " : "", last);
    if (page->outcome.is_survey && cell->failing)
        lb_print_markup(out, " <span class=\"fault\">%s</span>",
                        lb_fault_in_short(report, cell->failing).text);
    if (!page->outcome.is_survey && *budget.text && !lb_is_held_to_band(report, cell->worst) &&
        (cell->misrounded || cell->allowed))
        lb_print_markup(out, "%sbudget %s", *remarks.text || *last ? ", " : "", budget.text);
    fputs("</small></div></td>", out);
}

static void print_sums(FILE *out, const lb_accuracy_line *lines, size_t count) {
    fputs("<tr class=\"sums\"><th scope=\"row\" colspan=\"2\">in all</th>", out);
    for (size_t k = 0; k < lines->block->columns; k++) {
        size_t cells = 0, perfect = 0, best = 0, at_fault = 0;
        for (const lb_accuracy_line *line = lines; line < lines + count; line++) {
            const lb_accuracy_cell *cell = line->cell[k];
            cells += cell != NULL;
            perfect += cell && lb_is_perfect(cell);
            best += cell && cell->is_best;
            at_fault += cell && *lb_cell_verdict(cell);
        }
        lb_print_markup(out,
                        "<td data-column=\"%s\"><div>%z line%s: %z&nbsp;best, %z&nbsp;perfect, "
                        "%z&nbsp;at&nbsp;fault</div></td>",
                        lines->block->title[k], cells, lb_plural(cells), best, perfect, at_fault);
    }
    fputs("</tr>\n", out);
}

static void print_block(const lb_page *page, const lb_accuracy_line *lines, size_t count) {
    const lb_accuracy_block *block = lines->block;
    FILE *out = page->out;
    lb_print_markup(out,
                    "<table style=\"--columns: %z\">\n<thead><tr><th class=\"op\">function</th>"
                    "<th class=\"%s\">%s</th>",
                    block->columns, block->by_kernel ? "type" : "kernel",
                    block->by_kernel ? "type" : "kernel");
    for (size_t k = 0; k < block->columns; k++)
        lb_print_markup(out,
                        "<th class=\"number\"><b>%s</b><div><span>worst ULP</span> <span><span>"
                        "rounded</span> <span>&le; 1 ULP</span></span></div></th>",
                        block->title[k]);
    fputs("</tr></thead>\n", out);
    if (block->by_kernel && count >= LEAST_SUMMED)
        print_sums(out, lines, count);
    for (const lb_accuracy_line *line = lines; line < lines + count; line++) {
        bool apart = strlen(line->op) > LB_WIDEST_OP;
        if (apart)
            lb_print_markup(out, "<tr class=\"long\"><th colspan=\"%z\">%s</th></tr>",
                            block->columns + 2, line->op);
        lb_print_markup(out, "<tr><th scope=\"row\">%s</th><th scope=\"row\">%s</th>",
                        apart ? "" : line->op, line->aside);
        for (size_t k = 0; k < block->columns; k++)
            if (line->cell[k])
                print_cell(page, line->cell[k], block->title[k]);
            else
                fputs("<td></td>", out);
        fputs("</tr>\n", out);
    }
    fputs("</table>\n", out);
}

static void print_table(const lb_page *page, const lb_accuracy *table) {
    bool banded = false, best = false;
    for (size_t i = 0; i < table->cell_count; i++)
        banded |= table->cells[i].banded != NULL, best |= table->cells[i].is_best;
    fprintf(
        page->out,
        "<p class=\"quiet\">The worst error in ULP, the gap between two neighbouring values of "
        "the type; then the shares of the results that are correctly rounded, and within 1 ULP. "
        "Perfect rounding is at most 0.5 off.%s%s</p>\n",
        best ? " The best of a line is marked where the inputs were the same." : "",
        banded ? " Where terms cancel, a sound sum is far off, so it is held to its band: over "
                 "1 of that fails."
               : "");
    for (size_t i = 0, count; i < table->count; i += count)
        print_block(page, table->lines + i, count = lb_lines_of_block(table, table->lines + i));
    if (table->left_out)
        lb_print_markup(page->out, "<p>Lines left out, whose rows are in summary.csv: %z.</p>\n",
                        table->left_out);
}

void lb_page_print_accuracy(const lb_page *page, const lb_accuracy *table) {
    const lb_report *report = page->report;
    size_t others = 0, wrong = 0;
    fputs("<section id=\"accuracy\">\n<h2>How accurate each kernel is</h2>\n", page->out);
    if (table->count)
        print_table(page, table);
    for (const lb_report_row *row = report->rows; row < report->rows + report->summary.rows;
         row++) {
        bool counts =
            lb_report_figure(report, row, "inputs") > 0 && !lb_row_approximates(report, row);
        others += counts;
        wrong += counts && lb_report_figure(report, row, "misrounded") +
                                   lb_report_figure(report, row, "special") >
                               0;
    }
    if (others)
        lb_print_markup(page->out,
                        "<p>Rows that follow an exact rule, as casts and layouts do: %s. With a "
                        "wrong result: %s.</p>\n",
                        lb_format_count(others).text, wrong ? lb_format_count(wrong).text : "none");
    fputs("</section>\n", page->out);
}
