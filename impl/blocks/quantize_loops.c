/* MX quantizing, for both families.
 *
 * A piece that fits the cache is read twice: for its blocks' largest magnitudes, and then for its
 * elements. Their usual way has a loop for each input type, and the general way has one in all. */
#include "impl/blocks/elements.h"

#define NOT_UNROLLED _Pragma("GCC unroll 1")

enum {
    PIECE = 64,   /* blocks, where they lie along the rows */
    STRIP = 1024, /* columns, where they lie across */
    LINE = 64
};

typedef struct {
    lb_mx_job job;
    lb_small_rules general;
    lb_usual_rules usual;
    int least_usual_scale;
    bool may_be_usual;
} quantizer;

/* Zeros fill the step after `count` elements. */
static lb_step load_some(const char *src, size_t count, lb_type type) {
    if (count >= LB_STEP)
        return lb_load_step(src, type);
    char padded[sizeof(lb_step)] = {0};
    memcpy(padded, src, count * lb_float_size(type));
    return lb_load_step(padded, type);
}

/* Sizes are compared by their bits, so that a NaN is the largest. */
LB_INLINE vi32 larger(vi32 size, vf32 x) {
    return lb_max_int(size, (vi32)lb_abs(x));
}

/* Replaces each block's largest size with its scale's byte, and gives its `drop` in both halves of
 * a lane. Returns whether all may go the usual way. */
static bool find_scales(const quantizer *q, vi32 *sizes, vi32 *drops, size_t vectors) {
    vi32 unusual = {0};
    NOT_UNROLLED
    for (size_t i = 0; i < vectors; i++) {
        vi32 special = sizes[i] >= LB_EXPONENT_BITS;
        vi32 byte = lb_carried_exponent((vf32)sizes[i] * q->job.shrink, q->job.carry) - q->job.emax;
        byte = lb_min_int(lb_max_int(byte, lb_splat_int(0)), lb_splat_int(LB_NAN_SCALE - 1));
        vi32 drop = lb_max_int(byte - q->least_usual_scale, lb_splat_int(0)) << 7;
        unusual |= special | ((byte < q->least_usual_scale) & (sizes[i] > 0));
        sizes[i] = byte | (special & LB_NAN_SCALE);
        drops[i] = (vi32)lb_join_halves(drop, drop);
    }
    return q->may_be_usual && !lb_any(unusual);
}

/* Each step takes the next two vectors of scales, or with `shared` the same two. */
static void narrow_generally(const quantizer *q, size_t first, size_t count, const vi32 *scales,
                             bool shared) {
    const lb_mx_job *job = &q->job;
    bool nibbles = job->cast.nibbles;
    NOT_UNROLLED
    for (size_t at = first, end = first + count; at < end; at += LB_STEP) {
        lb_step x =
            load_some(job->src + at * lb_float_size(job->cast.from), end - at, job->cast.from);
        vi16 codes = lb_join_halves(lb_general_code(x.even, scales[0], job, &q->general),
                                    lb_general_code(x.odd, scales[1], job, &q->general));
        char last[LB_STEP];
        bool whole = at + LB_STEP <= end;
        lb_store_codes(whole ? job->data : last, whole ? at : 0, codes, nibbles);
        if (!whole)
            memcpy(job->data + (at >> nibbles), last, (end - at) >> nibbles);
        scales += shared ? 0 : 2;
    }
}

/* Lane by lane. */
LB_INLINE vi32 largest_of_block(const char *src, size_t block, lb_type type) {
    size_t size = lb_float_size(type), at = 0;
    int loads = LB_MX_BLOCK / (type == LB_BF16 ? LB_STEP : LB_LANES);
    vi32 most = {0};
    NOT_UNROLLED
    for (; at + LB_MX_BLOCK <= block; at += LB_MX_BLOCK) {
        LB_UNROLLED (i, loads) {
            const char *from = src + (at + i * LB_MX_BLOCK / loads) * size;
            most = type == LB_BF16 ? (vi32)lb_max16((vi16)most, (vi16)lb_load32(from) & INT16_MAX)
                                   : larger(most, lb_load_float(from, type));
        }
    }
    if (type == LB_BF16)
        most = lb_shift_left((vi32)lb_max16((vi16)most, (vi16)(most >> 16)), 16);
    NOT_UNROLLED
    for (; at < block; at += LB_STEP) {
        lb_step x = load_some(src + at * size, block - at, type);
        most = larger(larger(most, x.even), x.odd);
    }
    return most;
}

/* Leaves the largest lane of vector i as element i of the array. Each round halves the vectors, and
 * the lanes that stand for each. Returns how many are left. */
static size_t gather_largest(vi32 *sizes, size_t count) {
    for (; count % LB_LANES; count++)
        sizes[count] = lb_splat_int(0);
    for (int lanes = LB_LANES; lanes > 1; lanes /= 2, count /= 2) {
        NOT_UNROLLED
        for (size_t i = 0; i < count / 2; i++) {
            vi32 a = sizes[2 * i], b = sizes[2 * i + 1];
            sizes[i] =
                lb_even_lanes(lb_max_int(a, lb_odd_to_even(a)), lb_max_int(b, lb_odd_to_even(b)));
        }
    }
    return count;
}

LB_INLINE void narrow_blocks(const quantizer *q, size_t first, const int32_t *drops, size_t blocks,
                             size_t block, lb_type type, bool nibbles) {
    const lb_usual_rules rules = q->usual; /* no store can change a copy */
    size_t size = lb_float_size(type);
    const char *src = q->job.src + first * size;
    char *data = q->job.data + (first >> nibbles);
    NOT_UNROLLED
    for (size_t i = 0, left = block; i < blocks;) {
        vi16 drop = (vi16)lb_splat_int(drops[i]);
        LB_UNROLLED (line, LB_MX_BLOCK * (int)size / LINE)
            __builtin_prefetch(src + PIECE * LB_MX_BLOCK * size + line * LINE);
        vi16 codes[LB_MX_BLOCK / LB_STEP];
        LB_UNROLLED (k, LB_MX_BLOCK / LB_STEP)
            codes[k] = lb_usual_codes(lb_load_short(src + k * LB_STEP * size, type), drop, &rules);
        LB_UNROLLED (k, LB_MX_BLOCK / LB_STEP)
            lb_store_codes(data, k * LB_STEP, codes[k], nibbles);
        src += LB_MX_BLOCK * size;
        data += LB_MX_BLOCK >> nibbles;
        left -= LB_MX_BLOCK;
        i += left == 0;
        left = left ? left : block;
    }
}

/* Up to a piece of blocks that follow one another. */
LB_INLINE void quantize_piece(const quantizer *q, size_t first, char *scale, size_t blocks,
                              size_t block, lb_type type) {
    const char *src = q->job.src + first * lb_float_size(type);
    vi32 sizes[PIECE], drops[PIECE / LB_LANES];
    NOT_UNROLLED
    for (size_t i = 0; i < blocks && block == LB_MX_BLOCK; i++)
        sizes[i] = largest_of_block(src + i * LB_MX_BLOCK * lb_float_size(type), LB_MX_BLOCK, type);
    NOT_UNROLLED
    for (size_t i = 0; i < blocks && block != LB_MX_BLOCK; i++)
        sizes[i] = largest_of_block(src + i * block * lb_float_size(type), block, type);
    bool usual = find_scales(q, sizes, drops, gather_largest(sizes, blocks));
    const int32_t *bytes = (const int32_t *)sizes;
    size_t stored = 0;
    for (; stored + LB_LANES <= blocks; stored += LB_LANES)
        lb_store8(scale + stored, sizes[stored / LB_LANES]);
    NOT_UNROLLED
    for (; stored < blocks; stored++)
        scale[stored] = (char)bytes[stored];
    if (!usual || block % LB_MX_BLOCK) {
        NOT_UNROLLED
        for (size_t i = 0; i < blocks; i++)
            narrow_generally(q, first + i * block, block,
                             (vi32[]){lb_splat_int(bytes[i]), lb_splat_int(bytes[i])}, true);
    } else if (q->job.cast.nibbles) {
        narrow_blocks(q, first, (const int32_t *)drops, blocks, block, type, true);
    } else {
        narrow_blocks(q, first, (const int32_t *)drops, blocks, block, type, false);
    }
}

LB_INLINE void quantize_along(const quantizer *q, lb_type type) {
    const lb_mx_job *job = &q->job;
    bool seamless = job->length % job->block == 0 && job->length / job->block == job->blocks;
    size_t rows = seamless ? 1 : job->outer, length = job->outer * job->length / rows;
    for (size_t row = 0; row < rows; row++) {
        char *scale = job->scale + row * job->blocks;
        for (size_t at = 0, blocks, block; at < length; at += blocks * block, scale += blocks) {
            block = lb_least_size(length - at, job->block);
            blocks = lb_least_size((length - at) / block, PIECE);
            quantize_piece(q, row * length + at, scale, blocks, block, type);
        }
    }
}

/* Up to a strip of blocks that lie side by side. */
LB_INLINE void quantize_strip(const quantizer *q, size_t first, char *scale, size_t rows,
                              size_t cols, lb_type type) {
    const lb_mx_job job = q->job;
    size_t size = lb_float_size(type), steps = (cols + LB_STEP - 1) / LB_STEP;
    vi32 sizes[STRIP / LB_LANES], drops[STRIP / LB_LANES];
    memset(sizes, 0, steps * sizeof(lb_step));
    for (size_t row = 0; row < rows; row++) {
        const char *src = job.src + (first + row * job.inner) * size;
        NOT_UNROLLED
        for (size_t i = 0; i < steps; i++, src += LB_STEP * size) {
            lb_step x =
                i < cols / LB_STEP ? lb_load_step(src, type) : load_some(src, cols % LB_STEP, type);
            sizes[2 * i] = larger(sizes[2 * i], x.even);
            sizes[2 * i + 1] = larger(sizes[2 * i + 1], x.odd);
        }
    }
    size_t usual = find_scales(q, sizes, drops, 2 * steps) ? cols / LB_STEP : 0;
    NOT_UNROLLED
    for (size_t col = 0; col < cols; col++)
        scale[col << job.paired] = (char)sizes[col / LB_STEP * 2 + col % 2][col % LB_STEP / 2];
    NOT_UNROLLED
    for (size_t i = 0; i < usual; i++)
        drops[i] = (vi32)lb_join_halves(drops[2 * i] & 0xffff, drops[2 * i + 1]);
    size_t left = job.inner - first % job.inner; /* of the row; the next strip is fetched ahead */
    size_t next = left > STRIP ? STRIP : (rows - 1) * job.inner + left;
    for (size_t row = 0, at = first; row < rows; row++, at += job.inner) {
        const lb_usual_rules rules = q->usual;
        NOT_UNROLLED
        for (size_t i = 0; i < usual; i++) {
            const char *src = job.src + (at + i * LB_STEP) * size;
            __builtin_prefetch(src + next * size, 0, 2);
            vi16 x = lb_load_short(src, type);
            lb_store_codes(job.data, at + i * LB_STEP, lb_usual_codes(x, (vi16)drops[i], &rules),
                           job.cast.nibbles);
        }
        if (usual < steps)
            narrow_generally(q, at + usual * LB_STEP, cols - usual * LB_STEP, sizes + 2 * usual,
                             false);
    }
}

LB_INLINE void quantize_across(const quantizer *q, lb_type type) {
    const lb_mx_job *job = &q->job;
    for (size_t matrix = 0; matrix < job->outer; matrix++) {
        for (size_t row = 0; row < job->length; row += job->block) {
            size_t block = matrix * job->blocks + row / job->block, second = block & job->paired;
            char *scale = job->scale + (block - second) * job->inner + second;
            for (size_t col = 0; col < job->inner; col += STRIP)
                quantize_strip(q, (matrix * job->length + row) * job->inner + col,
                               scale + (col << job->paired),
                               lb_least_size(job->length - row, job->block),
                               lb_least_size(job->inner - col, STRIP), type);
        }
    }
}

LB_INLINE void quantize(const quantizer *q, lb_type type) {
    if (q->job.inner == 1)
        quantize_along(q, type);
    else
        quantize_across(q, type);
}

void LB_FOR_ISA(lb_mx_quantize_loop)(const lb_mx_job *job) {
    const lb_type_info *to = &lb_types[job->cast.to];
    quantizer q = {*job, lb_small_rules_of(to, job->cast), lb_usual_rules_of(to),
                   lb_least_usual_scale(to),
                   job->cast.mode == LB_RINT && lb_form_of(to) != LB_UNSIGNED_ZERO_FORM};
    if (job->cast.from == LB_BF16)
        quantize(&q, LB_BF16);
    else if (job->cast.from == LB_F16)
        quantize(&q, LB_F16);
    else
        quantize(&q, LB_F32);
}
