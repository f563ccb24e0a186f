#include "engine/run/watch.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/array.h"
#include "core/plural.h"
#include "engine/kernels/laid_out.h"
#include "engine/run/passes.h"
#include "io/child.h"
#include "ref/formulas/limits.h"

enum { GUARD = 256, ALIGNMENT = 64, OTHER_FILL = LB_FILL ^ 0xff };
enum { FENCE = 1 << 24 }; /* bytes that cannot be touched, on each side of the arena */

typedef struct {
    size_t start, end;
} extent;

/* Where everything is, from `base`. All that is not an input holds the fill. The first output
 * comes last and ends at the fence, so any write past it is seen, however large the arena has
 * grown. */
typedef struct {
    extent operand[LB_OPERANDS];
    extent writable[LB_MAX_OUTPUTS];
    size_t end;
    char *base;
} arena_map;

static size_t round_up(size_t x, size_t step) {
    return (x + step - 1) / step * step;
}

static arena_map lay_out(const lb_call *call, const lb_placement *placement) {
    bool shared = placement->in_place || placement->overlap;
    int64_t shift = placement->overlap * (int64_t)lb_types[call->operand[0].type].size;
    arena_map map = {0};
    int further = call->op->outputs - 1, last = further + call->op->inputs;
    for (int k = 0; k <= last; k++) {
        int i = k < further ? LB_OUT + 1 + k : k < last ? last - 1 - k : LB_OUT;
        map.end += i == 0 && shift < 0 ? (size_t)-shift : 0;
        size_t start = i == LB_OUT && shared
                           ? map.operand[0].start + (size_t)shift
                           : round_up(map.end + GUARD, ALIGNMENT) + placement->misalign[i];

        map.operand[i] = (extent){start, start + lb_operand_bytes(&call->operand[i])};
        map.end = map.operand[i].end > map.end ? map.operand[i].end : map.end;
    }
    map.end = round_up(map.end + GUARD, ALIGNMENT);
    return map;
}

static void unmap(lb_watch *watch) {
    if (watch->arena)
        munmap(watch->arena - FENCE, watch->arena_bytes + 2 * (size_t)FENCE);
    watch->arena = NULL;
    watch->arena_bytes = 0;
}

/* Trades the watch's arena for the process's spare one. Fresh pages cost more than most calls. */
static void trade_arena(lb_watch *watch, bool for_larger) {
    static char *spare;
    static size_t spare_bytes;
    char *own = watch->arena;
    size_t own_bytes = watch->arena_bytes;
    if (for_larger != (spare_bytes > own_bytes))
        return;
    watch->arena = spare;
    watch->arena_bytes = spare_bytes;
    watch->ready = 0;
    spare = own;
    spare_bytes = own_bytes;
}

void lb_watch_rest(lb_watch *watch) {
    trade_arena(watch, false);
}

static bool reserve(lb_watch *watch, size_t bytes) {
    if (bytes > watch->arena_bytes)
        trade_arena(watch, true);
    if (bytes <= watch->arena_bytes)
        return true;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    unmap(watch);
    bytes = round_up(bytes, page);
    char *mapping =
        mmap(NULL, bytes + 2 * (size_t)FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    watch->arena = mapping + FENCE;
    watch->arena_bytes = bytes;
    madvise(watch->arena, bytes, MADV_HUGEPAGE); /* only a hint, for fewer faults in a long call */
    return mprotect(watch->arena, bytes, PROT_READ | PROT_WRITE) == 0;
}

void lb_watch_free(lb_watch *watch) {
    lb_watch_rest(watch);
    unmap(watch);
    for (int i = 0; i < LB_MAX_OUTPUTS; i++) {
        free(watch->out[i].saved);
        free(watch->out[i].matrix);
    }
    free(watch->plain_results);
    for (int i = 0; i < LB_OPERANDS; i++)
        free(watch->nibbles[i]);
}

/* The next gap from `at` that none of the extents covers. It is empty at the end. */
static extent next_gap(size_t at, size_t end, const extent *extents, size_t count) {
    for (size_t pass = 0; pass < count; pass++)
        for (size_t i = 0; i < count; i++)
            at = extents[i].start <= at && at < extents[i].end ? extents[i].end : at;
    for (size_t i = 0; i < count; i++)
        end = at < extents[i].start && extents[i].start < end && extents[i].start < extents[i].end
                  ? extents[i].start
                  : end;
    return (extent){at, end > at ? end : at};
}

#define EACH_GAP(gap, from, to, extents, count)                                                    \
    for (extent gap = next_gap(from, to, extents, count); (gap).start < (gap).end;                 \
         (gap) = next_gap((gap).end, to, extents, count))

static lb_value input_at(const lb_watch *watch, const lb_operand *operand, size_t index) {
    return watch->counting   ? lb_real(watch->first + index)
           : operand->packed ? lb_real(lb_load_nibble(operand->data, index))
                             : lb_load(operand->type, operand->data, index);
}

static size_t stored_bytes(const lb_operand *operand) {
    return operand->period ? lb_leading_bytes(operand, operand->period) : lb_operand_bytes(operand);
}

static void prepare(lb_watch *watch, const arena_map *map, const lb_call *call, int fill) {
    char *arena = map->base;
    bool repeats = watch->counting && watch->ready == call->count;
    extent kept[LB_OPERANDS];
    size_t count = 0;
    LB_EACH_OPERAND (i, call->op)
        if (i < LB_OUT || (repeats && watch->out[i - LB_OUT].refilled && fill == LB_FILL))
            kept[count++] = map->operand[i];
    EACH_GAP (gap, 0, map->end, kept, count)
        memset(arena + gap.start, fill, gap.end - gap.start);
    if (watch->counting && !(repeats && watch->ready_from == watch->first))
        lb_count_up(watch->first, (size_t)call->count, arena + map->operand[0].start);
    watch->ready = 0;
    for (int i = 0; i < call->op->outputs; i++)
        watch->out[i].refilled = false;
    for (int i = 0; i < call->op->inputs && !watch->counting; i++)
        lb_tile(arena + map->operand[i].start, map->operand[i].end - map->operand[i].start,
                call->operand[i].data, stored_bytes(&call->operand[i]), 0);
}

static lb_inputs_text inputs_at(const lb_watch *watch, const lb_call *call, size_t index) {
    lb_value in[LB_MAX_INPUTS];
    lb_type types[LB_MAX_INPUTS];
    for (int i = 0; i < call->op->inputs; i++) {
        const lb_operand *operand = &call->operand[i];
        if (lb_op_is_over_tensors(call->op) || call->params.has_layouts ||
            index >= (size_t)lb_shape_count(&operand->shape) ||
            (index && !lb_same_shape(&operand->shape, &call->operand[LB_OUT].shape)))
            return (lb_inputs_text){""};
        types[i] = operand->type;
        in[i] = input_at(watch, operand, index);
    }
    return lb_format_inputs(types, call->op->inputs, in);
}

/* Null if the call is for no row of that output. */
static lb_tally *tally_of(const lb_watch *watch, int output) {
    return output == watch->output ? watch->tally : watch->out[output].tally;
}

typedef struct {
    char text[LB_MAX_WORD + 16];
} output_words;

static output_words name_output(const lb_call *call, int output, const char *if_alone) {
    output_words out = {""};
    lb_append(out.text, sizeof out.text, call->op->outputs > 1 ? "output %s" : "%s",
              call->op->outputs > 1 ? call->op->operand[LB_OUT + output].name : if_alone);
    return out;
}

enum { EVERY_OUTPUT = -1 };

/* Where a call has gone wrong. */
typedef struct {
    uint64_t position;
    size_t index;
    int output;
} spot;

static spot whole_call(uint64_t position) {
    return (spot){position, 0, EVERY_OUTPUT};
}

LB_PRINTF(4)
static void report(lb_watch *watch, const lb_call *call, spot at, const char *format, ...) {
    char what[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    if (call->repeat && call->repeat->words && *call->repeat->words)
        lb_append(what, sizeof what, ", with %s", call->repeat->words);
    lb_inputs_text inputs = call->repeat ? (lb_inputs_text){""} : inputs_at(watch, call, at.index);
    for (int i = 0; i < call->op->outputs; i++)
        if (tally_of(watch, i) && (at.output == EVERY_OUTPUT || at.output == i))
            lb_tally_break(tally_of(watch, i), at.position, "%s, in a call with shape %s%s%s", what,
                           lb_format_shape(&call->operand[LB_OUT].shape).text,
                           !*inputs.text ? ""
                           : at.index    ? ", at input "
                                         : ", first input ",
                           inputs.text);
}

static int nearest_output(const arena_map *map, const lb_call *call, size_t at) {
    for (int i = 1; i < call->op->outputs; i++)
        if (at < map->operand[LB_OUT + i].end + GUARD / 2)
            return i;
    return 0;
}

static void check_memory(lb_watch *watch, const arena_map *map, const lb_call *call, int fill,
                         uint64_t position) {
    char *arena = map->base;
    if (watch->counting) {
        if (!lb_check_and_advance(watch->first, (size_t)call->count, arena + map->operand[0].start))
            report(watch, call, whole_call(position), "changed its input 0");
        watch->ready = call->count;
        watch->ready_from = watch->first + (uint32_t)call->count;
    }
    for (int i = 0; i < call->op->inputs && !watch->counting; i++) {
        extent input = map->operand[i];
        size_t period = stored_bytes(&call->operand[i]);
        EACH_GAP (gap, input.start, input.end, map->writable, 1)
            if (!lb_is_tiled(arena + gap.start, gap.end - gap.start, call->operand[i].data, period,
                             (gap.start - input.start) % period))
                report(watch, call, whole_call(position), "changed its input %d", i);
    }
    extent claimed[LB_OPERANDS];
    size_t count = 0;
    LB_EACH_OPERAND (i, call->op)
        claimed[count++] = i < LB_OUT ? map->operand[i] : map->writable[i - LB_OUT];
    EACH_GAP (gap, 0, map->end, claimed, count) {
        size_t at = gap.start;
        if (arena[at] == (char)fill && lb_array_is_constant(arena + at, 1, gap.end - at))
            continue;
        while (arena[at] == (char)fill)
            at++;
        int output = nearest_output(map, call, at);
        extent out = map->operand[LB_OUT + output];
        bool outside = at < out.start || at >= out.end,
             refused = map->writable[output].end == out.start && call->count != 0;
        report(watch, call, whole_call(position), "wrote %s %s%s, at byte %td of it",
               outside   ? "outside"
               : refused ? "to"
                         : "past `count` in",
               name_output(call, output, "the output").text,
               !outside && refused ? " on an error path" : "", (ptrdiff_t)(at - out.start));
    }
}

lb_stop lb_stop_for_death(int status) {
    return lb_ended_from_outside(status) ? LB_KILLED : LB_CRASHED;
}

static const char *status_name(int status) {
    return status >= LB_OK && status <= LB_INNER ? lb_status_names[status] : "an unknown status";
}

static void announce(lb_watch *watch, const lb_call *call, uint64_t position) {
    lb_pulse *pulse = watch->pulse;
    pulse->row = watch->row;
    pulse->position = position;
    pulse->count = call->count;
    pulse->repeat = call->repeat ? call->repeat->number : 0;
    pulse->grace = call->repeat ? call->repeat->grace : 0;
    *pulse->words = '\0';
    if (call->repeat && call->repeat->words && *call->repeat->words)
        lb_append(pulse->words, sizeof pulse->words, "%s", call->repeat->words);
    else if (call->repeat)
        lb_append(pulse->words, sizeof pulse->words, "a call of %s element%s",
                  lb_format_count((uint64_t)call->count).text, lb_plural(call->count));
    for (int i = 0; i < call->op->inputs; i++)
        if (lb_shape_count(&call->operand[i].shape) > 0)
            pulse->in[i] = input_at(watch, &call->operand[i], 0);
}

/* Only this process writes it, so it needs no lock. */
static void beat(lb_pulse *pulse) {
    uint64_t next = atomic_load_explicit(&pulse->beat, memory_order_relaxed) + 1;
    atomic_store_explicit(&pulse->beat, next, memory_order_release);
}

static void stop(lb_watch *watch, const lb_call *call, lb_stop why, uint64_t position,
                 const char *cause) {
    char text[sizeof(lb_event)] = "";
    if (call->repeat)
        lb_append(text, sizeof text, "in a repeat with %s: ", watch->pulse->words);
    lb_append(text, sizeof text, "%s", cause);
    for (int i = 0; i < call->op->outputs; i++)
        if (tally_of(watch, i))
            lb_tally_stop(tally_of(watch, i), why, position, text);
}

/* A call that is not one of the case's own would say little of the kernel's speed. */
static void time_call(lb_watch *watch, const lb_call *call, const lb_reply *reply, bool is_own) {
    int64_t count =
        call->params.has_layouts ? lb_shape_count(&call->operand[LB_OUT].shape) : call->count;
    lb_timed_call it = {reply->own_seconds ? reply->own_seconds : reply->seconds,
                        (uint64_t)(count > 0 ? count : 0)};
    watch->seconds = reply->seconds;
    watch->tally->timing.all_seconds += reply->seconds;
    for (int i = 0; i < call->op->outputs; i++) {
        lb_tally *tally = tally_of(watch, i);
        if (tally && reply->was_started && reply->status == LB_PLUGIN_OK && !reply->died)
            lb_time_program(&tally->timing, it);
        if (tally && is_own)
            lb_time_call(&tally->timing, &watch->timed, it);
    }
    if (is_own &&
        !lb_op_is_over_tensors(call->op)) /* whose results' length says little of the work */
        watch->timed = lb_after_call(&watch->timed, it);
}

/* Returns whether the kernel ran and gave the expected status. */
static bool attempt(lb_watch *watch, const lb_call *call, const lb_placement *placement,
                    arena_map *map, lb_status expected, uint64_t position, int fill) {
    lb_call given = *call;
    *watch->declined = '\0';
    given.position = position;
    given.output = watch->output;
    given.scratch = &watch->pulse->scratch;
    LB_EACH_OPERAND (i, call->op)
        given.operand[i].data = placement->null[i] ? NULL : map->base + map->operand[i].start;
    prepare(watch, map, call, fill);
    announce(watch, call, position);

    lb_reply reply;
    lb_error error;
    beat(watch->pulse);
    bool loaded = lb_kernel_call(watch->kernel, &given, &reply, &error);
    beat(watch->pulse);
    bool extra = watch->repeating || call->repeat;
    time_call(watch, call, &reply, !extra && !call->raised);
    if (reply.left_wrong)
        report(watch, call, whole_call(position), "%s", reply.left_wrong);
    if (reply.misshapen) {
        report(watch, call, whole_call(position), "%s", reply.message);
        return false;
    }
    if (!loaded) {
        stop(watch, call, LB_ERRED, position, error.message);
        return false;
    }
    if (reply.died) {
        stop(watch, call, lb_stop_for_death(reply.died), position, reply.message);
        return false;
    }
    if (reply.status == LB_PLUGIN_UNSUPPORTED || reply.status == LB_PLUGIN_ERROR) {
        bool erred = reply.status == LB_PLUGIN_ERROR;
        const char *silent =
            erred ? "the plugin reported an error" : "the plugin does not support this";
        const char *why = *reply.message ? reply.message : silent;
        if (!erred && !reply.unmade)
            lb_append(watch->declined, sizeof watch->declined, "%s", why);
        if (erred || !extra)
            stop(watch, call,
                 erred          ? LB_ERRED
                 : watch->begun ? LB_GAVE_UP
                                : LB_SKIPPED,
                 position, why);
        return false;
    }
    watch->begun = true;
    if (reply.status != (int)expected) {
        report(watch, call, whole_call(position), "returned %s%s%s%s instead of %s",
               status_name(reply.status), *reply.message ? " (" : "", reply.message,
               *reply.message ? ")" : "", status_name(expected));
        return false;
    }
    for (int i = LB_OUT; i < LB_OUT + call->op->outputs; i++) {
        size_t start = map->operand[i].start,
               count = expected == LB_OK ? lb_results_in(call, i - LB_OUT) : 0;
        map->writable[i - LB_OUT] =
            (extent){start, start + lb_leading_bytes(&call->operand[i], count)};
    }
    check_memory(watch, map, call, fill, position);
    return true;
}

static bool reserve_saved(lb_watched *it, size_t bytes) {
    if (bytes > it->saved_bytes) {
        free(it->saved);
        it->saved = malloc(bytes);
        it->saved_bytes = it->saved ? bytes : 0;
        it->saved_alike = 0;
    }
    return it->saved;
}

/* Most outputs of a sweep hold one value throughout. One pass then checks that and puts back the
 * fill, and `saved` stands in for the output. Any other output is left as it was. */
static bool take_constant(lb_watched *it, char *out, lb_type type, size_t bytes) {
    size_t size = lb_types[type].size;
    uint64_t value = lb_load_bits(out, size, 0);
    if (!reserve_saved(it, bytes) || !lb_refill_if_constant(out, size, bytes / size))
        return false;
    if (it->saved_alike != bytes || lb_load_bits(it->saved, size, 0) != value)
        lb_fill(type, it->saved, bytes / size, lb_real(value));
    it->saved_alike = bytes;
    it->results = it->saved;
    return it->constant = it->refilled = true;
}

static uint64_t part_of_fill(size_t size, int fill) {
    return (UINT64_MAX >> (64 - 8 * size)) / 0xff * (uint64_t)fill;
}

/* Sets an output's results, and returns whether a part of one holds the fill. */
static bool take_results(lb_watch *watch, const lb_call *call, const arena_map *map, int output,
                         bool was_filled) {
    lb_watched *it = &watch->out[output];
    lb_type type = call->operand[LB_OUT + output].type;
    size_t size = lb_part_of(type)->size,
           bytes = map->writable[output].end - map->writable[output].start;
    char *out = map->base + map->writable[output].start;
    if (watch->counting && take_constant(it, out, type, bytes))
        return false;
    uint64_t fill = part_of_fill(size, LB_FILL);
    lb_common_bits common = lb_array_common_bits(out, size, bytes / size);
    it->results = out;
    it->constant = common.every == common.any;
    return was_filled && !(common.every & ~fill) && !(fill & ~common.any) &&
           lb_holds_fill(out, size, bytes / size);
}

static bool save_results(lb_watched *it, extent place) {
    if (it->results == it->saved)
        return true;
    if (!reserve_saved(it, place.end - place.start + 1))
        return false;
    it->results = memcpy(it->saved, it->results, place.end - place.start);
    it->saved_alike = 0;
    return true;
}

/* The padding of an output's layout is checked as it is unpacked. */
static bool is_free(const lb_watch *watch, const lb_call *call, int output, size_t index) {
    if (call->operand[LB_OUT + output].capacity) {
        const lb_tiling tiling = lb_tiling_of(call, LB_OUT + output);
        return lb_tiling_source(&tiling, (int64_t)index) < 0;
    }
    return watch->is_free && watch->is_free(watch->context, output, index);
}

/* After a second call, with the other fill. Works part by part. */
static void find_unwritten(lb_watch *watch, const lb_call *call, const arena_map *map, int output,
                           uint64_t position) {
    const lb_operand *operand = &call->operand[LB_OUT + output];
    const extent place = map->writable[output];
    size_t size = lb_part_of(operand->type)->size;
    uint64_t first = part_of_fill(size, LB_FILL), second = part_of_fill(size, OTHER_FILL);
    const char *results = watch->out[output].results, *end = results + (place.end - place.start);
    for (const char *at = results; (at = memchr(at, LB_FILL, (size_t)(end - at))); at++) {
        size_t i = (size_t)(at - results) / size;
        size_t index = operand->packed ? 2 * i : i / (size_t)lb_part_count(operand->type);
        if (lb_load_bits(results, size, i) != first ||
            lb_load_bits(map->base + place.start, size, i) != second ||
            (is_free(watch, call, output, index) &&
             (!operand->packed || index + 1 == lb_results_in(call, output) ||
              is_free(watch, call, output, index + 1))))
            continue;
        report(watch, call, (spot){position, index, output}, "left output element %zu unwritten",
               index);
        return;
    }
}

/* A result may happen to equal the fill, but not two different fills. */
static bool check_written(lb_watch *watch, const lb_call *call, const lb_placement *placement,
                          arena_map *map, uint64_t position) {
    unsigned doubtful = 0;
    for (int i = 0; i < call->op->outputs; i++) {
        bool was_filled = watch->kernel->kind->shares_buffers && (i || !placement->in_place);
        doubtful |= (unsigned)(tally_of(watch, i) && take_results(watch, call, map, i, was_filled))
                    << i;
    }
    if (!doubtful)
        return true;
    for (int i = 0; i < call->op->outputs; i++) {
        if (tally_of(watch, i) && !save_results(&watch->out[i], map->writable[i])) {
            stop(watch, call, LB_ERRED, position, "out of memory");
            return false;
        }
    }
    if (!attempt(watch, call, placement, map, LB_OK, position, OTHER_FILL))
        return false;
    for (; doubtful; doubtful &= doubtful - 1)
        find_unwritten(watch, call, map, __builtin_ctz(doubtful), position);
    return true;
}

/* The results of a large call are judged for long, and its copies of the inputs need not last. */
static void drop_large_inputs(const arena_map *map, const lb_call *call) {
    enum { LARGE = 1 << 22 };
    size_t page = (size_t)sysconf(_SC_PAGESIZE), base = (uintptr_t)map->base;
    for (const extent *it = map->operand; it < map->operand + call->op->inputs; it++) {
        size_t start = round_up(base + it->start, page) - base;
        if (it->end - it->start >= LARGE) /* if it fails, they merely stay */
            madvise(map->base + start, (it->end - start) / page * page, MADV_DONTNEED);
    }
}

/* Returns whether there are results. */
static bool call_in_arena(lb_watch *watch, const lb_call *call, const lb_placement *placement,
                          lb_status expected, uint64_t position) {
    arena_map map = lay_out(call, placement);
    if (!reserve(watch, map.end)) {
        stop(watch, call, LB_ERRED, position, "out of memory for the call's buffers");
        return false;
    }
    map.base = watch->arena + watch->arena_bytes - map.end;
    bool has_results = attempt(watch, call, placement, &map, expected, position, LB_FILL) &&
                       expected == LB_OK && check_written(watch, call, placement, &map, position);
    if (lb_op_is_over_tensors(call->op) && !placement->in_place && !placement->overlap)
        drop_large_inputs(&map, call);
    return has_results;
}

/* All else in lastbit has a byte for each 4-bit value. */
static bool call_packed(lb_watch *watch, const lb_call *call, const lb_placement *placement,
                        lb_status expected, uint64_t position) {
    lb_call given = *call;
    LB_EACH_OPERAND (i, call->op) {
        lb_operand *operand = &given.operand[i];
        size_t count = operand->period ? operand->period : lb_stored_count(operand);
        if (!(operand->packed =
                  lb_is_packed(&call->params, i) && lb_is_nibble(&lb_types[operand->type])))
            continue;
        free(watch->nibbles[i]);
        if (!(operand->data = watch->nibbles[i] = malloc(count + 1))) {
            stop(watch, call, LB_ERRED, position, "out of memory for the call's buffers");
            return false;
        }
        if (i < LB_OUT)
            lb_array_pack(call->operand[i].data, count, watch->nibbles[i]);
    }
    if (!call_in_arena(watch, &given, placement, expected, position))
        return false;
    for (int i = 0; i < call->op->outputs; i++) {
        lb_watched *it = &watch->out[i];
        if (!tally_of(watch, i) || !given.operand[LB_OUT + i].packed)
            continue;
        lb_array_unpack(it->results, lb_results_in(call, i), watch->nibbles[LB_OUT + i]);
        it->constant &= lb_load_nibble(it->results, 0) ==
                        lb_load_nibble(it->results, lb_results_in(call, i) > 1);
        it->results = watch->nibbles[LB_OUT + i];
    }
    return true;
}

static bool call_as_stored(lb_watch *watch, const lb_call *call, const lb_placement *placement,
                           lb_status expected, uint64_t position) {
    bool packs = call->params.packs && watch->kernel->kind->shares_buffers;
    return (packs ? call_packed : call_in_arena)(watch, call, placement, expected, position);
}

/* False if memory runs out. */
static bool unpack_output(lb_watch *watch, const lb_call *call, int output, uint64_t position) {
    const lb_operand *operand = &call->operand[LB_OUT + output];
    const lb_tiling tiling = lb_tiling_of(call, LB_OUT + output);
    const size_t size = lb_types[operand->type].size;
    lb_watched *it = &watch->out[output];
    free(it->matrix);
    if (!(it->matrix = malloc((size_t)lb_shape_count(&operand->shape) * size)))
        return false;
    int64_t stray = lb_tiling_unpack(&tiling, size, it->results, it->matrix);
    if (stray >= 0 && it->needs_zeros)
        report(
            watch, call, (spot){position, 0, output},
            "left %s in the padding of %s, at element %" PRId64
            " (it must be zeros, unless the contract has padding=any)",
            lb_format_bits(operand->type, lb_load(operand->type, it->results, (size_t)stray)).text,
            name_output(call, output, "the output").text, stray);
    it->results = it->matrix;
    return true;
}

/* All else in lastbit has row-major operands. */
static bool call_laid_out(lb_watch *watch, const lb_call *call, const lb_placement *placement,
                          lb_status expected, uint64_t position) {
    lb_call given = lb_laid_out_call(call);
    void *copy[LB_MAX_INPUTS] = {NULL};
    bool has_room = true;
    for (int i = 0; i < call->op->inputs && has_room; i++)
        if (given.operand[i].capacity)
            has_room =
                (given.operand[i].data = copy[i] = lb_lay_out(call, i, call->operand[i].data));
    bool has_results = has_room && call_as_stored(watch, &given, placement, expected, position);
    for (int i = 0; i < call->op->outputs && has_results && has_room; i++)
        if (tally_of(watch, i) && given.operand[LB_OUT + i].capacity)
            has_room = unpack_output(watch, &given, i, position);
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        free(copy[i]);
    if (!has_room)
        stop(watch, call, LB_ERRED, position, "out of memory for the call's buffers");
    return has_results && has_room;
}

const void *lb_watch_call(lb_watch *watch, const lb_call *call, const lb_placement *placement,
                          lb_status expected, uint64_t position) {
    return (call->params.has_layouts ? call_laid_out : call_as_stored)(watch, call, placement,
                                                                       expected, position)
               ? watch->out[watch->output].results
               : NULL;
}

const void *lb_watch_counting_call(lb_watch *watch, const lb_call *call,
                                   const lb_placement *placement, uint32_t first,
                                   uint64_t position) {
    watch->counting = true;
    watch->first = first;
    const void *output = lb_watch_call(watch, call, placement, LB_OK, position);
    watch->counting = false;
    return output;
}
