/* A packed tally comes back byte for byte. */
#include <stdlib.h>

#include "engine/tally/tally.h"
#include "tests/unit/support.h"

/* The gaps run from none to the whole tally, and pass the longest that one byte counts. */
TEST(a_tally_comes_back_whatever_its_gaps) {
    static const size_t steps[] = {1, 3, 8, 9, 1016, 1024, 1025, 1032, 2048, 2056, 4088, 1 << 30};
    lb_tally *tally = lb_tally_new(), *back = lb_tally_new();
    assert_true(tally && back);
    for (size_t i = 0; i < 8 * LB_COUNT(steps); i++) {
        size_t stretches = i % 8, bytes = lb_tally_bytes(stretches);
        memset(tally, 0, bytes);
        for (size_t at = i % 8; at < bytes; at += steps[i / 8])
            ((uint8_t *)tally)[at] = (uint8_t)(at % 255 + 1);
        tally->stretch_count = stretches;
        void *packed = lb_tally_pack(tally);
        assert_non_null(packed);
        memset(back, 0xff, bytes + 1);
        lb_tally_unpack(packed, back);
        assert_memory_equal(back, tally, bytes);
        assert_int_equal(((uint8_t *)back)[bytes], 0xff);
        free(packed);
    }
    free(tally);
    free(back);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_tally_comes_back_whatever_its_gaps)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
