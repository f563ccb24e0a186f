#include "ref/tensors/walk.h"

#include <stdlib.h>

/* NOLINTBEGIN(misc-no-recursion): each call is for an earlier step */

/* In elements: a rectangle that stays in the cache; the longest piece of a row; and the largest
 * second operand of `@` that is kept whole. */
enum { USUAL = 1 << 10, PIECE = 1 << 15, WHOLE = 1 << 20 };

typedef struct {
    lb_rect rect;
    lb_run run; /* row by row */
    size_t room;
} sheet;

struct lb_kept {
    sheet own;
    sheet turned, terms; /* of `@`: its second operand, transposed, and the terms of one sum */
    lb_fold carry;       /* of cumsum: the start of a row, */
    lb_spot carried;     /* up to here */
};

bool lb_walk_start(lb_walk *walk, const lb_algebra *algebra, lb_operands *operands) {
    size_t steps = (size_t)operands->program->count, bytes = (steps + 1) * sizeof(lb_column);
    *walk = (lb_walk){algebra, operands, .kept = calloc(steps, sizeof *walk->kept),
                      .columns = aligned_alloc(_Alignof(lb_column), bytes)};
    if (walk->columns)
        memset(walk->columns, 0, bytes);
    return walk->kept && walk->columns;
}

void lb_walk_end(lb_walk *walk) {
    for (int i = 0; walk->kept && i < walk->operands->program->count; i++) {
        free(walk->kept[i].own.run.head);
        free(walk->kept[i].turned.run.head);
        free(walk->kept[i].terms.run.head);
    }
    free(walk->kept);
    free(walk->columns);
}

static bool open_sheet(sheet *it, lb_rect rect) {
    size_t count = (size_t)(rect.rows * rect.cols);
    if (count > it->room) {
        size_t room = count / 8 * 8 + 48; /* the planes then lie apart in the cache too */
        free(it->run.head);
        double *memory = aligned_alloc(64, 3 * room * sizeof *memory);
        *it = (sheet){0};
        if (!memory)
            return false;
        *it = (sheet){.run = {memory, memory + room, memory + 2 * room, false}, .room = count};
    }
    it->rect = rect;
    it->run.tails = false;
    return true;
}

static lb_run run_at(const sheet *it, lb_spot at) {
    return lb_run_from(it->run, lb_offset_in(it->rect, at));
}

static lb_spot moved(lb_spot at, int64_t rows, int64_t cols) {
    return (lb_spot){at.item, at.row + rows, at.col + cols};
}

static lb_run run_of(lb_column *column) {
    return (lb_run){column->head, column->low, column->high, column->tails};
}

static void copy(lb_run to, lb_run from, size_t count) {
    memcpy(to.head, from.head, count * sizeof *to.head);
    memcpy(to.low, from.low, count * sizeof *to.low);
    memcpy(to.high, from.high, count * sizeof *to.high);
}

LB_VECTORIZED(void, fill, (to, value, count), lb_run to, lb_estimate value, size_t count) {
    double *restrict head = to.head, *restrict low = to.low, *restrict high = to.high;
    for (size_t i = 0; i < count; i++) {
        head[i] = value.head;
        low[i] = value.tail.low;
        high[i] = value.tail.high;
    }
}

static void store(sheet *it, int64_t offset, const lb_column *column, int64_t count,
                  lb_lane_set known) {
    lb_run to = lb_run_from(it->run, offset);
    lb_lane_set unknown = lb_first_lanes(count) & ~known;
    copy(to, run_of((lb_column *)column), (size_t)count);
    LB_EACH_LANE(i, unknown) {
        lb_set_value(to, i, LB_NO_ESTIMATE);
    }
    it->run.tails |= column->tails || unknown;
}

static const sheet *ensure(lb_walk *walk, int step, lb_rect rect);

/* The part of a step that broadcasts to a rectangle. */
static lb_rect part_for(const lb_operands *operands, int step, lb_rect rect) {
    lb_dims dims = operands->dims[step];
    return (lb_rect){lb_spot_in(operands, step, rect.at), dims.rows == 1 ? 1 : rect.rows,
                     dims.cols == 1 ? 1 : rect.cols};
}

/* Gives a column a step's values for `count` elements of a rectangle, from a spot on. It held the
 * elements before those. */
static void gather(const lb_walk *walk, int step, lb_rect rect, lb_spot at, int64_t count,
                   lb_column *column) {
    const sheet *from = &walk->kept[step].own;
    lb_dims dims = walk->operands->dims[step];
    bool is_dense = dims.rows > 1 && from->rect.cols == rect.cols,
         keeps_zeros = !column->tails && !from->run.tails;
    int64_t end = rect.at.col + rect.cols;
    if (dims.cols == 1 && at.col - rect.at.col >= LB_LANES && at.col + count <= end)
        return; /* it has this row's value */
    column->tails |= from->run.tails;
    for (int64_t done = 0, now; done < count;
         done += now, at = (lb_spot){at.item, at.row + 1, rect.at.col}) {
        lb_run run = run_at(from, lb_spot_in(walk->operands, step, at)),
               to = lb_run_from(run_of(column), done);
        now = is_dense ? count : lb_fewer(count - done, end - at.col);
        if (!is_dense && dims.cols == 1)
            fill(to, lb_value_in(run, 0), (size_t)now);
        else if (keeps_zeros)
            memcpy(to.head, run.head, (size_t)now * sizeof *to.head);
        else
            copy(to, run, (size_t)now);
    }
    column->tails = count == LB_LANES ? from->run.tails : column->tails;
}

/* A step can only disturb the sheets of earlier ones, and the leaves come last first. */
static bool work_out_elements(lb_walk *walk, int step, sheet *out) {
    const int *leaves = walk->operands->plan[step].leaves;
    for (const int *leaf = leaves; *leaf >= 0; leaf++)
        if (!ensure(walk, *leaf, part_for(walk->operands, *leaf, out->rect)))
            return false;
    for (int64_t first = 0, end = out->rect.rows * out->rect.cols; first < end; first += LB_LANES) {
        int64_t count = lb_fewer(end - first, LB_LANES);
        lb_lane_set known = lb_first_lanes(count);
        lb_spot at = moved(out->rect.at, first / out->rect.cols, first % out->rect.cols);
        for (size_t i = 0; leaves[i] >= 0; i++)
            gather(walk, leaves[i], out->rect, at, count, &walk->columns[i]);
        const lb_column *column = walk->algebra->evaluate(walk, step, walk->columns, &known);
        store(out, first, column, count, known);
    }
    return true;
}

static void read_source(lb_walk *walk, int step, sheet *out) {
    for (int64_t row = 0; row < out->rect.rows; row++) {
        lb_spot at = moved(out->rect.at, row, 0);
        lb_run run = run_at(out, at);
        lb_read_source(walk->operands, step, at, (size_t)out->rect.cols, run.head, run.low);
        out->run.tails |= walk->algebra->take(walk, step, at, run, (size_t)out->rect.cols);
    }
}

/* Fills the sheet with the transpose of a step. */
static bool transpose(lb_walk *walk, int operand, sheet *out) {
    lb_rect rect = out->rect;
    const sheet *from = ensure(
        walk, operand, (lb_rect){{rect.at.item, rect.at.col, rect.at.row}, rect.cols, rect.rows});
    for (int64_t col = 0; from && col < rect.cols; col++) {
        lb_run run = run_at(from, (lb_spot){0, rect.at.col + col, rect.at.row});
        for (int64_t row = 0; row < rect.rows; row++)
            lb_set_value(out->run, (size_t)(row * rect.cols + col), lb_value_in(run, (size_t)row));
        out->run.tails = run.tails;
    }
    return from;
}

static void finish(lb_walk *walk, int step, const lb_fold *fold, sheet *out, lb_spot at) {
    lb_estimate value = walk->algebra->finish(walk, walk->operands->program->step[step].kind, fold);
    lb_set_value(run_at(out, at), 0, value);
    out->run.tails |= lb_has_tail(value);
}

/* Folds a row of the step's operand from `at` to a column. Short rows are fetched with the next. */
static bool fold_row(lb_walk *walk, int step, lb_spot at, int64_t end, int64_t rows,
                     lb_fold *fold) {
    const lb_step *it = &walk->operands->program->step[step];
    for (int64_t now; at.col < end; at.col += now) {
        now = lb_fewer(end - at.col, PIECE);
        const sheet *from = &walk->kept[*it->operand].own;
        if (!lb_covers(from->rect, (lb_rect){at, 1, now}) &&
            !ensure(walk, *it->operand,
                    (lb_rect){at, lb_fewer(rows, (USUAL + now - 1) / now), now}))
            return false;
        walk->algebra->fold(it->kind, fold, run_at(from, at), (size_t)now);
        fold->count += now;
    }
    return true;
}

static bool reduce(lb_walk *walk, int step, sheet *out) {
    int64_t length = walk->operands->dims[*walk->operands->program->step[step].operand].cols;
    for (int64_t row = 0; row < out->rect.rows; row++) {
        lb_fold fold = {0};
        lb_spot at = moved(out->rect.at, row, 0);
        if (!fold_row(walk, step, at, length, out->rect.rows - row, &fold))
            return false;
        finish(walk, step, &fold, out, at);
    }
    return true;
}

static bool accumulate(lb_walk *walk, int step, sheet *out) {
    struct lb_kept *it = &walk->kept[step];
    int operand = *walk->operands->program->step[step].operand;
    for (int64_t row = 0; row < out->rect.rows; row++) {
        lb_spot at = moved(out->rect.at, row, 0);
        if (it->carried.item != at.item || it->carried.row != at.row || it->carry.count > at.col)
            it->carry = (lb_fold){0};
        it->carried = (lb_spot){at.item, at.row, it->carry.count};
        if (!fold_row(walk, step, it->carried, at.col, 1, &it->carry) ||
            !ensure(walk, operand, (lb_rect){at, out->rect.rows - row, out->rect.cols}))
            return false;
        for (; at.col < out->rect.at.col + out->rect.cols; at.col++) {
            fold_row(walk, step, at, at.col + 1, 1, &it->carry);
            finish(walk, step, &it->carry, out, at);
        }
    }
    return true;
}

static bool fold_terms(lb_walk *walk, sheet *terms, const lb_run factors[2], int64_t length,
                       lb_fold *fold) {
    if (walk->algebra->fold_products(walk, fold, factors[0], factors[1], (size_t)length))
        return true;
    if (!open_sheet(terms, (lb_rect){.rows = 1, .cols = length}))
        return false;
    for (int64_t done = 0; done < length; done += LB_LANES) {
        int64_t count = lb_fewer(length - done, LB_LANES);
        lb_lane_set known = lb_first_lanes(count);
        for (int i = 0; i < 2; i++) {
            copy(run_of(&walk->columns[i]), lb_run_from(factors[i], done), (size_t)count);
            walk->columns[i].tails = true;
        }
        const lb_column *made =
            walk->algebra->multiply(walk, &walk->columns[0], &walk->columns[1], &known);
        store(terms, done, made, count, known);
    }
    walk->algebra->fold(LB_STEP_MATMUL, fold, terms->run, (size_t)length);
    return true;
}

/* One element of a product of matrices, term by term. */
static bool multiply_one(lb_walk *walk, int step, sheet *out, lb_spot at) {
    const int *operand = walk->operands->program->step[step].operand;
    struct lb_kept *it = &walk->kept[step];
    lb_dims second = walk->operands->dims[operand[1]];
    lb_fold fold = {0};
    while (fold.count < second.rows) {
        int64_t now = lb_fewer(second.rows - fold.count, PIECE);
        lb_rect line = {{at.item, at.col, fold.count}, 1, now},
                all = {{at.item, 0, fold.count}, second.cols, now};
        if (!lb_covers(it->turned.rect, line) &&
            !(open_sheet(&it->turned,
                         second.rows * second.cols <= WHOLE && now == second.rows ? all : line) &&
              transpose(walk, operand[1], &it->turned)))
            return false;
        lb_spot start = {at.item, at.row, fold.count};
        const sheet *first = ensure(walk, operand[0], (lb_rect){start, 1, now});
        if (!first ||
            !fold_terms(walk, &it->terms,
                        (lb_run[]){run_at(first, start), run_at(&it->turned, line.at)}, now, &fold))
            return false;
        fold.count += now;
    }
    finish(walk, step, &fold, out, at);
    return true;
}

/* Gives the values from a spot on that one panel has, up to a column. Returns how many: 0 if the
 * first is not to be had from a panel, and -1 if memory runs out. */
static int64_t take_from_panel(lb_walk *walk, int step, sheet *out, lb_spot at, int64_t end) {
    const lb_panel *panel = lb_panel_at(walk->operands, step, at);
    if (!panel)
        return -1;
    if (!walk->algebra->accepts(walk, &panel->product.row[at.row - panel->rect.at.row]))
        return 0;
    const lb_line *line = &panel->product.col[at.col - panel->rect.at.col];
    int64_t count = 0, most = lb_fewer(end, panel->rect.at.col + panel->rect.cols) - at.col;
    while (count < most && walk->algebra->accepts(walk, &line[count]))
        count++;
    walk->algebra->take_product(walk, step, panel, at, run_at(out, at), (size_t)count);
    out->run.tails = true;
    return count;
}

static bool multiply(lb_walk *walk, int step, sheet *out) {
    bool by_panels =
        lb_factor_of(walk->operands, step, 0) >= 0 && lb_factor_of(walk->operands, step, 1) >= 0;
    int64_t end = out->rect.at.col + out->rect.cols;
    for (int64_t row = 0; row < out->rect.rows; row++) {
        for (lb_spot at = moved(out->rect.at, row, 0); at.col < end;) {
            int64_t count = by_panels ? take_from_panel(walk, step, out, at, end) : 0;
            if (count < 0 || (!count && !multiply_one(walk, step, out, at)))
                return false;
            at.col += count ? count : 1;
        }
    }
    return true;
}

static const sheet *ensure(lb_walk *walk, int step, lb_rect rect) {
    const lb_step *it = &walk->operands->program->step[step];
    sheet *out = &walk->kept[step].own;
    if (lb_covers(out->rect, rect))
        return out;
    if (!open_sheet(out, rect))
        return NULL;
    if (lb_is_source(it->kind))
        read_source(walk, step, out);
    else if (!(it->kind == LB_STEP_TRANSPOSE ? transpose(walk, *it->operand, out)
               : it->kind == LB_STEP_MATMUL  ? multiply(walk, step, out)
               : it->kind == LB_STEP_CUMSUM  ? accumulate(walk, step, out)
               : lb_is_reduction(it->kind)   ? reduce(walk, step, out)
                                             : work_out_elements(walk, step, out)))
        return walk->serial = 0, NULL;
    return out;
}

/* NOLINTEND(misc-no-recursion) */

static void follow_call(lb_walk *walk) {
    for (int i = 0; walk->serial != walk->operands->serial && i < walk->operands->program->count;
         i++) {
        walk->kept[i].own.rect.rows = walk->kept[i].turned.rect.rows = 0;
        walk->kept[i].carry = (lb_fold){0};
    }
    walk->serial = walk->operands->serial;
}

/* The results around one: some whole rows, or a piece of a long one. */
static lb_rect rect_from(const lb_operands *operands, uint64_t position) {
    lb_spot at = lb_spot_at(operands, position);
    lb_dims dims = operands->results;
    int64_t wanted = operands->end > position ? (int64_t)(operands->end - position) + at.col : 1;
    at.col -= at.col % PIECE;
    int64_t cols = lb_fewer(dims.cols - at.col, PIECE);
    int64_t rows = dims.cols > PIECE ? 1 : (lb_fewer(wanted, USUAL) + cols - 1) / cols;
    return (lb_rect){at, lb_fewer(rows, dims.rows - at.row), cols};
}

bool lb_walk_results(lb_walk *walk, uint64_t first, size_t count, lb_run *out) {
    const lb_operands *operands = walk->operands;
    int step = operands->program->result;
    const sheet *from = &walk->kept[step].own;
    follow_call(walk);
    out->tails = false;
    for (int64_t done = 0, now; done < (int64_t)count; done += now) {
        uint64_t position = first + (uint64_t)done;
        lb_spot at = lb_spot_in(operands, step, lb_spot_at(operands, position));
        if (!lb_covers(from->rect, (lb_rect){at, 1, 1}) &&
            !ensure(walk, step, part_for(operands, step, rect_from(operands, position))))
            return false;
        lb_run run = run_at(from, at);
        now = lb_fewer((int64_t)count - done,
                       from->run.head + from->rect.rows * from->rect.cols - run.head);
        copy(lb_run_from(*out, done), run, (size_t)now);
        out->tails |= run.tails;
    }
    return true;
}

bool lb_walk_value(lb_walk *walk, int kept_step, lb_spot at, lb_estimate *value) {
    follow_call(walk);
    at = lb_spot_in(walk->operands, kept_step, at);
    const sheet *from = ensure(walk, kept_step, (lb_rect){at, 1, 1});
    if (from)
        *value = lb_value_in(run_at(from, at), 0);
    return from;
}
