#include "ref/tensors/tensors.h"

#include <stdlib.h>

#include "ref/blocks/referee.h"
#include "ref/exact/record.h"
#include "ref/tensors/state.h"

static const lb_number *find(void *context, const lb_frame *frame, uint64_t position) {
    return lb_singly_find(((lb_tensors *)context)->singly, frame, position);
}

/* A scaled product is that of its dequantized matrices, which are exact in f64. So it is one of two
 * stored matrices, and the BLAS can take it. */
#define EACH_SCALED(i, params) for (int i = 0; (i) <= 2 && (params)->scheme; (i) += 2)

lb_tensors *lb_tensors_new(const lb_params *given) {
    lb_params own = *given, *params = &own;
    EACH_SCALED (i, given)
        own.in[i] = LB_F64;
    lb_tensors *it = aligned_alloc(_Alignof(lb_tensors), sizeof *it);
    if (!it)
        return NULL;
    memset(it, 0, sizeof *it);
    it->given = *given;
    it->oracle = lb_oracle_new(lb_formula_reference(0, lb_types[params->to].kind, false), params);
    lb_evaluator *evaluator = it->oracle ? lb_formula_delegate(it->oracle, find, it) : NULL;
    if (evaluator && lb_operands_start(&it->operands, params, evaluator->program) &&
        lb_estimator_start(&it->estimator, &it->operands, evaluator) &&
        (it->singly = lb_singly_new(&it->operands))) {
        EACH_SCALED (i, given)
            it->operands.bits[i] = lb_scaled_bits(given->in[i], given->in[i + 1]);
        return it;
    }
    lb_tensors_free(it);
    return NULL;
}

void lb_tensors_free(lb_tensors *tensors) {
    if (!tensors)
        return;
    lb_singly_free(tensors->singly);
    lb_estimator_end(&tensors->estimator);
    lb_operands_end(&tensors->operands);
    lb_oracle_free(tensors->oracle);
    EACH_SCALED (i, &tensors->given)
        free(tensors->dequantized[i]);
    free(tensors);
}

bool lb_tensors_bind(lb_tensors *tensors, const lb_shape shape[LB_MAX_INPUTS],
                     const void *const data[LB_MAX_INPUTS], lb_error *error) {
    const void *own[LB_MAX_INPUTS];
    memcpy(own, data, (size_t)tensors->given.inputs * sizeof *own);
    EACH_SCALED (i, &tensors->given) {
        free(tensors->dequantized[i]);
        if (!(own[i] = tensors->dequantized[i] =
                  lb_dequantized(&tensors->given, i, shape, data, error)))
            return false;
    }
    return lb_operands_bind(&tensors->operands, shape, own, error);
}

void lb_tensors_expect(lb_tensors *tensors, uint64_t end) {
    tensors->operands.end = end;
}

lb_oracle *lb_tensors_oracle(lb_tensors *tensors) {
    return tensors->oracle;
}

uint64_t lb_tensors_cost(const lb_tensors *tensors) {
    return lb_singly_cost(tensors->singly);
}

/* The oracle would need a whole row to tell on which side of `want` a value lies that is so near to
 * it. That matters only to a result that is not `want`. */
static void settle_nearly(lb_type to, lb_estimate z, lb_truth *truth, size_t index) {
    const lb_type_info *type = &lb_types[to];
    if (type->kind != LB_FLOAT || z.head == 0 || !isfinite(z.head))
        return;
    uint64_t want = to == LB_F64 ? lb_bits_of(z.head) : lb_nearest_float(type, z.head);
    if (!lb_is_finite(type, want) || lb_is_zero(type, want))
        return;
    lb_bounds rest =
        lb_value_of(lb_sum_of(z, (lb_estimate){.head = -(double)lb_to_real(type, want)}));
    double unit = ldexp(1, lb_split_of(type, lb_magnitude(type, want) - 1).exponent);
    double radius = lb_larger(-rest.low, rest.high) / unit;
    if (!(radius < LB_FINE))
        return;
    lb_store_bits(truth->want, type->size, index, want);
    truth->mark[index] = LB_SIDELESS;
    truth->offset[index] = 0;
    truth->radius[index] = radius;
}

static bool settle_doubts(lb_tensors *tensors, uint64_t first, size_t count, lb_truth *truth,
                          lb_error *error) {
    lb_type to = tensors->operands.params.to;
    for (uint8_t *at = truth->mark;
         (at = memchr(at, LB_BLUNT, count - (size_t)(at - truth->mark)));)
        *at = LB_PLAIN;
    for (uint8_t *at = truth->mark;
         (at = memchr(at, LB_IN_DOUBT, count - (size_t)(at - truth->mark))); at++) {
        size_t index = (size_t)(at - truth->mark);
        settle_nearly(to, lb_value_in(lb_run_of(&tensors->exact), index), truth, index);
        lb_oracle_aim(tensors->oracle, first + index);
        if (lb_types[to].kind == LB_INTEGER &&
            !lb_oracle_record(tensors->oracle, &(lb_value){0}, truth, index, error))
            return false;
    }
    return true;
}

bool lb_tensors_truth(lb_tensors *tensors, uint64_t first, size_t count, lb_truth *truth,
                      lb_error *error) {
    lb_run exact = lb_run_of(&tensors->exact);
    tensors->operands.from = first;
    if (!lb_walk_results(&tensors->estimator.walk, first, count, &exact))
        return lb_out_of_memory(error);
    memset(truth->mark, LB_IN_DOUBT, count);
    truth->flat = false;
    for (size_t done = 0; done < count; done += LB_LANES) {
        lb_column column;
        memcpy(column.head, exact.head + done, sizeof column.head);
        memcpy(column.low, exact.low + done, sizeof column.low);
        memcpy(column.high, exact.high + done, sizeof column.high);
        column.tails = true;
        lb_write_answers(tensors->oracle, &column,
                         lb_first_lanes((int64_t)(count - done)) & ~lb_column_unknown(&column),
                         truth, done);
    }
    return settle_doubts(tensors, first, count, truth, error);
}
