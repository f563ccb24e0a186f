#include "reports/findings/locate_pairs.h"

#include <strings.h>

#include "engine/tally/slices.h"

enum { SIDE = LB_HEAT_SIDE, MOST_PLACES = 4 };
#define NOTHING (-1.0)
#define SPECIAL (-2.0)

typedef struct {
    double before, now; /* a bound on its errors, or one of those two */
    bool had_zero_sign, has_zero_sign;
    bool is_worse[2]; /* by its errors, and by its specials */
} cell;

typedef struct {
    lb_ends ends[SIDE];
    cell at[SIDE][SIDE];
    lb_profile old_y, new_y;
} grid;

static bool lies_in(lb_ends a, lb_ends b) {
    return a.low >= b.low && a.high <= b.high;
}

static void read_cells(const lb_report *report, const lb_report_row *row, bool is_new, grid *g) {
    const lb_table *heat = &report->part[LB_HEAT];
    for (size_t i = row->part[LB_HEAT].first; i < row->part[LB_HEAT].end; i++) {
        lb_ends x = lb_read_edges(heat, i, "x_low", "x_high"),
                y = lb_read_edges(heat, i, "y_low", "y_high");
        const char *kind = lb_table_cell(heat, i, "kind");
        const char *ulp = lb_table_cell(heat, i, "ulp_up_to");
        double bound = strcasecmp(kind, "special") == 0 ? SPECIAL
                       : *ulp                           ? strtod(ulp, NULL)
                                                        : NOTHING;
        for (size_t a = 0; a < SIDE; a++) {
            for (size_t b = 0; b < SIDE && lies_in(g->ends[a], x); b++) {
                cell *c = &g->at[a][b];
                if (!lies_in(g->ends[b], y))
                    continue;
                *(is_new ? &c->now : &c->before) = bound;
                *(is_new ? &c->has_zero_sign : &c->had_zero_sign) =
                    strcasecmp(kind, "zero_sign") == 0;
            }
        }
    }
}

/* The baseline's profile bounds its cells too, and stands for them if it has none. */
static void read_grid(const lb_worsening *it, grid *g) {
    bool had_cells = lb_has_part(it->before, LB_HEAT);
    for (size_t a = 0; a < SIDE; a++) {
        lb_heat_bounds(a, &g->ends[a].low, &g->ends[a].high);
        g->ends[a] = lb_close_ends(g->ends[a]);
        for (size_t b = 0; b < SIDE; b++)
            g->at[a][b] = (cell){had_cells ? NOTHING : INFINITY, .now = NOTHING};
    }
    read_cells(it->old, it->before, false, g);
    read_cells(it->new, it->now, true, g);
    for (size_t a = 0; a < SIDE; a++) {
        double most = (double)lb_error_bound(&it->old_profile, g->ends[a]);
        for (cell *c = g->at[a]; c < g->at[a] + SIDE; c++)
            c->before = it->is_searched && c->before != SPECIAL ? most : fmin(c->before, most);
    }
}

static double bin_start(double end) {
    size_t step = 0;
    while (step + 1 < LB_ZERO_BIN && lb_bin_edges[step + 1] < end)
        step++;
    return lb_bin_edges[step];
}

/* If there are more specials but in no new cell, they may be in any of the old ones. */
static void flag_cells(const lb_worsening *it, grid *g) {
    bool more_specials = lb_figure_rose(it, "special"), found = false;
    for (int pass = 0; pass < 2 && !found; pass++) {
        for (size_t k = 0; k < (size_t)SIDE * SIDE; k++) {
            cell *c = &g->at[k / SIDE][k % SIDE];
            bool is_old = c->before == SPECIAL || (c->had_zero_sign && c->now != SPECIAL);
            if ((c->now == SPECIAL || c->has_zero_sign) && (!is_old || pass) &&
                (more_specials || (!pass && lb_has_part(it->before, LB_HEAT))))
                c->is_worse[true] = found = true;
            if (c->before >= 0 && c->now > 0.5 && bin_start(c->now) >= c->before)
                c->is_worse[false] = true;
        }
    }
    for (const lb_new_result *r = it->result; r < it->result + it->result_count; r++)
        for (size_t a = 0; a < SIDE && r->is_worse; a++)
            for (size_t b = 0; b < SIDE && lb_ends_meet(g->ends[a], (lb_ends){r->x, r->x}); b++)
                if (lb_ends_meet(g->ends[b], (lb_ends){r->y, r->y}))
                    g->at[a][b].is_worse[false] = true;
}

/* Where the profile got worse and no cell shows it, any cell with a misrounded result may have. */
static void flag_columns(grid *g, lb_ends x) {
    bool is_shown = false;
    for (int pass = 0; pass < 2 && !is_shown; pass++)
        for (size_t a = 0; a < SIDE; a++)
            for (cell *c = g->at[a]; c < g->at[a] + SIDE && lb_ends_meet(g->ends[a], x); c++)
                if (pass && c->now > 0.5)
                    c->is_worse[false] = true;
                else
                    is_shown |= !pass && c->is_worse[false];
}

static const lb_ends none = {INFINITY, -INFINITY};

static lb_ends common(lb_ends a, lb_ends b) {
    return (lb_ends){fmax(a.low, b.low), fmin(a.high, b.high)};
}

static lb_ends hull(lb_ends a, lb_ends b) {
    return (lb_ends){fmin(a.low, b.low), fmax(a.high, b.high)};
}

/* The slices of one input are over all values of the other. Those that matter to a cell got worse,
 * or are as bad as the cell. With no `old` ones, they must be above what the cell had. */
static lb_ends narrow(const lb_profile *old, const lb_profile *new, lb_ends ends, const cell *c) {
    lb_ends left = none;
    for (const lb_profile_line *it = new->line; it < new->line + new->count; it++) {
        for (int k = 0; k < it->slices && lb_ends_meet(it->x, ends); k++) {
            lb_ends slice = lb_slice_ends(it, k);
            double least = it->grade[k] ? lb_bin_edges[LB_RIGHT_STEP + it->grade[k] - 1] : NAN;
            if (lb_ends_meet(slice, ends) &&
                (least >= bin_start(c->now) ||
                 least >= (old ? lb_error_bound(old, slice) : c->before)))
                left = hull(left, slice);
        }
    }
    return left.low <= left.high ? common(left, ends) : ends;
}

/* Takes the worse cell, and all of its kind that touch it, into the place. */
static void take_patch(const lb_worsening *it, grid *g, size_t first, lb_worse_place *place) {
    uint16_t waiting[SIDE * SIDE] = {(uint16_t)first};
    const bool is_special = place->how == LB_NOW_SPECIAL;
    g->at[first / SIDE][first % SIDE].is_worse[is_special] = false;
    for (size_t count = 1; count;) {
        size_t at = waiting[--count], a = at / SIDE, b = at % SIDE;
        cell its = g->at[a][b], *c = &its;
        lb_worse_place whole = {.x = g->ends[a], .y = g->ends[b]};
        if (!is_special) { /* a special hides the cell's error, which then has no bound here */
            c->before = c->before == SPECIAL ? INFINITY : c->before;
            c->now = c->now == SPECIAL ? INFINITY : c->now;
        }
        place->x = hull(place->x, is_special ? whole.x
                                             : narrow(it->is_searched ? NULL : &it->old_profile,
                                                      &it->new_profile, whole.x, c));
        place->y = hull(place->y, is_special ? whole.y
                                             : narrow(it->is_searched ? NULL : &g->old_y, &g->new_y,
                                                      whole.y, c));
        for (const lb_new_result *r = it->result; r < it->result + it->result_count; r++) {
            if (r->is_worse && lb_place_has(it, &whole, r)) {
                place->x = hull(place->x, (lb_ends){r->x, r->x});
                place->y = hull(place->y, (lb_ends){r->y, r->y});
            }
        }
        place->before = fmaxl(place->before, c->before);
        place->now = fmaxl(place->now, c->now);
        for (size_t k = 0; k < 9; k++) {
            size_t p = a + k / 3 - 1, q = b + k % 3 - 1;
            if (p < SIDE && q < SIDE && g->at[p][q].is_worse[is_special]) {
                g->at[p][q].is_worse[is_special] = false;
                waiting[count++] = (uint16_t)(p * SIDE + q);
            }
        }
    }
}

/* Specials lie within the failing ranges, which also say what they are. */
static void narrow_specials(const lb_worsening *it, lb_worse_place *place) {
    const lb_table *ranges = &it->new->part[LB_RANGES];
    lb_worse_place found = {LB_NOW_ALLOWED, none, .y = none};
    for (size_t i = it->now->part[LB_RANGES].first; i < it->now->part[LB_RANGES].end; i++) {
        lb_turn_for_worse how = lb_turn_of(lb_table_cell(ranges, i, "kind"));
        lb_ends x = {lb_cell_number(ranges, i, "lo_value"), lb_cell_number(ranges, i, "hi_value")},
                y = {lb_cell_number(ranges, i, "y_lo_value"),
                     lb_cell_number(ranges, i, "y_hi_value")};
        if (how == LB_NOW_LARGER || !lb_ends_meet(x, place->x) || !lb_ends_meet(y, place->y))
            continue;
        found.how = how < found.how ? how : found.how;
        found.x = hull(found.x, common(x, place->x));
        found.y = hull(found.y, common(y, place->y));
    }
    if (found.how == LB_NOW_ALLOWED)
        return;
    place->how = found.how;
    place->x = found.x;
    place->y = found.y;
}

/* The last place takes all the patches that are left. */
static void add_patches(lb_worsening *it, grid *g, lb_turn_for_worse how) {
    for (size_t k = 0, places = 1; places <= MOST_PLACES; places++) {
        lb_worse_place place = {how, none, none, NOTHING, .now = NOTHING};
        for (; k < (size_t)SIDE * SIDE && (place.x.low > place.x.high || places == MOST_PLACES);
             k++) {
            if (g->at[k / SIDE][k % SIDE].is_worse[how == LB_NOW_SPECIAL])
                take_patch(it, g, k, &place);
        }
        if (place.x.low > place.x.high)
            return;
        if (how == LB_NOW_SPECIAL)
            narrow_specials(it, &place);
        lb_add_place(it, place);
    }
}

void lb_locate_pairs(lb_worsening *it) {
    grid *g = lb_arena_alloc(&it->arena, 1, sizeof *g);
    if ((it->is_out_of_memory |=
         !g || !lb_read_profile(it->old, it->before, LB_Y_SLICES, &it->arena, &g->old_y) ||
         !lb_read_profile(it->new, it->now, LB_Y_SLICES, &it->arena, &g->new_y)))
        return;
    read_grid(it, g);
    flag_cells(it, g);
    lb_worse_place allowed = {LB_NOW_ALLOWED, none, {-INFINITY, INFINITY}, .before = INFINITY};
    for (size_t i = 0; i < it->place_count; i++)
        if (it->place[i].how == LB_NOW_ALLOWED)
            allowed.x = hull(allowed.x, it->place[i].x);
        else
            flag_columns(g, it->place[i].x);
    it->place_count = 0;
    add_patches(it, g, LB_NOW_SPECIAL);
    add_patches(it, g, LB_NOW_LARGER);
    if (allowed.x.low <= allowed.x.high)
        lb_add_place(it, allowed);
}
