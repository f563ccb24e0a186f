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
