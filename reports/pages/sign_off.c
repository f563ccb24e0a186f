#include "reports/pages/sign_off.h"

#include <stdlib.h>
#include <strings.h>

#include "core/plural.h"

enum { MOST_GROUPS = 200, MOST_NAMED = 12, KEYS = 4 };

/* The columns of summary.csv by which a group's rows are named, and the word before each list. */
static const struct {
    const char *column, *word;
} namings[] = {{"op", "of"}, {"type", "in"}, {"kernel", "by"}};

typedef struct {
    const char *name[MOST_NAMED];
    size_t count;
    bool has_more;
} name_list;

/* Rows that have the same terms, or the same files. */
typedef struct {
    const char *key[KEYS];
    name_list names[LB_COUNT(namings)];
    size_t rows;
} group;

typedef struct {
    group item[MOST_GROUPS];
    size_t count, rows_left_out;
} grouping;

static void add_name(name_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->name[i], name) == 0)
            return;
    if (!(list->has_more = list->count == MOST_NAMED))
        list->name[list->count++] = name;
}

static bool has_key(const group *it, const char *const *key) {
    for (int k = 0; k < KEYS; k++)
        if (strcmp(it->key[k], key[k]) != 0)
            return false;
    return true;
}

static void add_row(const lb_report *report, grouping *all, const lb_report_row *row,
                    const char *const *key) {
    group *it = all->item;
    while (it < all->item + all->count && !has_key(it, key))
        it++;
    if (it == all->item + MOST_GROUPS) {
        all->rows_left_out++;
        return;
    }
    all->count += it == all->item + all->count;
    memcpy(it->key, key, sizeof it->key);
    it->rows++;
    for (size_t i = 0; i < LB_COUNT(namings); i++)
        add_name(&it->names[i], lb_report_cell(report, row, namings[i].column));
}

static void print_terms(FILE *out, const group *it) {
    const char *budget = it->key[0];
    bool in_ulp = *budget && !budget[strspn(budget, "0123456789.eE+-")];
    lb_print_markup(out, in_ulp ? "at most %s ULP" : "%s",
                    *budget ? budget : "every result right to the last bit");
    lb_print_markup(out, *it->key[1] ? "; allowed too: %s" : "", it->key[1]);
    fputs(strcasecmp(it->key[2], "true") == 0 ? "; the right exception flags" : "", out);
    fputs(it->key[3], out);
}

static void print_hash(FILE *out, const group *it) {
    lb_print_markup(out, *it->key[0] ? "<span class=\"hash\">%s</span>" : "no file on record",
                    it->key[0]);
    lb_print_markup(out, " <b>%s</b>", it->key[1]);
}

/* Names the rows by `namings`, from the `first` on. */
static void print_groups(const lb_page *page, const grouping *all,
                         void (*print_key)(FILE *, const group *), size_t first, const char *file) {
    for (const group *it = all->item; it < all->item + all->count; it++) {
        fputs("<li>", page->out);
        print_key(page->out, it);
        lb_print_markup(page->out, " <span class=\"quiet\">for %s row%s",
                        lb_format_count(it->rows).text, lb_plural(it->rows));
        for (size_t k = first; k < LB_COUNT(namings); k++) {
            const name_list *list = &it->names[k];
            lb_print_markup(page->out, " %s ", namings[k].word);
            for (size_t i = 0; i < list->count; i++)
                lb_print_markup(page->out, "%s%s", i ? ", " : "", list->name[i]);
            fputs(list->has_more ? " and others" : "", page->out);
        }
        fputs("</span></li>\n", page->out);
    }
    if (all->rows_left_out)
        lb_print_markup(page->out, "<li>Those of %z more row%s are in %s.</li>\n",
                        all->rows_left_out, lb_plural(all->rows_left_out), file);
}

static void print_run(const lb_page *page) {
    static const char *const facts[][2] = {{"command", "command"},
                                           {"level", "level"},
                                           {"seed", "seed"},
                                           {"tool_version", "lastbit"},
                                           {"cpu", "CPU"}};
    fputs("<h3>The run</h3>\n<p>", page->out);
    for (size_t i = 0; i < LB_COUNT(facts); i++)
        if (*lb_report_fact(page->report, facts[i][0]))
            lb_print_markup(page->out, "<span class=\"quiet\">%s</span> %s ", facts[i][1],
                            lb_report_fact(page->report, facts[i][0]));
    fputs("</p>\n", page->out);
}

bool lb_print_sign_off(const lb_page *page, lb_error *error) {
    const lb_report *report = page->report;
    grouping *terms = calloc(2, sizeof *terms);
    if (!terms)
        return lb_out_of_memory(error);
    grouping *files = terms + 1;
    bool models = false;
    for (const lb_report_row *row = report->rows; row < report->rows + report->summary.rows;
         row++) {
        if (row->verdict == LB_SKIP)
            continue;
        bool is_unrepeated = strcasecmp(lb_report_cell(report, row, "repeats"), "false") == 0;
        bool is_invariant = strcasecmp(lb_report_cell(report, row, "invariant"), "true") == 0;
        if (row->verdict != LB_PASS || lb_report_figure(report, row, "inputs") > 0)
            add_row(report, terms, row,
                    (const char *[]){lb_report_cell(report, row, "budget"),
                                     lb_report_cell(report, row, "contract"),
                                     lb_report_cell(report, row, "flags"),
                                     is_unrepeated  ? "; with no repeats"
                                     : is_invariant ? "; invariant"
                                                    : ""});
        add_row(report, files, row,
                (const char *[]){lb_part_cell(report, row, LB_TIMING, "kernel_hash"),
                                 lb_part_cell(report, row, LB_TIMING, "kernel_files"), "", ""});
        models |= strncmp(row->kernel, "3510", 4) == 0;
    }
    fputs("<section id=\"sign-off\">\n<h2>Sign-off <button id=\"print\">Print</button></h2>\n"
          "<h3>The terms: what each kernel was held to</h3>\n<ul id=\"terms\">\n",
          page->out);
    print_groups(page, terms, print_terms, 0, "summary.csv");
    fputs("</ul>\n<h3>The kernels' files, by their SHA-256</h3>\n<ul id=\"files\">\n", page->out);
    print_groups(page, files, print_hash, LB_COUNT(namings) - 1, "timing.csv");
    fputs("</ul>\n", page->out);
    print_run(page);
    fprintf(page->out,
            "%s<p id=\"signature\"><span>Name</span><span>Date</span><span>Signature</span></p>\n"
            "</section>\n",
            models ? "<p>The 3510 kernels are CPU models. Their figures are not a device's.</p>\n"
                   : "");
    free(terms);
    return true;
}
