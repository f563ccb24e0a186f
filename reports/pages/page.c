#include "reports/pages/page.h"

#include "reports/pages/first_screen.h"
#include "reports/pages/page_data.h"
#include "reports/pages/plot_data.h"
#include "reports/pages/sign_off.h"

#define FILE_AT(path) ".incbin \"" path "\"\n.byte 10\n"
#define ASSET(file) FILE_AT(LB_ASSETS "/" file)
#define COMMENT(path) ".ascii \"/*!\\n\"\n" FILE_AT(path) ".ascii \"*/\\n\"\n"
#define EMBED(name, files)                                                                         \
    __asm__(".pushsection .rodata\n" #name ":\n" files ".byte 0\n.popsection");                    \
    extern const char name[] __attribute__((visibility("hidden")))

EMBED(lb_page_style, ASSET("page.css"));
EMBED(lb_page_rows, ASSET("rows.html"));
EMBED(lb_page_words, ASSET("words.html"));
EMBED(lb_page_plotter, COMMENT(LB_DYGRAPHS_LICENSE) FILE_AT(LB_DYGRAPHS));
EMBED(lb_page_script,
      ASSET("rows.js") ASSET("plot.js") ASSET("map.js") ASSET("cases.js") ASSET("page.js"));

static bool print_results(lb_page *page, const lb_report_row *featured, lb_error *error) {
    fputs(lb_page_rows, page->out);
    bool ok =
        lb_page_print_overview(page, "cast-matrix", "Casts from each type to each other", error) &&
        lb_page_print_overview(page, "trend", "Trend over nights", error) &&
        (!featured ||
         lb_page_print_overview(page, "overview", "Verdicts by function and kernel", error)) &&
        lb_page_print_overview(page, "layouts", "How each layout orders a matrix", error) &&
        lb_print_sign_off(page, error);
    fputs(lb_page_words, page->out);
    return ok;
}

static void print_facts(FILE *out, const lb_report *report) {
    fputs("<section id=\"run\">\n<h2>Where and how it was run</h2>\n<dl>\n", out);
    for (size_t i = 0; i < report->run.rows; i++)
        lb_print_markup(out, "<dt>%s</dt><dd>%s</dd>\n", lb_table_cell(&report->run, i, "key"),
                        lb_table_cell(&report->run, i, "value"));
    fputs("</dl>\n</section>\n", out);
}

bool lb_print_page(FILE *out, const lb_report *report, bool with_charts, lb_error *error) {
    lb_page page = {
        .out = out, .report = report, .outcome = lb_outcome_of(report), .with_charts = with_charts};
    bool has_rows = report->summary.rows > 0;
    const lb_report_row *featured = has_rows ? lb_featured_case(&page) : NULL;
    lb_print_markup(out,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<title>%s: lastbit, %s</title>\n<link rel=\"icon\" href=\"data:,\">\n",
                    page.outcome.word, lb_report_fact(report, "date"));
    fprintf(out, "<style>\n%s</style>\n</head>\n<body>\n", lb_page_style);
    if (!lb_print_first_screen(&page, featured, error) ||
        (has_rows && !print_results(&page, featured, error)))
        return false;
    print_facts(out, report);
    if (has_rows && !lb_page_print_data(&page, featured, error))
        return false;
    fprintf(out, "<script>\n%s</script>\n<script>\n%s</script>\n</body>\n</html>\n",
            featured ? lb_page_plotter : "", has_rows ? lb_page_script : "");
    return true;
}
