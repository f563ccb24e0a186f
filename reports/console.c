#include "reports/console.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/plural.h"
#include "engine/results/advice.h"
#include "engine/results/listing.h"
#include "engine/results/suggestion.h"
#include "engine/results/words.h"
#include "reports/files/failures.h"

#define INDENT "      "
#define TERMINAL_INTERVAL 0.1
#define LOG_INTERVAL 10.0

lb_console lb_console_start(void) {
    return (lb_console){.terminal = isatty(STDERR_FILENO), .started = lb_seconds()};
}

void lb_console_clear(lb_console *console) {
    if (console->line_shown)
        fputs("\r\033[K", stderr);
    console->line_shown = false;
}

void lb_console_progress(void *context, const lb_progress *progress) {
    lb_console *console = context;
    double now = lb_seconds(), spent = now - console->started;
    if (*progress->forecast) {
        lb_console_clear(console);
        lb_print_text(stderr, progress->forecast);
        fputc('\n', stderr);
    }
    if (console->last_shown &&
        now - console->last_shown < (console->terminal ? TERMINAL_INTERVAL : LOG_INTERVAL))
        return;
    console->last_shown = now;
    char line[256] = "";
    lb_append(line, sizeof line, "%zu of %zu case%s", progress->cases_done, progress->cases,
              lb_plural(progress->cases));
    if (progress->inputs_done) {
        double rate = (double)progress->inputs_done / spent;
        long left = (long)((double)(progress->inputs - progress->inputs_done) / rate + 0.5);
        lb_append(line, sizeof line, ", %.0f%%, %.*f M inputs/s, %ld:%02ld left",
                  100.0 * (double)progress->inputs_done / (double)progress->inputs,
                  rate < 1e7 ? 2 : 0, rate / 1e6, left / 60, left % 60);
    }
    lb_append(line, sizeof line, "  %s", progress->current->name);
    struct winsize window;
    if (console->terminal && ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 &&
        window.ws_col < sizeof line)
        line[window.ws_col - 1] = '\0'; /* a line that wraps cannot be rewritten */
    lb_console_clear(console);
    lb_print_text(stderr, line);
    fputs(console->terminal ? "" : "\n", stderr);
    console->line_shown = console->terminal;
}

static void print_indented(const char *line) {
    if (!*line)
        return;
    fputs(INDENT, stdout);
    lb_print_text(stdout, line);
    putchar('\n');
}

static void print_replay(const lb_result *result, const lb_sample *sample) {
    char *replay = lb_replay_command(result, sample);
    print_indented(replay ? replay : "(out of memory)");
    free(replay);
}

static void print_briefly(const lb_result *result, const lb_sample *sample) {
    lb_sample_text shown = lb_format_sample(result->c, sample);
    printf(INDENT "also   %s gave %s in place of %s\n", shown.values.text, shown.got_value.text,
           shown.want_value.text);
    print_replay(result, sample);
}

static void print_sample(const lb_result *result, const lb_sample *sample) {
    lb_sample_text shown = lb_format_sample(result->c, sample);
    size_t width = strlen(shown.bits.text);
    width = strlen(shown.got.text) > width ? strlen(shown.got.text) : width;
    width = strlen(shown.want.text) > width ? strlen(shown.want.text) : width;
    if (*lb_call_of(result, sample) || *shown.call.text)
        printf(INDENT "call   %s%s\n", lb_call_of(result, sample), shown.call.text);
    if (*shown.index.text)
        printf(INDENT "index  %s\n", shown.index.text);
    if (*shown.bits.text)
        printf(INDENT "input  %-*s  %s%s\n", (int)width, shown.bits.text, shown.values.text,
               lb_sample_is_tie(result->c, sample) ? "  (a tie)" : "");
    printf(INDENT "got    %-*s  %s\n", (int)width, shown.got.text, shown.got_value.text);
    printf(INDENT "want   %-*s  %s\n", (int)width, shown.want.text, shown.want_value.text);
    print_replay(result, sample);
}

static void print_advice(const lb_result *result) {
    lb_suggestion it = lb_suggest(result);
    char *second = strstr(it.advice, "; ");
    if (second)
        *second = '\0';
    print_indented(it.advice);
    print_indented(second ? second + 2 : "");
}

/* The gravest ranges in their order, the advice, the gravest result, and then the worst of each
 * other range. */
static void print_failures(const lb_result *result) {
    lb_listing listing;
    lb_result_listing(result, &listing);
    size_t count = listing.range_count;
    for (const lb_range *it = listing.range; it < listing.range + count; it++)
        if (it->rank < LB_RANGES_SHOWN)
            print_indented(lb_describe_range(result, it).text);
    if (count > LB_RANGES_SHOWN)
        printf(INDENT "and %zu more in ranges.csv\n", count - LB_RANGES_SHOWN);
    print_advice(result);
    if (!listing.guilty)
        return;
    print_sample(result, listing.guilty);
    for (size_t i = 0; i < count && i < LB_RANGES_SHOWN; i++)
        if (memcmp(listing.worst[i].in, listing.guilty->in, sizeof listing.guilty->in) != 0)
            print_briefly(result, &listing.worst[i]);
}

static void print_heading(const char *word, bool loud, const char *name, const char *kernel) {
    for (const char *at = word; *at; at++)
        putchar(loud ? toupper(*at) : *at);
    printf("%*s", strlen(word) < 5 ? 6 - (int)strlen(word) : 1, "");
    lb_print_text(stdout, name);
    fputs("  [", stdout);
    lb_print_text(stdout, kernel);
    fputs("]  ", stdout);
}

/* That of a failure over rows is long, so each of its parts gets a line. */
static void print_note(const lb_result *result) {
    lb_error note;
    char *part = note.message;
    lb_error_set(&note, "%s", result->note);
    for (char *end; result->verdict == LB_FAIL && result->evidence && (end = strstr(part, "; "));
         part = end + 2) {
        *end = '\0';
        lb_print_text(stdout, part);
        fputs("\n" INDENT, stdout);
    }
    lb_print_text(stdout, part);
    putchar('\n');
}

/* A pass is worth a line only if it needed its budget, left inputs unjudged under one, has a note,
 * or is weak. */
void lb_console_result(void *context, const lb_result *result) {
    lb_console *console = context;
    const lb_counts *counts = &result->tally->count;
    const lb_sample *largest = lb_result_largest(result);
    console->verdicts[result->verdict]++;
    console->inputs += counts->inputs - counts->allowed;
    console->allowed += counts->allowed;
    bool has_budget = lb_find_term(&result->row->terms, LB_BUDGET);
    bool has_figure = result->verdict == LB_PASS && largest &&
                      (counts->misrounded || (counts->allowed && has_budget));
    lb_phrase weakness = lb_describe_weakness(lb_list_stand_ins(result).text);
    bool is_plain = result->verdict == LB_PASS && !has_figure && !*result->note;
    if (is_plain && !*weakness.text)
        return;
    lb_console_clear(console);
    print_heading(lb_verdict_names[result->verdict], result->verdict > LB_SKIP, result->c->name,
                  result->row->kernel.label);
    if (has_figure && result->row->terms.is_band) {
        printf("%s; max %s ULP over %s%s", lb_describe_band_use(result).text,
               lb_format_ulps(largest->error).text, lb_result_cover(result).text,
               *result->note ? "; " : "");
    } else if (has_figure) {
        lb_sample_text shown = lb_format_sample(result->c, largest);
        printf("max %s ULP at %s (budget ", lb_format_ulps(largest->error).text,
               *shown.values.text ? shown.values.text : shown.place);
        lb_print_text(stdout, lb_result_terms(result).text);
        printf("), over %s%s", lb_result_cover(result).text, *result->note ? "; " : "");
    } else if (result->verdict == LB_KNOWN) {
        printf("%s misrounded, max %s ULP over %s, %s special: ",
               lb_format_count(counts->misrounded).text,
               lb_format_ulps(largest ? largest->error : 0).text, lb_result_cover(result).text,
               lb_format_count(counts->special).text);
    }
    if (result->verdict == LB_ERROR) {
        lb_print_text(stdout, result->c->where);
        fputs(": ", stdout);
    }
    fputs(is_plain ? weakness.text : "", stdout);
    print_note(result);
    print_indented(is_plain ? "" : weakness.text);
    if (result->verdict == LB_FAIL)
        print_failures(result);
    if (result->verdict == LB_FAIL && *lb_call_file(result).text)
        printf(INDENT "the report keeps the call as %s\n", lb_call_file(result).text);
    fflush(stdout);
}

void lb_console_count(lb_console *console, const lb_report *report) {
    *console = (lb_console){0};
    for (const lb_report_row *row = report->rows; row < report->rows + report->summary.rows;
         row++) {
        uint64_t allowed = (uint64_t)lb_report_figure(report, row, "allowed");
        console->verdicts[row->verdict]++;
        console->inputs += (uint64_t)lb_report_figure(report, row, "inputs") - allowed;
        console->allowed += allowed;
        if (row->verdict <= LB_SKIP)
            continue;
        print_heading(lb_verdict_names[row->verdict], true, row->name, row->kernel);
        lb_print_text(stdout, lb_report_cell(report, row, "note"));
        putchar('\n');
    }
}

void lb_console_totals(const lb_console *console) {
    const char *gap = "";
    for (int verdict = 0; verdict < LB_VERDICT_COUNT; verdict++) {
        if (console->verdicts[verdict]) {
            printf("%s%zu %s", gap, console->verdicts[verdict], lb_verdict_names[verdict]);
            gap = ", ";
        }
    }
    printf("; %s result%s judged", lb_format_count(console->inputs).text,
           lb_plural(console->inputs));
    if (console->allowed)
        printf(" (and %s allowed, not judged)", lb_format_count(console->allowed).text);
    if (console->started)
        printf(" in %.1f s", lb_seconds() - console->started);
    putchar('\n');
}

void lb_console_changes(const lb_comparison *changes, size_t most) {
    for (size_t i = 0, shown = 0; i < changes->count; i++) {
        const lb_change *it = &changes->item[i];
        const lb_report_row *row = it->now ? it->now : it->before;
        shown = i && it->kind == it[-1].kind ? shown + 1 : 0;
        if (shown > most)
            continue;
        if (shown == most) {
            printf("... and %zu more %s\n", changes->of_kind[it->kind] - most,
                   lb_change_names[it->kind]);
            continue;
        }
        print_heading(lb_change_names[it->kind], it->kind == LB_WORSE, row->name, row->kernel);
        lb_print_text(stdout, it->what);
        putchar('\n');
        for (const char *place = it->where, *end; *place; place = end + strspn(end, "; ")) {
            char line[300] = "";
            end = strchrnul(place, ';');
            lb_append(line, sizeof line, "%.*s", (int)(end - place), place);
            print_indented(line);
        }
        print_indented(it->replay);
    }
    char counts[200] = "";
    lb_describe_changes(changes->of_kind, counts, sizeof counts);
    fputs("against ", stdout);
    lb_print_text(stdout, changes->before->folder);
    if (changes->slack)
        printf(", with a slack of %g%%", changes->slack);
    printf(": %s\n", counts);
}

/* The reason of a broken run goes to standard error, as every error does. */
void lb_console_outcome(const lb_outcome *outcome, const char *folder) {
    if (outcome->status == LB_EXIT_KERNEL_AT_FAULT || (outcome->is_survey && !outcome->status))
        printf("%s: %s\n", outcome->word, outcome->reason);
    fputs("report: ", stdout);
    lb_print_text(stdout, folder);
    puts(folder[strlen(folder) - 1] == '/' ? "index.html" : "/index.html");
}
