#include "ref/exact/piece.h"

#include <math.h>

static bool record_cubic(const lb_cubic *cubic, double s, lb_truth *truth) {
    double head = cubic->head[0] + cubic->head[1] * s, tail = lb_cubic_tail(cubic, s);
    double nearest = rint(head + tail);
    lb_store_bits(truth->want, sizeof cubic->base, 0, cubic->base + (uint32_t)nearest);
    truth->offset[0] = (head - nearest) + tail;
    truth->radius[0] = cubic->radius;
    return fabs(truth->offset[0]) + cubic->radius < 0.5 - LB_SLACK;
}

bool lb_piece_record(const lb_piece *piece, lb_type to, size_t index, lb_truth *truth) {
    truth->mark[0] = LB_PLAIN;
    if (piece->form == LB_CUBIC)
        return record_cubic(&piece->cubic, (double)index - (double)piece->count / 2, truth);
    if (piece->form == LB_STAIRS)
        lb_store_bits(truth->want, lb_types[to].size, 0, lb_stairs_want(&piece->stairs, index));
    if (piece->form == LB_CONSTANT) {
        lb_store_bits(truth->want, lb_types[to].size, 0, piece->constant.want);
        truth->mark[0] = (uint8_t)piece->constant.mark;
    }
    if (piece->form == LB_STAIRS && piece->offset == 0 && piece->radius > 0)
        truth->mark[0] = LB_SIDELESS;
    truth->offset[0] = piece->offset;
    truth->radius[0] = piece->radius;
    return piece->form != LB_NO_FORMULA;
}

bool lb_line_as_cubic(const lb_piece *line, lb_piece *out) {
    if (line->form != LB_STAIRS || line->offset == 0)
        return false;
    const uint32_t bits = (uint32_t)lb_stairs_want(&line->stairs, 0);
    const lb_split split = lb_split_magnitude(&lb_types[LB_F32], bits);
    const double first = (double)split.significand, count = (double)line->count;
    *out = *line;
    out->form = LB_CUBIC;
    out->cubic = (lb_cubic){.head = {first + count / 2, 1},
                            .tail = {line->offset},
                            .radius = line->radius,
                            .least = first - 0x1p-20,
                            .most = first + count - 1 + 0x1p-20,
                            .unit = ldexp(1, split.exponent),
                            .bottom = 0x1p23,
                            .top = 0x1p24 - 1,
                            .base = bits - (uint32_t)split.significand};
    return line->count % LB_CUBIC_GRAIN == 0 && out->cubic.least > out->cubic.bottom &&
           out->cubic.most < out->cubic.top;
}
