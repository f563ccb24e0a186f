#include "engine/judge/zones.h"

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

struct lb_zones {
    lb_budget budget;
    lb_gauge *gauge[LB_MAX_ZONES + 1][WHERE + 1]; /* of each bound, and of the condition */
    lb_params params;
    int input, shift; /* that the cells are of; the bits that they do not go by */
    cell *cells;      /* may be null */
};

static bool make_gauge(lb_zones *zones, int zone, int slot, const char *text) {
    return !text || (zones->gauge[zone][slot] = lb_gauge_new(text, slot == WHERE, &zones->params));
}

lb_zones *lb_zones_new(const lb_terms *terms, const lb_op *op, const lb_params *params) {
    lb_zones *it = calloc(1, sizeof *it);
    if (!it)
        return NULL;
    it->params = *params;
    const lb_budget *budget = &it->budget;
    bool ok = lb_budget_of(terms, op, params, &it->budget, &(lb_error){""});
    for (int zone = 0; ok && zone < budget->count; zone++) {
        ok = make_gauge(it, zone, WHERE, budget->zone[zone].where);
        for (int k = 0; ok && k < budget->zone[zone].count; k++)
            ok = make_gauge(it, zone, k, budget->zone[zone].bound[k].size);
    }
    it->input = budget->spec.reads ? __builtin_ctz(budget->spec.reads) : 0;
    const lb_type_info *type = &lb_types[params->in[it->input]];
    it->shift = 8 * (int)type->size - CELL_BITS;
    if (ok && (budget->spec.reads != 1U << it->input || it->shift < 0 ||
               (type->kind != LB_FLOAT && type->size > 4) ||
               (it->cells = calloc(1 << CELL_BITS, sizeof *it->cells))))
        return it;
    lb_zones_free(it);
    return NULL;
}

const lb_budget *lb_zones_budget(const lb_zones *zones) {
    return &zones->budget;
}

void lb_zones_free(lb_zones *zones) {
    for (int zone = 0; zones && zone < zones->budget.count; zone++)
        for (int slot = 0; slot <= WHERE; slot++)
            lb_gauge_free(zones->gauge[zone][slot]);
    free(zones ? zones->cells : NULL);
    free(zones);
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

static bool read_bounds(lb_zones *zones, const inputs *at, lb_place *place) {
    for (int k = 0; k < zones->budget.zone[place->zone].count; k++)
        if (zones->gauge[place->zone][k] &&
            !read_gauge(zones->gauge[place->zone][k], at, &place->size[k]))
            return false;
    return true;
}

/* The zone is MIXED unless it is the same for all. */
static bool read_place(lb_zones *zones, const inputs *at, lb_place *place) {
    for (*place = (lb_place){0};; place->zone++) {
        lb_gauge *where = zones->gauge[place->zone][WHERE];
        lb_reading holds = {1, 1};
        if (where && !read_gauge(where, at, &holds))
            return false;
        if (holds.high == 0)
            continue;
        place->any = zones->budget.zone[place->zone].any;
        place->zone = holds.low == 1 ? place->zone : MIXED;
        return place->zone == MIXED || read_bounds(zones, at, place);
    }
}

static const lb_place *place_of_cell(lb_zones *zones, uint64_t index) {
    const lb_type_info *type = &lb_types[zones->params.in[zones->input]];
    cell *it = &zones->cells[index];
    if (it->known)
        return &it->place;
    uint64_t first = index << zones->shift, last = first | lb_low_bits(zones->shift);
    double a = (double)lb_to_real(type, first), b = (double)lb_to_real(type, last);
    lb_value nan = lb_real(first);
    const void *in[LB_MAX_INPUTS];
    lb_point_at(in, &nan, 0);
    inputs at = {isnan(a) ? in : NULL, 1, fmin(a, b), fmax(a, b), &(lb_error){""}};
    if (isinf(a) || !read_place(zones, &at, &it->place))
        it->place.zone = MIXED;
    it->known = true;
    return &it->place;
}

/* False, with `place` left alone, if the other is in another zone. */
static bool join(lb_place *place, const lb_place *other) {
    for (int k = 0; k < LB_MOST_BOUNDS && other->zone == place->zone; k++)
        lb_widen(&place->size[k], other->size[k]);
    return other->zone == place->zone && place->zone != MIXED;
}

bool lb_zones_take_any(lb_zones *zones, const lb_value *in) {
    const void *each[LB_MAX_INPUTS];
    lb_place place;
    for (int i = 0; i < LB_MAX_INPUTS; i++)
        each[i] = &in[i];
    return lb_zones_locate(zones, each, &(size_t){1}, &place, &(lb_error){""}) && place.any;
}

bool lb_zones_locate_bits(lb_zones *zones, uint64_t first, uint64_t last, lb_place *place) {
    enum { MOST_CELLS = 256 };
    lb_error ignored;
    if (!zones->budget.spec.reads)
        return read_place(zones, &(inputs){.error = &ignored}, place);
    if (!zones->cells || (last >> zones->shift) - (first >> zones->shift) > MOST_CELLS)
        return false;
    *place = *place_of_cell(zones, first >> zones->shift);
    for (uint64_t index = first >> zones->shift; index < last >> zones->shift;)
        if (!join(place, place_of_cell(zones, ++index)))
            return false;
    return place->zone != MIXED;
}

/* Doubles the run for as long as its cells agree. False if even the first is mixed. */
static bool locate_by_cells(lb_zones *zones, const void *array, size_t *count, lb_place *place) {
    size_t placed = 0;
    while (placed < *count) {
        size_t now = !placed ? 1 : 2 * placed < *count ? 2 * placed : *count;
        lb_bit_range range = lb_array_range(zones->params.in[zones->input], array, now);
        lb_place wider;
        if (!lb_zones_locate_bits(zones, range.least, range.most, &wider))
            break;
        *place = wider;
        placed = now;
    }
    *count = placed ? placed : *count;
    return placed;
}

bool lb_zones_locate(lb_zones *zones, const void *const *in, size_t *count, lb_place *place,
                     lb_error *error) {
    if (!zones->budget.spec.reads)
        return read_place(zones, &(inputs){.error = error}, place);
    if (zones->cells && locate_by_cells(zones, in[zones->input], count, place))
        return true;
    /* The next cell may be placed as a whole, so a run ends with the lanes. */
    size_t end = zones->cells && *count > LB_LANES ? LB_LANES : *count;
    for (*count = 0; *count < end;) {
        const void *next[LB_MAX_INPUTS] = {NULL};
        for (int i = 0; i < zones->params.inputs && i < LB_MAX_INPUTS; i++)
            next[i] = (const char *)in[i] + *count * lb_types[zones->params.in[i]].size;
        inputs at = {next, end - *count < LB_LANES ? end - *count : LB_LANES, .error = error};
        lb_place found;
        if (!read_place(zones, &at, &found))
            return false;
        if (*count == 0 && found.zone == MIXED) {
            *count = at.count = 1;
            return read_place(zones, &at, place);
        }
        *place = *count ? *place : found;
        if (!join(place, &found))
            break;
        *count += at.count;
    }
    return true;
}

bool lb_zones_sharpen(lb_zones *zones, const void *const *in, size_t count, lb_place *place,
                      lb_error *error) {
    return read_bounds(zones, &(inputs){in, count, .error = error}, place);
}

lb_limit lb_zones_limit(const lb_zones *zones, const lb_place *place, int bound) {
    return (lb_limit){zones->budget.zone[place->zone].bound[bound].manner, lb_gauge_exactly,
                      .context = zones->gauge[place->zone][bound]};
}

lb_reading lb_loosest_bound(const lb_budget *budget, const lb_place *place, const lb_site *at) {
    const lb_zone *zone = &budget->zone[place->zone];
    lb_reading most = {-1, -1};
    for (int k = 0; k < zone->count; k++) {
        lb_reading one = zone->bound[k].size
                             ? lb_allowed(zone->bound[k].manner, place->size[k], *at)
                             : (lb_reading){-1, 1};
        most = (lb_reading){lb_larger(one.low, most.low), lb_larger(one.high, most.high)};
    }
    return most;
}

bool lb_zones_gauge(lb_zones *zones, const lb_value *in, lb_value want, int *zone, double *ulps,
                    lb_error *error) {
    const lb_type_info *type = lb_part_of(zones->params.to);
    lb_place place;
    const void *arrays[LB_MAX_INPUTS];
    LB_POINT_AT(arrays, in);
    if (!read_place(zones, &(inputs){arrays, 1, .error = error}, &place))
        return false;
    lb_site at = lb_rough_site(fabsl(lb_to_real(type, want.part[0])),
                               ldexpl(1, lb_split_magnitude(type, want.part[0]).exponent));
    *zone = place.zone;
    *ulps = lb_loosest_bound(&zones->budget, &place, &at).high;
    return true;
}
