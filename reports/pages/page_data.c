#include "reports/pages/page_data.h"

#include "reports/charts/script.h"
#include "reports/files/failures.h"
#include "reports/files/places.h"
#include "reports/files/tables.h"
#include "reports/pages/commands.h"
#include "reports/pages/heat_map.h"
#include "reports/pages/plot_data.h"

/* A chart that is not `with_kernel` belongs to the case. */
static const struct {
    const char *kind, *title;
    bool with_kernel;
    enum { AS_IT_IS, PLOTTED, MAPPED } drawn; /* how the page shows it, while it has room */
} kinds[] = {{"error", "The error at each input", true, PLOTTED},
             {"heat", "The error over both inputs", true, MAPPED},
             {"histogram", "How many results have each error", true, AS_IT_IS},
             {"trend", "The error over nights", true, AS_IT_IS},
             {"kernels", "The kernels' errors at each input", false, PLOTTED},
             {"speed", "Error against time", false, AS_IT_IS}};

static lb_path chart_path(const lb_page *page, const char *name) {
    lb_path path = {""};
    lb_append(path.text, sizeof path.text, "%s/charts/%s.svg", page->report->folder, name);
    return path;
}

static bool has_chart(const lb_page *page, const char *name) {
    return lb_file_exists(chart_path(page, name).text, "");
}

/* gnuplot opens many groups that stay empty, spells out two defaults in each, and pads its numbers.
 * Lines with text are left as they are. */
static void slim_down(char *line, FILE *svg) {
    static const char defaults[] = " stroke-linecap=\"butt\" stroke-linejoin=\"miter\">\n";
    if (strstr(line, "<t"))
        return;
    char *end = strstr(line, defaults), *kept = line, next[6];
    long place = end ? ftell(svg) : 0;
    if (end && fgets(next, sizeof next, svg) && strcmp(next, "</g>\n") == 0)
        *line = '\0';
    else if (end && fseek(svg, place, SEEK_SET) == 0)
        memcpy(end, ">", 2);
    for (const char *at = line + strspn(line, "\t"); *at; at++)
        if (*at != ' ' || !(strchr(" ='", at[1]) || (kept > line && strchr("=,(", kept[-1]))))
            *kept++ = (char)(*at == '"' ? '\'' : *at);
    *kept = '\0';
}

/* The address in a srcset can have no space. */
static bool print_address(lb_page *page, const char *name, bool in_set, lb_error *error) {
    if (page->embedded > LB_MOST_EMBEDDED) {
        fprintf(page->out, "charts/%s.svg", name);
        return true;
    }
    lb_path path = chart_path(page, name);
    FILE *svg = fopen(path.text, "re");
    char *line = NULL;
    if (!svg)
        return lb_fail_on_file(error, "read", path.text);
    fputs("data:image/svg+xml,", page->out);
    for (size_t size = 0; getline(&line, &size, svg) > 0;) {
        slim_down(line, svg);
        for (const char *at = line; *at; at++, page->embedded++) {
            int c = *at == '\t' || *at == '\n' ? ' ' : (unsigned char)*at;
            if (c >= ' ' + in_set && c <= '~' && !strchr("\"#%&<>", c))
                putc_unlocked(c, page->out);
            else
                fprintf(page->out, "%%%02x", c);
        }
    }
    bool ok = feof(svg) || lb_fail_on_file(error, "read", path.text);
    free(line);
    fclose(svg);
    return ok;
}

/* A small screen gets its narrow twin, if it has one. One that is not in the page may be too wide
 * to read, so it opens on its own. */
static bool print_chart(lb_page *page, const char *name, const char *title, lb_error *error) {
    lb_file_name twin = lb_narrow_name(name);
    bool ok = true, linked = page->embedded > LB_MOST_EMBEDDED;
    lb_print_markup(page->out, linked ? "<a href=\"charts/%s.svg\"><picture>" : "<picture>", name);
    if (has_chart(page, twin.text)) {
        fputs("<source media=\"(max-width: 1000px)\" srcset=\"", page->out);
        ok = print_address(page, twin.text, true, error);
        fputs("\">", page->out);
    }
    lb_print_markup(page->out, "<img alt=\"%s\" src=\"", title);
    ok = ok && print_address(page, name, false, error);
    fputs(linked ? "\"></picture></a>" : "\"></picture>", page->out);
    return ok;
}

bool lb_page_print_overview(lb_page *page, const char *name, const char *title, lb_error *error) {
    if (!has_chart(page, name))
        return true;
    fprintf(page->out, "<section id=\"%s\">\n<h2>%s</h2>\n", name, title);
    bool ok = print_chart(page, name, title, error);
    fputs("\n</section>\n", page->out);
    return ok;
}

static bool find_chart(const lb_page *page, const lb_report_row *row, size_t kind,
                       lb_file_name *name) {
    *name = lb_chart_name(&page->report->summary, row->index, kinds[kind].with_kernel,
                          kinds[kind].kind);
    return has_chart(page, name->text);
}

/* A template is not loaded until the script copies it. */
static bool print_templates(lb_page *page, const lb_report_row *rows, size_t count, bool plotted,
                            lb_error *error) {
    for (size_t kind = 0; kind < LB_COUNT(kinds); kind++) {
        for (size_t k = 0; k < (kinds[kind].with_kernel ? count : 1); k++) {
            lb_file_name name;
            bool mapped = kinds[kind].drawn == MAPPED && page->embedded <= LB_MOST_EMBEDDED &&
                          lb_has_heat_map(page, &rows[k]);
            if (mapped)
                lb_page_print_heat_map(page, &rows[k]);
            if (mapped || (plotted && kinds[kind].drawn == PLOTTED) ||
                !find_chart(page, &rows[k], kind, &name))
                continue;
            fprintf(page->out, "<template data-%s=\"%zu\">",
                    kinds[kind].with_kernel ? "row" : "case", rows[k].index);
            if (!print_chart(page, name.text, kinds[kind].title, error))
                return false;
            fputs("</template>\n", page->out);
        }
    }
    return true;
}

/* The room for charts goes to the featured case, then to those that fail the run, then to the rest.
 */
static bool print_charts(lb_page *page, const lb_report_row *featured, lb_error *error) {
    const lb_report *report = page->report;
    for (int turn = 0; turn < 3; turn++) {
        const lb_report_row *rows = report->rows, *end = rows + report->summary.rows;
        for (size_t count; rows < end; rows += count) {
            bool fails = false;
            count = lb_rows_of_case(report, rows);
            for (size_t k = 0; k < count; k++)
                fails |= lb_row_is_trouble(report, &page->outcome, &rows[k]);
            if (turn == (rows == featured ? 0
                         : fails          ? 1
                                          : 2) &&
                !print_templates(page, rows, count, lb_page_print_plot(page, rows, count), error))
                return false;
        }
    }
    return true;
}

/* Members of an object, with `gap` before the first. They are empty if there are no `lines`. */
static void print_cells(FILE *out, const char *gap, const lb_table *table, lb_lines lines,
                        const lb_column *columns) {
    for (const lb_column *it = columns; it->name; it++) {
        if (!(it->shown & LB_ON_PAGE))
            continue;
        fprintf(out, "%s\"%s\":", gap, it->name);
        lb_print_json(out,
                      lines.first < lines.end ? lb_table_cell(table, lines.first, it->name) : "");
        gap = ",";
    }
}

static void print_part(const lb_page *page, const lb_report_row *row, lb_part part,
                       const char *name, const lb_column *columns) {
    fprintf(page->out, ",\"%s\":[", name);
    for (lb_lines rest = row->part[part]; rest.first < rest.end; rest.first++) {
        print_cells(page->out, rest.first == row->part[part].first ? "{" : ",{",
                    &page->report->part[part], rest, columns);
        fputc('}', page->out);
    }
    fputc(']', page->out);
}

/* A `Row` of rows.js. */
static void print_row(const lb_page *page, const lb_report_row *row) {
    const lb_report *report = page->report;
    FILE *out = page->out;
    print_cells(out, "{", &report->summary, (lb_lines){row->index, row->index + 1},
                lb_summary_columns);
    print_cells(out, ",", &report->part[LB_TIMING], row->part[LB_TIMING], lb_timing_columns);
    fprintf(out, ",\"verdict\":\"%s\",\"fails\":%s", lb_verdict_names[row->verdict],
            lb_row_is_trouble(report, &page->outcome, row) ? "true" : "false");
    if (lb_row_is_over_tensors(report, row))
        fputs(",\"over_tensors\":true", out);
    if (lb_change_of(report, row) != LB_UNCHANGED) {
        fprintf(out, ",\"change\":\"%s\"", lb_change_names[lb_change_of(report, row)]);
        print_cells(out, ",", &report->part[LB_CHANGES], row->part[LB_CHANGES], lb_changes_columns);
    }
    if (lb_row_is_trouble(report, &page->outcome, row)) {
        fputs(",\"replay\":", out);
        lb_print_json(out, lb_replay_of(report, row).text);
    }
    print_part(page, row, LB_WORST, "worst", lb_worst_columns);
    print_part(page, row, LB_RANGES, "ranges", lb_ranges_columns);
    print_part(page, row, LB_REGIONS, "regions", lb_regions_columns);
    if (lb_has_part(row, LB_MAP_LINES))
        print_part(page, row, LB_MAP_LINES, "maps", lb_maps_columns);
    fputc('}', out);
}

/* An attribute that lists the columns of a `Row` whose types are from `least` on. */
static void print_names(FILE *out, const char *attribute, lb_cell_type least) {
    const lb_column *lists[] = {lb_summary_columns, lb_timing_columns};
    fprintf(out, " data-%s=\"", attribute);
    for (size_t i = 0; i < LB_COUNT(lists); i++)
        for (const lb_column *it = lists[i]; it->name; it++)
            if (it->type >= least)
                fprintf(out, "%s ", it->name);
    fputc('"', out);
}

bool lb_page_print_data(lb_page *page, const lb_report_row *featured, lb_error *error) {
    lb_command_text rerun = {""}; /* cases.js puts a case's name for the CASE */
    FILE *line = fmemopen(rerun.text, sizeof rerun.text - 1, "w");
    if (!line)
        return lb_out_of_memory(error);
    lb_print_rerun(line, page->report, "CASE", false);
    fclose(line);
    lb_print_markup(page->out, "<script type=\"application/json\" id=\"data\" data-rerun=\"%s\"",
                    rerun.text);
    print_names(page->out, "numbers", LB_CELL_TERM);
    print_names(page->out, "counts", LB_CELL_COUNT);
    fputs(">[", page->out);
    for (size_t i = 0; i < page->report->summary.rows; i++) {
        fputs(i ? ",\n" : "\n", page->out);
        print_row(page, &page->report->rows[i]);
    }
    fputs("\n]</script>\n", page->out);
    return print_charts(page, featured, error);
}
