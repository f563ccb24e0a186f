#include "engine/run/shapes.h"

#include "engine/run/plain.h"
#include "engine/run/rare.h"

enum { ROWS = 7, COLUMNS = 35, LONG_CALL = (1 << 20) + LB_LONGEST_TAIL };

enum { SHORT_CALLS = 2 * LB_LONGEST_TAIL, FLAT_CALLS = SHORT_CALLS + 2, CALLS_A_TWIST = 5 };

/* The inputs that get a kind's treatment, in a call each. */
enum { EACH = 1, ALL = 2 };

static const lb_shape scalar = {0}, single = {1, {1}}, line = {1, {COLUMNS}},
                      row = {2, {1, COLUMNS}}, column = {2, {ROWS, 1}},
                      matrix = {2, {ROWS, COLUMNS}}, images = {4, {2, 5, 4, 6}};

/* The simpler kinds come first, since a failure is laid on the first that shows it. */
static const struct kind {
    const char *family;
    const char *adjective; /* of an input that gets the treatment */
    const lb_shape *result;
    unsigned turns;
    const char *layout;          /* by which a served function's library makes such an input */
    const lb_shape *one, *other; /* what that input and the others are broadcast from */
    bool is_among_few;
} kinds[] = {
    {"a two-dimensional input", "two-dimensional", &matrix, ALL, .layout = "dense",
     .is_among_few = true},
    {"a zero-dimensional input", "zero-dimensional", &scalar, ALL, .layout = "dense",
     .is_among_few = true},
    {"an offset input", "offset", &line, EACH | ALL, .layout = "offset"},
    {"a stepped input", "stepped", &line, EACH | ALL, .layout = "stepped"},
    {"a reversed input", "reversed", &line, EACH | ALL, .layout = "reversed"},
    {"a transposed input", "transposed", &matrix, EACH | ALL, .layout = "transposed"},
    {"a stepped input", "stepped", &matrix, EACH | ALL, .layout = "stepped"},
    {"an expanded input", "expanded", &matrix, EACH, .layout = "expanded", .one = &row},
    {"a channels-last input", "channels-last", &images, EACH | ALL, .layout = "channels_last"},
    {"a broadcast", "broadcast", &line, EACH, .one = &scalar, .is_among_few = true},
    {"a broadcast", "broadcast", &line, EACH, .one = &single},
    {"a broadcast", "broadcast", &matrix, EACH, .one = &line},
    {"a broadcast", "broadcast", &matrix, EACH, .one = &column},
    {"a broadcast", "broadcast", &matrix, EACH, .one = &column, .other = &row,
     .is_among_few = true}};

/* A kernel elsewhere holds packed values as a row of bytes, which has no other shape and no odd
 * length. */
static bool sees_bytes(const lb_case *c, const lb_kernel *kernel) {
    return c->params.packs && !kernel->kind->shares_buffers;
}

/* Each length comes twice, with its values one lane apart. Two long calls follow. */
static void find_flat(const lb_case *c, const lb_kernel *kernel, size_t index, lb_repeat *repeat) {
    bool is_long = index >= SHORT_CALLS;
    size_t longest = LONG_CALL + sees_bytes(c, kernel), round = index / LB_LONGEST_TAIL;
    size_t length = !is_long                       ? index % LB_LONGEST_TAIL + 1
                    : index == SHORT_CALLS         ? lb_plain_length(c, kernel)
                    : longest < lb_longest_call(c) ? longest
                                                   : lb_longest_call(c);
    repeat->family = is_long ? "a long call" : "a short call";
    repeat->result = lb_vector_shape((int64_t)length);
    repeat->first = is_long ? 0 : 2 * length + round;
    repeat->kind.is_among_few =
        is_long || (!round && (length == 1 || length == 12 || length == LB_LONGEST_TAIL));
    repeat->is_made = !(length % 2 && sees_bytes(c, kernel));
}

static void find_shaped(const lb_case *c, const lb_kernel *kernel, const struct kind *kind,
                        int turn, lb_repeat *repeat) {
    int inputs = c->op->inputs;
    bool all = turn == inputs || !(kind->turns & EACH) || inputs == 1;
    repeat->kind = (lb_repeat_kind){.layout = kind->layout,
                                    .inputs = all ? (1U << inputs) - 1 : 1U << turn,
                                    .is_among_few = kind->is_among_few};
    repeat->family = kind->family;
    repeat->result = *kind->result;
    repeat->is_made =
        !sees_bytes(c, kernel) && (kind->layout ? kernel->repeats == LB_REPEATS_WITH_LAYOUTS
                                                : inputs > 1 && kernel->has_shapes);
    for (int i = 0; i < inputs; i++)
        repeat->varies[i] = i == turn ? kind->one : kind->other;
    char *words = repeat->words;
    if (all && inputs > 1)
        lb_append(words, sizeof repeat->words, "%s inputs", kind->adjective);
    else
        lb_append(words, sizeof repeat->words, "%s %s %s",
                  strchr("aeiou", *kind->adjective) ? "an" : "a", kind->adjective,
                  all ? "input" : c->op->operand[turn].name);
    for (int i = 0; i < (kind->layout ? kind->result->rank > 0 : inputs); i++)
        lb_append(
            words, sizeof repeat->words, "%s%s%s",
            i              ? " by "
            : kind->layout ? " (shape "
                           : " (shapes ",
            lb_format_shape(!kind->layout && repeat->varies[i] ? repeat->varies[i] : kind->result)
                .text,
            kind->layout || i == inputs - 1 ? ")" : "");
}

/* The length has every tail of every vector. The strict repeats do as much for a small case. */
static bool find_rare(const lb_case *c, const lb_kernel *kernel, size_t index, lb_repeat *repeat) {
    repeat->twist = LB_TO_RARE;
    repeat->rare = (int)(index % LB_RARE_VALUES);
    repeat->turn = (int)(index / LB_RARE_VALUES);
    repeat->result = lb_vector_shape(63);
    repeat->is_made =
        !sees_bytes(c, kernel) && (c->count > LB_SMALL_CASE || !kernel->kind->shares_buffers);
    return repeat->turn < c->op->inputs + (c->op->inputs > 1);
}

/* Their lengths are 3, 7, 15 and so on, which have the longest tails. A small case may list the
 * only values that its kernel takes, so it gets none. */
static bool find_twisted(const lb_case *c, const lb_kernel *kernel, size_t index,
                         lb_repeat *repeat) {
    repeat->family = "a short call";
    if (index >= 2 * CALLS_A_TWIST)
        return find_rare(c, kernel, index - 2 * CALLS_A_TWIST, repeat);
    repeat->twist = index < CALLS_A_TWIST ? LB_TO_HALVES : LB_TO_EQUALS;
    repeat->result = lb_vector_shape((4 << index % CALLS_A_TWIST) - 1);
    repeat->is_made = (c->count > LB_SMALL_CASE || c->covers_all) && !sees_bytes(c, kernel) &&
                      (repeat->twist == LB_TO_HALVES ? lb_types[*c->params.in].kind == LB_FLOAT
                                                     : c->op->inputs > 1);
    return true;
}

static size_t call_count(const struct kind *kind, int inputs) {
    return inputs == 1 || !(kind->turns & EACH) ? 1 : (size_t)inputs + (kind->turns & ALL ? 1 : 0);
}

bool lb_find_repeat(const lb_case *c, const lb_kernel *kernel, unsigned number, lb_repeat *repeat) {
    size_t index = number - 1;
    *repeat = (lb_repeat){0};
    if (index < FLAT_CALLS) {
        find_flat(c, kernel, index, repeat);
    } else {
        const struct kind *kind = kinds, *end = kinds + LB_COUNT(kinds);
        for (index -= FLAT_CALLS; kind < end && index >= call_count(kind, c->op->inputs); kind++)
            index -= call_count(kind, c->op->inputs);
        if (kind < end)
            find_shaped(c, kernel, kind, (int)index, repeat);
        else if (!find_twisted(c, kernel, index, repeat))
            return false;
    }
    repeat->is_made &= (size_t)lb_shape_count(&repeat->result) <= lb_longest_call(c) &&
                       (kernel->repeats != LB_FEW_REPEATS || repeat->kind.is_among_few);
    return true;
}

size_t lb_repeat_source(const lb_repeat *repeat, int input, size_t element) {
    const lb_shape *from = repeat->varies[input] ? repeat->varies[input] : &repeat->result;
    size_t source = 0, stride = 1;
    for (int back = 1; back <= from->rank; back++) {
        size_t extent = (size_t)repeat->result.extent[repeat->result.rank - back],
               own = (size_t)from->extent[from->rank - back];
        source += element % extent % own * stride;
        stride *= own;
        element /= extent;
    }
    return source;
}
