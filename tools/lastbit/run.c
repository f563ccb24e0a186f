/* lastbit run: plan, judge, report. */
#include <inttypes.h>
#include <math.h>
#include <time.h>

#include "core/plural.h"
#include "engine/jobs/merge.h"
#include "engine/jobs/worker.h"
#include "tools/lastbit/publish.h"

enum { MOST_JOBS = 1024 };

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number) {
    interrupted = number;
}

/* A signal that came ignored, as under nohup, stays so. A closed pipe must not cost the report. */
const volatile sig_atomic_t *lb_catch_interrupts(void) {
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < LB_COUNT(signals); i++)
        if (signal(signals[i], on_interrupt) == SIG_IGN)
            signal(signals[i], SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    return &interrupted;
}

static bool read_flags(const lb_options *options, lb_run_options *run, lb_identity *identity,
                       lb_error *error) {
    uint64_t jobs = (uint64_t)lb_core_count();
    int mpfr_only = false;
    if (!lb_flag_integer("--jobs", options->jobs, 1, MOST_JOBS, &jobs, error) ||
        !lb_flag_timeout(options, &run->timeout, error) ||
        !lb_flag_shard(options->shard, &identity->shard, error) ||
        !lb_flag_choice("oracle", options->oracle, (const char *[]){"auto", "mpfr", NULL},
                        &mpfr_only, error))
        return false;
    run->jobs = (int)jobs;
    if (options->served) /* its user may be in a debugger, and can interrupt it */
        run->timeout = INFINITY;
    identity->started = time(NULL);
    identity->mpfr_only = run->oracle.mpfr_only = mpfr_only;
    lb_append(identity->isa, sizeof identity->isa, "%s", options->isa ? options->isa : "");
    return !options->shard || !(options->baseline || options->slack || options->strict) ||
           lb_fail(error, "a shard gives no verdicts: %s goes with lastbit merge",
                   options->baseline ? "--baseline"
                   : options->slack  ? "--slack"
                                     : "--strict");
}

static bool resume(lb_checkpoint *checkpoint, const char *path, lb_error *error) {
    lb_identity before;
    lb_plan plan = {0};
    bool ok = lb_checkpoint_describe(path, &before, &plan, error) &&
              lb_same_run(&before, &plan, &checkpoint->identity, checkpoint->plan, error) &&
              (before.shard.index == checkpoint->identity.shard.index ||
               lb_fail(error, "%s belongs to %s", path, lb_shard_name(before.shard).text)) &&
              lb_checkpoint_load(path, true, checkpoint->results, checkpoint->facts, error);
    lb_arena_free(&plan.arena);
    if (!ok) {
        lb_append(error->message, sizeof error->message,
                  ". Without --resume, the run starts afresh");
        return lb_fail_in(error, "cannot resume");
    }
    checkpoint->identity.started = before.started;
    uint64_t judged = 0;
    for (size_t i = 0; i < checkpoint->results->count; i++) {
        lb_result *row = &checkpoint->results->item[i];
        if (!lb_result_started(row))
            continue;
        if (!lb_result_open(row, error))
            return false;
        judged += row->tally->count.inputs;
        if (!lb_result_close(row, error))
            return false;
    }
    fprintf(stderr, "resuming after %s result%s\n", lb_format_count(judged).text,
            lb_plural(judged));
    return true;
}

/* A finished shard's tallies serve as its checkpoint, since the other shards may be unfinished. */
static bool is_finished_shard(const lb_identity *identity, const char *tallies) {
    lb_identity found;
    lb_error ignored; /* it then starts afresh */
    return identity->shard.count && lb_checkpoint_describe(tallies, &found, NULL, &ignored) &&
           lb_identity_hash(&found) == lb_identity_hash(identity);
}

static bool start_checkpoint(lb_publisher *it, lb_checkpoint *checkpoint, int jobs,
                             lb_error *error) {
    const lb_identity *identity = &checkpoint->identity;
    lb_path path, tallies;
    if (!lb_path_join(&path, it->folder.path, LB_CHECKPOINT_FILE, error) ||
        !lb_path_join(&tallies, it->folder.path, LB_TALLIES_FILE, error) ||
        !lb_results_make(&it->results, checkpoint->plan, error))
        return false;
    bool unfinished = lb_file_exists(path.text, "");
    if (it->options->resume && (unfinished || is_finished_shard(identity, tallies.text)) &&
        !resume(checkpoint, unfinished ? path.text : tallies.text, error))
        return false;
    if (unfinished && !it->options->resume)
        fputs("starting afresh over an unfinished run, since there is no --resume\n", stderr);
    lb_note_machine(it, jobs);
    lb_facts_add(&it->facts, "seed", "%" PRIu64, identity->seed);
    lb_facts_add(&it->facts, "level", "%s", it->options->level ? it->options->level : "quick");
    lb_facts_add(&it->facts, "oracle", identity->mpfr_only ? "mpfr" : "auto");
    if (identity->shard.count)
        lb_facts_add(&it->facts, "shards", "%" PRIu64, identity->shard.count);
    return lb_checkpoint_start(checkpoint, path.text, error);
}

/* The checkpoint holds each state that a row went through; the tallies, only its last. */
static bool finish_shard(lb_publisher *it, lb_checkpoint *checkpoint, lb_error *error) {
    lb_path path;
    bool ok = lb_path_join(&path, it->folder.path, LB_TALLIES_FILE, error) &&
              lb_checkpoint_start(checkpoint, path.text, error) &&
              lb_checkpoint_close(checkpoint, error) && lb_mark_finished(it, error);
    if (ok) {
        lb_print_text(stdout, it->folder.path);
        puts(" is finished; lastbit merge gives the verdicts");
    }
    return ok;
}

static bool judge(lb_publisher *it, lb_checkpoint *checkpoint, const lb_run_options *run,
                  int *status, lb_error *error) {
    bool is_shard = checkpoint->identity.shard.count;
    lb_outcome outcome = {.status = LB_EXIT_PASS};
    it->interrupted = run->interrupted;
    bool ok = lb_mark_unfinished(it, !is_shard, error) && lb_run_plan(checkpoint, run, error);
    lb_console_clear(&it->console);
    if (ok && lb_checkpoint_close(checkpoint, error) &&
        (is_shard ? finish_shard(it, checkpoint, error) : lb_publish(it, &outcome, error)))
        return lb_exit_with(&outcome, status, error);
    lb_append(error->message, sizeof error->message,
              "; the work so far is saved, and the same command with --resume goes on from there");
    return false;
}

bool lb_judge_plan(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    lb_publisher it = {0};
    lb_checkpoint checkpoint = {.plan = plan, .results = &it.results, .facts = &it.facts};
    lb_run_options run = {.oracle = {.seed = plan->seed},
                          .observer = &it.console,
                          .on_progress = options->served ? lb_tell_progress : lb_console_progress,
                          .on_result = lb_console_result};
    lb_path folder;
    lb_error ignored; /* after a failure, which has its own message */
    bool ok =
        read_flags(options, &run, &checkpoint.identity, error) &&
        lb_path_join(&folder, options->out ? options->out : LB_DEFAULT_OUT,
                     options->shard ? lb_shard_name(checkpoint.identity.shard).text : "", error) &&
        lb_identify(plan, run.timeout, &checkpoint.identity, error);
    run.interrupted = lb_catch_interrupts();
    ok = ok && lb_publisher_start(&it, options, plan, folder.text, error) &&
         start_checkpoint(&it, &checkpoint, run.jobs, error) &&
         judge(&it, &checkpoint, &run, status, error);
    lb_checkpoint_close(&checkpoint, &ignored);
    lb_publisher_end(&it);
    return ok;
}

bool lb_command_run(const lb_options *options, lb_plan *plan, int *status, lb_error *error) {
    return lb_make_plan(options, LB_RUN, plan, error) &&
           lb_judge_plan(options, plan, status, error);
}
