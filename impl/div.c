/* Div: the checks in the device's order, broadcasting, and threads.
 *
 * The output is cut into tiles. For each, an operand is either read where it lies or, if it is
 * stretched there, laid out in a buffer run by run. So one vector loop serves every shape. */
#include <string.h>

#include "impl/call.h"
#include "impl/loops.h"

enum {
    TILE_BYTES = 8192,
    TILES_PER_THREAD = 16, /* about 8 us of the fastest loop, at which a second thread pays */
};

#define UNSUPPORTED (LB_TYPE_BIT(LB_BF16) | LB_TYPE_BIT(LB_U32) | LB_TYPE_BIT(LB_U64))

/* An operand as seen from the output, innermost dimension first. Neighbouring dimensions are
 * merged, so they alternate between stretched (stride 0) and stored. */
typedef struct {
    const char *data;
    size_t size;
    int rank;
    size_t extent[LB_MAX_RANK], stride[LB_MAX_RANK];
} operand;

typedef struct {
    _Alignas(64) char bytes[TILE_BYTES];
    const char *repeats; /* the element that fills all of it, if one does */
} tile_buffer;

static int64_t extent_from_end(const lb_tensor *tensor, int place) {
    return place < tensor->rank ? tensor->shape[tensor->rank - 1 - place] : 1;
}

static bool broadcast(const lb_tensor *a, const lb_tensor *b, lb_shape *shape) {
    shape->rank = a->rank > b->rank ? a->rank : b->rank;
    for (int place = 0; place < shape->rank; place++) {
        int64_t x = extent_from_end(a, place), y = extent_from_end(b, place);
        if (x != y && x != 1 && y != 1)
            return false;
        shape->extent[shape->rank - 1 - place] = x == 1 ? y : x;
    }
    return lb_shape_count(shape) >= 0;
}

static void view(operand *x, const lb_tensor *tensor, const lb_shape *shape) {
    x->data = tensor->data;
    x->size = lb_types[tensor->type].size;
    x->rank = 0;
    x->extent[0] = x->stride[0] = 1;
    size_t stored = 1;
    for (int place = 0; place < shape->rank; place++) {
        size_t extent = (size_t)shape->extent[shape->rank - 1 - place];
        if (extent == 1)
            continue;
        bool stretched = extent_from_end(tensor, place) == 1;
        if (x->rank > 0 && stretched == (x->stride[x->rank - 1] == 0)) {
            x->extent[x->rank - 1] *= extent;
        } else {
            x->extent[x->rank] = extent;
            x->stride[x->rank++] = stretched ? 0 : stored;
        }
        stored *= stretched ? 1 : extent;
    }
}

/* Writes whole 32-byte blocks, and the exact rest. */
static void repeat(char *to, const char *element, size_t size, size_t count) {
    uint64_t block[4] = {0};
    memcpy(block, element, size);
    if (size < 8)
        block[0] *= UINT64_MAX / (UINT64_MAX >> (64 - 8 * size));
    block[1] = block[size == 16];
    block[2] = block[0];
    block[3] = block[1];
    size_t at = 0;
    for (; at + sizeof block <= count * size; at += sizeof block)
        memcpy(to + at, block, sizeof block);
    memcpy(to + at, block, count * size - at);
}

/* The operand's elements for `count` outputs from `first`, in a row. */
static const char *tile_of(const operand *x, size_t first, size_t count, tile_buffer *buffer) {
    size_t index[LB_MAX_RANK] = {0}, offset = 0;
    for (int axis = 0; axis < x->rank; axis++) {
        index[axis] = first % x->extent[axis];
        first /= x->extent[axis];
        offset += index[axis] * x->stride[axis];
    }
    const char *start = x->data + offset * x->size;
    bool one_run = index[0] + count <= x->extent[0];
    if (one_run && x->stride[0])
        return start;
    if (one_run && buffer->repeats == start)
        return buffer->bytes;
    buffer->repeats = one_run && count * x->size == TILE_BYTES ? start : NULL;
    for (size_t done = 0; done < count;) {
        size_t run =
            x->extent[0] - index[0] < count - done ? x->extent[0] - index[0] : count - done;
        if (x->stride[0])
            memcpy(buffer->bytes + done * x->size, x->data + offset * x->size, run * x->size);
        else
            repeat(buffer->bytes + done * x->size, x->data + offset * x->size, x->size, run);
        done += run;
        offset -= index[0] * x->stride[0];
        index[0] = 0;
        for (int axis = 1; axis < x->rank; axis++) {
            offset += x->stride[axis];
            if (++index[axis] < x->extent[axis])
                break;
            offset -= index[axis] * x->stride[axis];
            index[axis] = 0;
        }
    }
    return buffer->bytes;
}

typedef struct {
    lb_type type;
    size_t count, tile; /* elements in the output, and in a tile */
    operand a, b;
    char *dst;
} division;

/* Returns false to stop. */
typedef bool tile_function(const division *job, size_t first, size_t count, const char *a,
                           const char *b);

static bool each_tile(const division *job, size_t first, size_t end, tile_function *visit) {
    tile_buffer a, b;
    a.repeats = b.repeats = NULL;
    for (; first < end; first += job->tile) {
        size_t count = end - first < job->tile ? end - first : job->tile;
        if (!visit(job, first, count, tile_of(&job->a, first, count, &a),
                   tile_of(&job->b, first, count, &b)))
            return false;
    }
    return true;
}

/* The last elements go through the same loop in a padded copy. */
static bool divide_tile(const division *job, size_t first, size_t count, const char *a,
                        const char *b) {
    lb_binary_loop *loop = LB_PICK(lb_div_loop);
    size_t size = job->a.size, rest = count % LB_LOOP_STEP, whole = (count - rest) * size;
    char *dst = job->dst + first * size;
    loop(dst, a, b, count - rest, job->type);
    if (rest) {
        char x[LB_LOOP_STEP * 16], y[sizeof x];
        memset(x, 0x3f, sizeof x); /* an ordinary number in every type */
        memset(y, 0x3f, sizeof y);
        memcpy(x, a + whole, rest * size);
        memcpy(y, b + whole, rest * size);
        loop(x, x, y, LB_LOOP_STEP, job->type);
        memcpy(dst + whole, x, rest * size);
    }
    return true;
}

static bool holds_min_and_minus_one(const lb_type_info *type, const char *a, size_t a_count,
                                    const char *b, size_t b_count) {
    lb_search_loop *contains = LB_PICK(lb_contains);
    return contains(b, b_count, type->size, type->all_ones) &&
           contains(a, a_count, type->size, type->sign);
}

static bool tile_has_quotients(const division *job, size_t first, size_t count, const char *a,
                               const char *b) {
    (void)first;
    const lb_type_info *type = &lb_types[job->type];
    if (!holds_min_and_minus_one(type, a, count, b, count))
        return true;
    for (size_t at = 0; at < count * type->size; at += type->size)
        if (b[at] == (char)0xff && memcmp(b + at, &type->all_ones, type->size) == 0 &&
            memcmp(a + at, &type->sign, type->size) == 0)
            return false;
    return true;
}

static void divide(const division *job) {
    size_t tiles = (job->count + job->tile - 1) / job->tile, threads = tiles / TILES_PER_THREAD;
    if (threads > (size_t)lb_thread_count())
        threads = (size_t)lb_thread_count();
    if (threads < 2) {
        each_tile(job, 0, job->count, divide_tile);
        return;
    }
    size_t share = (tiles + threads - 1) / threads * job->tile;
#ifdef _OPENMP
#pragma omp parallel for num_threads((int)threads)
#endif
    for (size_t first = 0; first < job->count; first += share)
        each_tile(job, first, job->count - first < share ? job->count : first + share, divide_tile);
}

lb_status lb_div(lb_family family, const lb_tensor *dst, const lb_tensor *a, const lb_tensor *b) {
    if (!lb_usual_family(family) || !lb_tensor_usable(dst) || !lb_tensor_usable(a) ||
        !lb_tensor_usable(b))
        return LB_INVALID;
    if (a->type != b->type || dst->type != a->type || lb_type_in(a->type, UNSUPPORTED))
        return LB_INVALID;
    const lb_type_info *type = &lb_types[a->type];
    int64_t a_count = lb_tensor_count(a), b_count = lb_tensor_count(b);
    bool integer = type->kind == LB_INTEGER;
    if (integer && LB_PICK(lb_contains)(b->data, (size_t)b_count, type->size, 0))
        return LB_INNER;

    lb_shape shape;
    if (!broadcast(a, b, &shape) || !lb_tensor_has_shape(dst, shape.rank, shape.extent))
        return LB_INVALID;
    int64_t count = lb_shape_count(&shape);
    if (lb_tensors_clash(dst, count, a, a_count) || lb_tensors_clash(dst, count, b, b_count))
        return LB_INVALID;

    division job = {
        .type = a->type, .count = (size_t)count, .tile = TILE_BYTES / type->size, .dst = dst->data};
    view(&job.a, a, &shape);
    view(&job.b, b, &shape);
    if (integer && type->sign &&
        holds_min_and_minus_one(type, a->data, (size_t)a_count, b->data, (size_t)b_count) &&
        !each_tile(&job, 0, job.count, tile_has_quotients))
        return LB_INNER;
    divide(&job);
    return LB_OK;
}
