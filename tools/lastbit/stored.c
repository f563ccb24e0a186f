/* The commands that work on what runs have stored: merge, diff and report. */
#include "core/plural.h"
#include "engine/jobs/merge.h"
#include "engine/results/verdict.h"
#include "reports/files/reading.h"
#include "reports/findings/trend.h"
#include "reports/pages/pages.h"
#include "reports/suggestions.h"
#include "tools/lastbit/publish.h"

bool lb_check_idle(const char *folder, lb_error *error) {
    return !lb_file_exists(folder, LB_CHECKPOINT_FILE) ||
           lb_fail(error,
                   "the last run into %s is unfinished; finish it with --resume, or give it up by "
                   "removing its " LB_CHECKPOINT_FILE,
                   folder);
}

/* Whether the report there is an earlier run's than the last. */
static bool is_stale(const char *folder) {
    return lb_file_exists(folder, LB_UNFINISHED_FILE);
}

bool lb_check_fresh(const char *folder, lb_error *error) {
    return !is_stale(folder) ||
           lb_fail(error,
                   "the last run into %s is unfinished, or was refused; run it again, or remove "
                   "its " LB_UNFINISHED_FILE " to go by the report before",
                   folder);
}

bool lb_command_merge(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    lb_publisher it;
    lb_outcome outcome;
    signal(SIGPIPE, SIG_IGN); /* a closed pipe must not cost the report */
    bool ok =
        lb_publisher_start(&it, options, plan, options->out ? options->out : LB_DEFAULT_OUT,
                           error) &&
        lb_check_idle(it.folder.path, error) &&
        lb_merge_shards(options->words, options->word_count, plan, &it.results, &it.facts, error);
    if (ok && !it.facts.failed)
        printf("merging %s shard%s, the oldest of %s\n", lb_facts_find(&it.facts, "shards"),
               lb_plural(strtoull(lb_facts_find(&it.facts, "shards"), NULL, 10)),
               lb_facts_find(&it.facts, "date"));
    for (lb_result *row = it.results.item; ok && row < it.results.item + it.results.count; row++) {
        ok = lb_result_open(row, error) && lb_result_conclude(row, error);
        if (ok)
            lb_console_result(&it.console, row);
        ok = ok && lb_result_close(row, error);
    }
    it.console.started = 0;
    ok = ok && lb_publish(&it, &outcome, error) && lb_exit_with(&outcome, status, error);
    lb_publisher_end(&it);
    return ok;
}

bool lb_command_diff(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    (void)plan;
    if (options->word_count != 2)
        return lb_fail(error, "diff takes two report folders: OLD NEW");
    double slack;
    if (!lb_flag_slack(options, &slack, error))
        return false;
    lb_report before, now = {0};
    lb_comparison changes = {0};
    bool ok = lb_baseline_read(&before, options->words[0], slack > 0, error) &&
              lb_report_read(&now, options->words[1], LB_READ_TO_COMPARE, error) &&
              lb_check_fresh(now.folder, error) &&
              lb_compare(&changes, &before, &now, slack, error);
    if (ok) {
        lb_console_changes(&changes, SIZE_MAX);
        bool lacks_rows = changes.of_kind[LB_MISSING] || lb_count_uncompared(changes.of_kind);
        for (size_t i = 0; i < now.summary.rows; i++)
            lacks_rows |= now.rows[i].verdict == LB_SKIP;
        if (changes.of_kind[LB_WORSE] || (options->strict && lacks_rows))
            *status = LB_EXIT_KERNEL_AT_FAULT;
        ok = lb_comparable(now.summary.rows, changes.of_kind, error);
    }
    lb_arena_free(&changes.arena);
    lb_report_free(&before);
    lb_report_free(&now);
    return ok;
}

bool lb_command_report(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    (void)plan, (void)status;
    size_t count = options->word_count;
    if (count == 0)
        return lb_fail(error, "report takes a report folder, or several for a trend");
    if (options->withdraw) {
        lb_withdraw_from(options->words[0]);
        return true;
    }
    if (!lb_order_reports(options->words, &count, error))
        return false;
    const char *newest = options->words[count - 1];
    for (size_t i = 0; options->out && i + 1 < count; i++)
        if (lb_same_file(options->out, options->words[i]))
            return lb_fail(error, "--out would replace the report in %s", options->words[i]);
    bool in_place = !options->out || lb_same_file(options->out, newest);
    if (is_stale(newest))
        fputs("warning: this is an earlier run's report; the last run there is unfinished, or was "
              "refused\n",
              stderr);
    lb_folder folder = {0};
    lb_report report = {0};
    bool ok = lb_folder_open(&folder, options->out ? options->out : newest, !options->out, error) &&
              lb_report_read(&report, newest, LB_READ_TO_DRAW, error) &&
              lb_folder_start_draft(&folder, error) &&
              lb_folder_copy_tables(&folder, newest, &report.summary, error) &&
              (count == 1 || lb_write_trend(options->words, count, folder.draft.text, error));
    lb_report_free(&report);
    ok = ok && lb_report_read(&report, folder.draft.text, LB_READ_TO_DRAW, error) &&
         lb_draw_report(&report, !options->no_charts, error) &&
         (!in_place || !is_stale(newest) || lb_write_no_verdict(folder.draft.text, error)) &&
         lb_folder_publish(&folder, error) &&
         (in_place || lb_file_remove(folder.path, LB_UNFINISHED_FILE, error));
    if (ok && options->suggest)
        lb_print_suggestions(&report);
    if (ok) {
        lb_outcome outcome = lb_outcome_of(&report);
        lb_console_outcome(&outcome, folder.path);
    }
    lb_report_free(&report);
    lb_folder_close(&folder);
    return ok;
}
