/* What the suites cannot pin: the values of the 3510's departures, and the library's own edges. */
#include "core/simd/isa.h"
#include "tests/unit/support.h"

#define SCALAR(pointer, type) (&(lb_tensor){pointer, type, 0, NULL})

TEST(the_3510_departs_with_these_values) {
    static const struct {
        lb_type from, to;
        lb_mode mode;
        bool sat;
        uint64_t input, device, right;
    } rows[] = {
        {LB_F32, LB_F16, LB_TRUNC, false, 0x501502f9, 0x7c00, 0x7bff}, /* 1: 1e10 */
        {LB_F32, LB_F16, LB_CEIL, false, 0xc7800000, 0xfc00, 0xfbff},
        {LB_F32, LB_F16, LB_ODD, false, 0x47800000, 0x7c00, 0x7bff},
        {LB_I32, LB_F16, LB_FLOOR, false, 65536, 0x7c00, 0x7bff},
        {LB_F32, LB_F16, LB_TRUNC, false, 0x477fffff, 0x7bff, 0x7bff},
        {LB_F32, LB_F16, LB_EVEN, true, 0x501502f9, 0x7c00, 0x7bff}, /* 2 */
        {LB_F32, LB_BF16, LB_ZERO, true, 0xff800000, 0xff80, 0xff7f},
        {LB_F32, LB_F16, LB_ZERO, false, 0x80000000, 0, 0x8000},
        {LB_F32, LB_BF16, LB_EVEN, false, 0x80000000, 0, 0x8000},
        {LB_F32, LB_F16, LB_EVEN, false, 0x80000001, 0x8000, 0x8000},
        {LB_F32, LB_F16, LB_EVEN, false, 0x387fe000, 0, 0x0400}, /* 3 */
        {LB_F32, LB_F16, LB_EVEN, false, 0xb87fffff, 0x8000, 0x8400},
        {LB_F32, LB_F16, LB_EVEN, false, 0x387fdfff, 0x03ff, 0x03ff},
        {LB_I32, LB_F32, LB_ZERO, false, 16777219, 0x4b800002, 0x4b800001}, /* 4 */
        {LB_I64, LB_F32, LB_ZERO, false, 16777219, 0x4b800002, 0x4b800001},
    };
    for (int isa = 0; isa < LB_ISA_COUNT; isa++) {
        for (size_t i = 0; i < 2 * LB_COUNT(rows) && lb_isa_select(lb_isa_names[isa]) == LB_OK;
             i++) {
            uint64_t x = rows[i / 2].input, y = 0;
            assert_int_equal(lb_cast(i % 2 ? LB_TUNED : LB_3510, SCALAR(&y, rows[i / 2].to),
                                     SCALAR(&x, rows[i / 2].from), rows[i / 2].mode,
                                     rows[i / 2].sat),
                             LB_OK);
            assert_int_equal(y, i % 2 ? rows[i / 2].right : rows[i / 2].device);
        }
    }
}

TEST(there_are_125_casts) {
    int count = 0;
    for (int i = 0; i < LB_TYPE_COUNT * LB_TYPE_COUNT * LB_MODE_COUNT; i++)
        count += lb_cast_supported((lb_type)(i % LB_TYPE_COUNT),
                                   (lb_type)(i / LB_TYPE_COUNT % LB_TYPE_COUNT),
                                   (lb_mode)(i / LB_TYPE_COUNT / LB_TYPE_COUNT));
    assert_int_equal(count, 125);
}

TEST(nonsense_is_invalid) {
    _Alignas(32) float x = 0.5f, y = 7;
    lb_tensor *src = SCALAR(&x, LB_F32), *dst = SCALAR(&y, LB_F32);
    lb_tensor huge = {&y, LB_F32, 2, (int64_t[]){INT64_MAX, 3}};
    lb_layout layout;
    assert_int_equal(lb_asin(LB_TUNED, NULL, src), LB_INVALID);
    assert_int_equal(lb_asin((lb_family)9, dst, src), LB_INVALID);
    assert_int_equal(lb_asin(LB_TUNED, &huge, &huge), LB_INVALID);
    assert_int_equal(lb_ndtri(LB_3510_CANN92, dst, src, 1), LB_INVALID);
    assert_int_equal(lb_round(LB_TUNED, dst, src, LB_ODD), LB_INVALID);
    assert_int_equal(lb_div(LB_TUNED, dst, src, SCALAR(&x, (lb_type)99)), LB_INVALID);
    assert_int_equal(lb_div(LB_TUNED, dst, src, &(lb_tensor){&x, LB_F32, 33, NULL}), LB_INVALID);
    assert_int_equal(lb_layout_make(&layout, LB_NZ, LB_F16, 1LL << 40, 1LL << 40, 0), LB_INVALID);
    assert_int_equal(lb_layout_make(&layout, (lb_pattern)12, LB_U8, 2, 2, 0), LB_INVALID);
    assert_int_equal(lb_isa_select("mmx"), LB_INVALID);
    assert_true(y == 7);
}

TEST(layout_measures) {
    lb_layout layout;
    assert_int_equal(lb_layout_make(&layout, LB_NZ, LB_F16, 16, 31, 0), LB_OK);
    assert_int_equal(lb_layout_offset(&layout, 1, 16), 272);
    assert_int_equal(lb_layout_offset(&layout, 16, 0), -1);
    assert_int_equal(lb_layout_size(&layout), 512);
    assert_int_equal(lb_layout_cosize(&layout), 512);
    assert_int_equal(lb_layout_make(&layout, LB_ZN, LB_F32, 5, 0, 0), LB_OK);
    assert_int_equal(
        lb_layout_size(&layout) | lb_layout_capacity(&layout) | lb_layout_cosize(&layout), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_3510_departs_with_these_values), cmocka_unit_test(there_are_125_casts),
        cmocka_unit_test(nonsense_is_invalid), cmocka_unit_test(layout_measures)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
