#include "engine/jobs/pool.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>

#include "core/clock.h"
#include "core/plural.h"
#include "engine/inputs/gen_search.h"
#include "engine/jobs/worker.h"
#include "engine/judge/forecast.h"
#include "engine/results/show.h"
#include "engine/results/verdict.h"

enum { POLL_MILLISECONDS = 50, MOST_RESTING = 2 }; /* for each job */
#define SAVE_INTERVAL 0.5                          /* seconds; a case is also saved when it ends */
#define FORECAST_AFTER 2.0                         /* seconds of a case */

typedef struct {
    lb_result *rows;
    lb_share share;
    uint64_t chunks_left;
} case_state;

typedef struct {
    const lb_plan *plan;
    const lb_run_options *options;
    lb_checkpoint *checkpoint;
    double saved_at, forecast_at;
    case_state *cases;
    lb_worker *workers; /* one for each job, and then those that rest, the latest first */
    struct pollfd *waiting;
    lb_tally *received[LB_MAX_ROWS];
    lb_evidence *evidence[LB_MAX_ROWS];
    size_t next_case;
    uint64_t given;   /* chunks of that case */
    size_t announced; /* cases whose results the observer has had */
    lb_progress progress;
} pool;

/* A stop is not whole until its probe has named the guilty input. */
static bool save_case(pool *p, size_t index, lb_error *error) {
    for (const lb_worker *it = p->workers; it < p->workers + p->options->jobs; it++)
        if (it->busy && it->task.case_index == index && it->task.probe.count)
            return true;
    return lb_checkpoint_save(p->checkpoint, p->cases[index].rows, p->plan->cases[index]->row_count,
                              error);
}

static bool save_open_cases(pool *p, lb_error *error) {
    p->saved_at = lb_seconds();
    for (size_t i = p->announced; i <= p->next_case && i < p->plan->count; i++)
        if (!save_case(p, i, error))
            return false;
    return true;
}

static bool finish_chunk(pool *p, lb_task task, lb_error *error) {
    const lb_case *c = p->plan->cases[task.case_index];
    case_state *state = &p->cases[task.case_index];
    bool verdicts = !p->checkpoint->identity.shard.count;
    p->progress.inputs_done += task.inputs;
    if (--state->chunks_left)
        return true;
    p->progress.cases_done++;
    for (size_t k = 0; k < c->row_count; k++)
        lb_result_count_ranges(&state->rows[k]);
    if (!save_case(p, task.case_index, error))
        return false;
    for (size_t k = 0; k < c->row_count; k++)
        if ((verdicts && !lb_result_conclude(&state->rows[k], error)) ||
            !lb_result_close(&state->rows[k], error))
            return false;
    for (; p->announced < p->plan->count && !p->cases[p->announced].chunks_left; p->announced++) {
        for (size_t k = 0; verdicts && k < p->plan->cases[p->announced]->row_count; k++) {
            lb_result *row = &p->cases[p->announced].rows[k];
            if (!lb_result_open(row, error))
                return false;
            p->options->on_result(p->options->observer, row);
            if (!lb_result_close(row, error))
                return false;
        }
    }
    return true;
}

static size_t worker_count(const pool *p) {
    return (size_t)p->options->jobs * (1 + MOST_RESTING);
}

/* A worker with other kernels rests, since setting them up again may be slow. One that has these
 * takes its place, if there is one and it has not died of something that they left behind. */
static void swap_in(pool *p, lb_worker *worker, uint64_t kernels) {
    lb_worker *resting = p->workers + p->options->jobs, *found = resting;
    if (!worker->pulse || worker->kernels == kernels)
        return;
    while (found < p->workers + worker_count(p) - 1 && found->pulse && found->kernels != kernels)
        found++;
    lb_worker next = *found;
    if (next.kernels != kernels || lb_child_wait(&next.child, 0)) {
        lb_worker_dismiss(&next);
        lb_worker_end(&next, p->options->timeout);
    }
    memmove(resting + 1, resting, (size_t)(found - resting) * sizeof *resting);
    *resting = *worker;
    *worker = next;
}

static bool assign(pool *p, lb_worker *worker, lb_task task, lb_error *error) {
    task.rows = 0;
    task.probe.count = 0;
    for (size_t k = 0; k < p->plan->cases[task.case_index]->row_count; k++) {
        const lb_result *row = &p->cases[task.case_index].rows[k];
        task.rows |= (lb_row_set)lb_result_needs(row, task.chunk) << k;
        if (row->tally)
            task.shifts[k] = row->tally->ranges.shift;
    }
    if (!task.rows)
        return finish_chunk(p, task, error);
    swap_in(p, worker, lb_foreign_kernels(p->plan->cases[task.case_index]));
    return lb_worker_give(worker, p->plan, &p->options->oracle, task, error);
}

/* Whether one of the case's kernels already has as many calls under way as its `jobs` allows. */
static bool must_wait(const pool *p, const lb_case *c) {
    for (size_t k = 0; k < c->row_count; k++) {
        const lb_kernel *kernel = &c->rows[k].kernel;
        size_t running = 0;
        for (int i = 0; kernel->jobs && i < p->options->jobs; i++) {
            const lb_case *other = p->plan->cases[p->workers[i].task.case_index];
            for (size_t j = 0; p->workers[i].busy && j < other->row_count; j++)
                running += lb_same_kernel(&other->rows[j], &c->rows[k]) &&
                           other->rows[j].output == other->rows->output;
        }
        if (kernel->jobs && running >= kernel->jobs)
            return true;
    }
    return false;
}

static uint64_t inputs_to_judge(const case_state *state, uint64_t chunk) {
    const lb_case *c = state->rows->c;
    uint64_t rows = 0;
    for (size_t k = 0; k < c->row_count; k++)
        rows += !lb_result_has(&state->rows[k], chunk);
    return rows * (lb_is_searched(c, lb_chunk_start(c, chunk)) ? c->search_calls / LB_ISLANDS
                                                               : lb_chunk_inputs(c, chunk));
}

static bool feed(pool *p, lb_worker *worker, lb_error *error) {
    while (!worker->busy && p->next_case < p->plan->count) {
        const lb_case *c = p->plan->cases[p->next_case];
        const case_state *state = &p->cases[p->next_case];
        lb_task task = {.case_index = p->next_case,
                        .chunk = state->share.first + p->given * state->share.step};
        if (task.chunk >= lb_chunk_count(c)) {
            p->next_case++;
            p->given = 0;
            continue;
        }
        if (must_wait(p, c))
            break;
        for (size_t k = 0; k < c->row_count && p->given == 0; k++)
            if (!lb_result_open(&state->rows[k], error))
                return false;
        p->given++;
        task.inputs = inputs_to_judge(state, task.chunk);
        if (!assign(p, worker, task, error))
            return false;
    }
    return true;
}

static void describe_repeat(const lb_case *c, const lb_pulse *pulse, char *text, size_t size) {
    char *replay = pulse->repeat && pulse->row < c->row_count
                       ? lb_repeat_command(c, &c->rows[pulse->row], pulse->repeat)
                       : NULL;
    lb_append(text, size, " in a repeat with %.*s", (int)sizeof pulse->words, pulse->words);
    if (replay && strlen(text) + strlen(replay) + 16 < size)
        lb_append(text, size, ", which this makes again: %s", replay);
    free(replay);
}

static void describe_loss(const pool *p, const lb_case *c, const lb_pulse *pulse, bool timed_out,
                          int status, char *text, size_t size) {
    if (timed_out)
        lb_append(text, size, "no answer in %g s", p->options->timeout);
    else
        lb_append(text, size, "%s", lb_describe_end(status).text);
    if (pulse->beat % 2 == 0)
        lb_append(text, size, " outside a kernel's call");
    else if (*pulse->words)
        describe_repeat(c, pulse, text, size);
    else if (lb_op_is_over_tensors(c->op))
        lb_append(text, size, " in a call of %" PRId64 " result%s", pulse->count,
                  lb_plural(pulse->count));
    else if (pulse->count > 0)
        lb_append(text, size, " in a call of %" PRId64 " element%s, first input %s", pulse->count,
                  lb_plural(pulse->count), lb_format_case_inputs(c, pulse->in).text);
}

/* `in` is null if no input is more guilty than another. */
static bool end_probe(pool *p, lb_worker *worker, lb_task task, const lb_value *in,
                      lb_error *error) {
    const lb_case *c = p->plan->cases[task.case_index];
    lb_tally *tally = p->cases[task.case_index].rows[__builtin_ctz(task.rows)].tally;
    if (tally->stopped.position == lb_chunk_start(c, task.chunk))
        lb_blame(tally, c, in);
    return assign(p, worker, task, error);
}

/* If an input before the suspect has worked alone, no control is needed. */
static bool probe_died(pool *p, lb_worker *worker, lb_task task, const lb_pulse *pulse,
                       lb_error *error) {
    if (task.probe.step == 0)
        memcpy(task.suspect, pulse->in, sizeof task.suspect);
    if (task.probe.step == 0 && pulse->position != task.probe.first)
        return end_probe(p, worker, task, task.suspect, error);
    return task.probe.step++ < LB_CONTROLS
               ? lb_worker_give(worker, p->plan, &p->options->oracle, task, error)
               : end_probe(p, worker, task, NULL, error);
}

/* Stops the row whose kernel was running, probes for the guilty input, and then runs the chunk
 * again for the other rows. A death outside a call cannot be laid on one kernel, so it is an error
 * for them all. */
static bool recover(pool *p, lb_worker *worker, bool timed_out, lb_error *error) {
    lb_task task = worker->task;
    const lb_case *c = p->plan->cases[task.case_index];
    lb_pulse pulse;
    memcpy(&pulse, worker->pulse, sizeof pulse);
    char why[sizeof(lb_event)] = "";
    int status = lb_worker_end(worker, timed_out ? 0 : 1);
    describe_loss(p, c, &pulse, timed_out, status, why, sizeof why);
    bool in_call = pulse.beat % 2 && pulse.row < c->row_count && task.rows >> pulse.row & 1;
    lb_tally *tally = in_call ? p->cases[task.case_index].rows[pulse.row].tally : NULL;
    if (task.probe.count)
        return tally ? probe_died(p, worker, task, &pulse, error) : assign(p, worker, task, error);
    lb_stop stop = !in_call ? LB_ERRED : timed_out ? LB_TIMED_OUT : lb_stop_for_death(status);
    for (size_t k = 0; k < c->row_count; k++) {
        lb_result *row = &p->cases[task.case_index].rows[k];
        if (task.rows >> k & 1 && (!in_call || k == pulse.row)) {
            lb_tally_stop(row->tally, stop, lb_chunk_start(c, task.chunk), why);
            row->unsaved = true;
        }
    }
    if (!tally || pulse.count < 2 || *pulse.words || !lb_op_is_elementwise(c->op) ||
        c->form != LB_ACCEPTED || !c->rows[pulse.row].kernel.kind->shares_buffers)
        return assign(p, worker, task, error);
    task.rows = (lb_row_set)1 << pulse.row;
    task.probe = (lb_probe_order){pulse.position, (uint64_t)pulse.count, 0};
    return lb_worker_give(worker, p->plan, &p->options->oracle, task, error);
}

/* Nothing is merged until the whole answer is here, since a lost chunk is run again. */
static bool collect(pool *p, lb_worker *worker, lb_error *error) {
    lb_task task = worker->task;
    size_t rows = p->plan->cases[task.case_index]->row_count;
    for (size_t k = 0; k < rows; k++) {
        if (!p->received[k] && !(p->received[k] = lb_tally_new()))
            return lb_out_of_memory(error);
        if (task.rows >> k & 1 && !lb_worker_receive(worker, p->received[k], &p->evidence[k]))
            return recover(p, worker, false, error);
    }
    worker->busy = false;
    if (task.probe.count) /* a control has worked, or no input does it alone */
        return task.probe.step ? end_probe(p, worker, task, task.suspect, error)
                               : assign(p, worker, task, error);
    for (lb_row_set left = task.rows; left; left &= left - 1) {
        size_t k = lb_first_row(left);
        lb_result *row = &p->cases[task.case_index].rows[k];
        if (!lb_result_add_evidence(row, p->evidence[k], error))
            return false;
        lb_result_add(row, task.chunk, p->received[k]);
    }
    return finish_chunk(p, task, error);
}

/* A process that a kernel started may hold the socket open after the worker's death. */
static bool check_alive(pool *p, lb_worker *worker, lb_error *error) {
    uint64_t beat = atomic_load(&worker->pulse->beat);
    if (beat != worker->beat || beat % 2 == 0) {
        worker->beat = beat;
        worker->beat_since = lb_seconds();
    }
    bool timed_out =
        lb_seconds() - worker->beat_since > p->options->timeout + worker->pulse->grace && beat % 2;
    return !(timed_out || lb_child_wait(&worker->child, 0)) || recover(p, worker, timed_out, error);
}

static void show_progress(pool *p) {
    const lb_case *c = p->plan->cases[p->announced];
    if (c != p->progress.current)
        p->forecast_at = lb_seconds() + FORECAST_AFTER;
    p->progress.current = c;
    *p->progress.forecast = '\0';
    if (lb_seconds() > p->forecast_at && !p->options->oracle.mpfr_only) {
        double left = (double)p->cases[p->announced].chunks_left * (double)lb_chunk_size(c);
        lb_forecast(c, left / p->options->jobs, p->progress.forecast, sizeof p->progress.forecast);
        p->forecast_at = INFINITY;
    }
    p->options->on_progress(p->options->observer, &p->progress);
}

static bool run(pool *p, lb_error *error) {
    int jobs = p->options->jobs;
    for (;;) {
        for (int i = 0; i < jobs; i++) {
            if (!feed(p, &p->workers[i], error))
                return false;
            p->waiting[i] =
                (struct pollfd){p->workers[i].busy ? p->workers[i].socket : -1, POLLIN, 0};
        }
        if (p->progress.cases_done == p->progress.cases)
            return true;
        show_progress(p);
        if (poll(p->waiting, (nfds_t)jobs, POLL_MILLISECONDS) < 0 && errno != EINTR)
            return lb_fail(error, "cannot wait for the workers: %s", strerror(errno));
        bool interrupted = *p->options->interrupted;
        if ((interrupted || lb_seconds() - p->saved_at > SAVE_INTERVAL) &&
            !save_open_cases(p, error))
            return false;
        if (interrupted)
            return lb_fail(error, "interrupted");
        for (int i = 0; i < jobs; i++)
            if (p->workers[i].busy &&
                !(p->waiting[i].revents ? collect : check_alive)(p, &p->workers[i], error))
                return false;
    }
}

static bool prepare(pool *p, lb_error *error) {
    p->cases = calloc(p->plan->count + 1, sizeof *p->cases);
    p->workers = calloc(worker_count(p), sizeof *p->workers);
    p->waiting = calloc((size_t)p->options->jobs, sizeof *p->waiting);
    if (!p->cases || !p->workers || !p->waiting)
        return lb_out_of_memory(error);
    lb_dealer dealer = {.shard = p->checkpoint->identity.shard};
    lb_result *rows = p->checkpoint->results->item;
    for (size_t i = 0; i < p->plan->count; i++) {
        const lb_case *c = p->plan->cases[i];
        case_state *state = &p->cases[i];
        *state = (case_state){.rows = rows, .share = lb_deal(&dealer, c)};
        rows += c->row_count;
        for (uint64_t chunk = state->share.first; chunk < lb_chunk_count(c);
             chunk += state->share.step, state->chunks_left++)
            p->progress.inputs += inputs_to_judge(state, chunk);
        p->progress.cases += state->chunks_left > 0;
    }
    while (p->announced < p->plan->count && !p->cases[p->announced].chunks_left)
        p->announced++;
    return true;
}

bool lb_run_plan(lb_checkpoint *checkpoint, const lb_run_options *options, lb_error *error) {
    pool p = {.plan = checkpoint->plan, .options = options, .checkpoint = checkpoint};
    bool done = prepare(&p, error) && run(&p, error);
    for (size_t i = 0; p.workers && i < worker_count(&p); i++)
        lb_worker_dismiss(&p.workers[i]);
    for (size_t i = 0; p.workers && i < worker_count(&p); i++)
        lb_worker_end(&p.workers[i], done ? options->timeout : 0);
    for (size_t k = 0; k < LB_MAX_ROWS; k++) {
        free(p.received[k]);
        free(p.evidence[k]);
    }
    free(p.cases);
    free(p.workers);
    free(p.waiting);
    return done;
}
