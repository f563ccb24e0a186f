/* lastbit run: plan, judge, report. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

#include "engine/worker.h"
#include "reports/charts.h"
#include "reports/console.h"
#include "reports/folder.h"
#include "reports/tables.h"
#include "tools/lastbit/commands.h"

enum { MOST_JOBS = 1024 };

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number) {
    interrupted = number;
}

/* A signal that came ignored, as under nohup, stays so. A closed pipe must not cost the report. */
static void catch_interrupts(void) {
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < LB_COUNT(signals); i++)
        if (signal(signals[i], on_interrupt) == SIG_IGN)
            signal(signals[i], SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
}

static void read_cpu_name(char *name, size_t size) {
    char line[256];
    FILE *file = fopen("/proc/cpuinfo", "re");
    while (file && !*name && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        if (strncmp(line, "model name", strlen("model name")) == 0 && strstr(line, ": "))
            lb_append(name, size, "%s", strstr(line, ": ") + 2);
    }
    if (file)
        fclose(file);
}

static bool write_report(lb_folder *folder, const lb_options *options, const lb_run_options *run,
                         const lb_results *results, lb_error *error) {
    char date[32] = "", cpu[128] = "", seed[24] = "", jobs[16] = "";
    struct utsname host = {0};
    struct tm now;
    uname(&host);
    read_cpu_name(cpu, sizeof cpu);
    strftime(date, sizeof date, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &now));
    lb_append(seed, sizeof seed, "%" PRIu64, run->oracle.seed);
    lb_append(jobs, sizeof jobs, "%d", run->jobs);
    const lb_fact facts[] = {{"tool_version", LB_VERSION},
                             {"date", date},
                             {"host", host.nodename},
                             {"cpu", *cpu ? cpu : host.machine},
                             {"isa", lb_isa_name()},
                             {"mpfr", lb_mpfr_version()},
                             {"mpfi", lb_mpfi_version()},
                             {"gmp", lb_gmp_version()},
                             {"lua", lb_lua_version()},
                             {"seed", seed},
                             {"level", options->level ? options->level : "quick"},
                             {"oracle", run->oracle.mpfr_only ? "mpfr" : "auto"},
                             {"jobs", jobs},
                             {"complete", "true"},
                             {NULL, NULL}};
    lb_error warning = {""};
    bool ok = lb_folder_start_draft(folder, error) &&
              lb_write_tables(folder->draft.text, results, facts, error) &&
              (options->no_charts || lb_draw_charts(folder->draft.text, &warning, error));
    if (*warning.message)
        fprintf(stderr, "warning: %s\n", warning.message);
    return ok && lb_folder_publish(folder, error);
}

static bool decide_status(const lb_console *console, size_t rows, bool strict, int *status,
                          lb_error *error) {
    const size_t *verdicts = console->verdicts;
    if (verdicts[LB_ERROR])
        return lb_fail(error, "the run is broken: %zu of its rows ended in an error",
                       verdicts[LB_ERROR]);
    if (verdicts[LB_SKIP] == rows)
        return lb_fail(error, "nothing was judged: every row was skipped");
    if (verdicts[LB_PASS] + verdicts[LB_KNOWN] + (strict ? 0 : verdicts[LB_SKIP]) < rows)
        *status = LB_EXIT_KERNEL_AT_FAULT;
    return true;
}

bool lb_judge_plan(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    uint64_t jobs = (uint64_t)lb_core_count();
    double timeout;
    int mpfr_only = false;
    if (!lb_flag_integer("--jobs", options->jobs, 1, MOST_JOBS, &jobs, error) ||
        !lb_flag_timeout(options, &timeout, error) ||
        !lb_flag_choice("oracle", options->oracle, (const char *[]){"auto", "mpfr", NULL},
                        &mpfr_only, error))
        return false;

    lb_console console = lb_console_start();
    lb_run_options run = {.oracle = {plan->seed, mpfr_only},
                          .jobs = (int)jobs,
                          .timeout = timeout,
                          .interrupted = &interrupted,
                          .observer = &console,
                          .on_progress = lb_console_progress,
                          .on_result = lb_console_result};
    lb_folder folder;
    lb_results results = {0};
    catch_interrupts();
    bool ok = lb_folder_open(&folder, options->out ? options->out : "lastbit-out", error) &&
              lb_run_plan(plan, &run, &results, error);
    lb_console_clear(&console);
    ok = ok && write_report(&folder, options, &run, &results, error);
    lb_folder_close(&folder);
    if (ok) {
        lb_console_totals(&console);
        printf("report: %s\n", folder.path);
        ok = decide_status(&console, results.count, options->strict, status, error);
    }
    lb_results_free(&results);
    return ok;
}

bool lb_command_run(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    return lb_make_plan(options, false, plan, error) && lb_judge_plan(options, plan, status, error);
}
