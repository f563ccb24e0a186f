#include "engine/judge/regions.h"

#include <math.h>
#include <stdlib.h>

#include "core/random.h"
#include "ref/estimates/column.h"

/* Where a spec reads one input only, inputs that agree in their first bits make up a cell. Interval
 * arithmetic places most cells as a whole, once. */
enum { CELL_BITS = 12, MIXED = -1 };

typedef struct {
    bool known;
    lb_place place;
} cell;

enum { WHERE = LB_MOST_BOUNDS };

struct lb_regions {
    lb_budget budget;
    lb_gauge *gauge[LB_MAX_REGIONS + 1][WHERE + 1]; /* of each bound, and of the condition */
    lb_params params;
    int input, shift; /* that the cells are of; the bits that they do not go by */
    cell *cells;      /* may be null */
};

static bool make_gauge(lb_regions *regions, int region, int slot, const char *text) {
    return !text ||
           (regions->gauge[region][slot] = lb_gauge_new(text, slot == WHERE, &regions->params));
}

lb_regions *lb_regions_new(const lb_terms *terms, const lb_op *op, const lb_params *params) {
    lb_regions *it = calloc(1, sizeof *it);
    if (!it)
        return NULL;
    it->params = *params;
    const lb_budget *budget = &it->budget;
    bool ok = lb_budget_of(terms, op, params, &it->budget, &(lb_error){""});
    for (int region = 0; ok && region < budget->count; region++) {
        ok = make_gauge(it, region, WHERE, budget->region[region].where);
        for (int k = 0; ok && k < budget->region[region].count; k++)
            ok = make_gauge(it, region, k, budget->region[region].bound[k].size);
    }
    it->input = budget->spec.reads ? __builtin_ctz(budget->spec.reads) : 0;
    const lb_type_info *type = &lb_types[params->in[it->input]];
    it->shift = 8 * (int)type->size - CELL_BITS;
    if (ok && (budget->spec.reads != 1U << it->input || it->shift < 0 ||
               (type->kind != LB_FLOAT && type->size > 4) ||
               (it->cells = calloc(1 << CELL_BITS, sizeof *it->cells))))
        return it;
    lb_regions_free(it);
    return NULL;
}

const lb_budget *lb_regions_budget(const lb_regions *regions) {
    return &regions->budget;
}

void lb_regions_free(lb_regions *regions) {
    for (int region = 0; regions && region < regions->budget.count; region++)
        for (int slot = 0; slot <= WHERE; slot++)
            lb_gauge_free(regions->gauge[region][slot]);
    free(regions ? regions->cells : NULL);
    free(regions);
}

/* Some inputs; or if `in` is null, the numbers from `low` to `high`. */
typedef struct {
    const void *const *in;
    size_t count;
    double low, high;
    lb_error *error;
} inputs;

static bool read_gauge(lb_gauge *gauge, const inputs *at, lb_reading *out) {
    return at->in || lb_gauge_is_constant(gauge)
               ? lb_gauge_inputs(gauge, at->in, at->count, out, at->error)
               : lb_gauge_between(gauge, at->low, at->high, out);
}

static bool read_bounds(lb_regions *regions, const inputs *at, lb_place *place) {
    for (int k = 0; k < regions->budget.region[place->region].count; k++)
        if (regions->gauge[place->region][k] &&
            !read_gauge(regions->gauge[place->region][k], at, &place->size[k]))
            return false;
    return true;
}

/* The region is MIXED unless it is the same for all. */
static bool read_place(lb_regions *regions, const inputs *at, lb_place *place) {
    for (*place = (lb_place){0};; place->region++) {
        lb_gauge *where = regions->gauge[place->region][WHERE];
        lb_reading holds = {1, 1};
        if (where && !read_gauge(where, at, &holds))
            return false;
        if (holds.high == 0)
            continue;
        place->any = regions->budget.region[place->region].any;
        place->region = holds.low == 1 ? place->region : MIXED;
        return place->region == MIXED || read_bounds(regions, at, place);
    }
}

static const lb_place *place_of_cell(lb_regions *regions, uint64_t index) {
    const lb_type_info *type = &lb_types[regions->params.in[regions->input]];
    cell *it = &regions->cells[index];
    if (it->known)
        return &it->place;
    uint64_t first = index << regions->shift, last = first | lb_low_bits(regions->shift);
    double a = (double)lb_to_real(type, first), b = (double)lb_to_real(type, last);
    lb_value nan = lb_real(first);
    const void *in[LB_MAX_INPUTS];
    lb_point_at(in, &nan, 0);
    inputs at = {isnan(a) ? in : NULL, 1, fmin(a, b), fmax(a, b), &(lb_error){""}};
    if (isinf(a) || !read_place(regions, &at, &it->place))
        it->place.region = MIXED;
    it->known = true;
    return &it->place;
}

/* False, with `place` left alone, if the other is in another region. */
static bool join(lb_place *place, const lb_place *other) {
    for (int k = 0; k < LB_MOST_BOUNDS && other->region == place->region; k++)
        lb_widen(&place->size[k], other->size[k]);
    return other->region == place->region && place->region != MIXED;
}

bool lb_regions_take_any(lb_regions *regions, const lb_value *in) {
    const void *each[LB_MAX_INPUTS];
    lb_place place;
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        each[i] = &in[i];
    return lb_regions_locate(regions, each, &(size_t){1}, &place, &(lb_error){""}) && place.any;
}

bool lb_regions_locate_bits(lb_regions *regions, uint64_t first, uint64_t last, lb_place *place) {
    enum { MOST_CELLS = 256 };
    lb_error ignored;
    if (!regions->budget.spec.reads)
        return read_place(regions, &(inputs){.error = &ignored}, place);
    if (!regions->cells || (last >> regions->shift) - (first >> regions->shift) > MOST_CELLS)
        return false;
    *place = *place_of_cell(regions, first >> regions->shift);
    for (uint64_t index = first >> regions->shift; index < last >> regions->shift;)
        if (!join(place, place_of_cell(regions, ++index)))
            return false;
    return place->region != MIXED;
}

/* Doubles the run for as long as its cells agree. False if even the first is mixed. */
static bool locate_by_cells(lb_regions *regions, const void *array, size_t *count,
                            lb_place *place) {
    size_t placed = 0;
    while (placed < *count) {
        size_t now = !placed ? 1 : 2 * placed < *count ? 2 * placed : *count;
        lb_bit_range range = lb_array_range(regions->params.in[regions->input], array, now);
        lb_place wider;
        if (!lb_regions_locate_bits(regions, range.least, range.most, &wider))
            break;
        *place = wider;
        placed = now;
    }
    *count = placed ? placed : *count;
    return placed;
}

bool lb_regions_locate(lb_regions *regions, const void *const *in, size_t *count, lb_place *place,
                       lb_error *error) {
    if (!regions->budget.spec.reads)
        return read_place(regions, &(inputs){.error = error}, place);
    if (regions->cells && locate_by_cells(regions, in[regions->input], count, place))
        return true;
    /* The next cell may be placed as a whole, so a run ends with the lanes. */
    size_t end = regions->cells && *count > LB_LANES ? LB_LANES : *count;
    for (*count = 0; *count < end;) {
        const void *next[LB_MAX_INPUTS] = {NULL};
        for (int i = 0; i < regions->params.inputs && i < LB_MAX_INPUTS; i++)
            next[i] = (const char *)in[i] + *count * lb_types[regions->params.in[i]].size;
        inputs at = {next, end - *count < LB_LANES ? end - *count : LB_LANES, .error = error};
        lb_place found;
        if (!read_place(regions, &at, &found))
            return false;
        if (*count == 0 && found.region == MIXED) {
            *count = at.count = 1;
            return read_place(regions, &at, place);
        }
        *place = *count ? *place : found;
        if (!join(place, &found))
            break;
        *count += at.count;
    }
    return true;
}

bool lb_regions_sharpen(lb_regions *regions, const void *const *in, size_t count, lb_place *place,
                        lb_error *error) {
    return read_bounds(regions, &(inputs){in, count, .error = error}, place);
}

lb_limit lb_regions_limit(const lb_regions *regions, const lb_place *place, int bound) {
    return (lb_limit){regions->budget.region[place->region].bound[bound].manner, lb_gauge_exactly,
                      .context = regions->gauge[place->region][bound]};
}

lb_reading lb_loosest_bound(const lb_budget *budget, const lb_place *place, const lb_site *at) {
    const lb_region *region = &budget->region[place->region];
    lb_reading most = {-1, -1};
    for (int k = 0; k < region->count; k++) {
        lb_reading one = region->bound[k].size
                             ? lb_allowed(region->bound[k].manner, place->size[k], *at)
                             : (lb_reading){-1, 1};
        most = (lb_reading){lb_larger(one.low, most.low), lb_larger(one.high, most.high)};
    }
    return most;
}

bool lb_regions_gauge(lb_regions *regions, const lb_value *in, lb_value want, int *region,
                      double *ulps, lb_error *error) {
    const lb_type_info *type = lb_part_of(regions->params.to);
    lb_place place;
    const void *arrays[LB_MAX_INPUTS];
    LB_POINT_AT(arrays, in);
    if (!read_place(regions, &(inputs){arrays, 1, .error = error}, &place))
        return false;
    lb_site at = lb_rough_site(fabsl(lb_to_real(type, want.part[0])),
                               ldexpl(1, lb_split_magnitude(type, want.part[0]).exponent));
    *region = place.region;
    *ulps = lb_loosest_bound(&regions->budget, &place, &at).high;
    return true;
}
