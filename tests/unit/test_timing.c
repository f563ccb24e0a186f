/* What counts as a kernel's time, on made-up calls. */
#include <math.h>

#include "engine/tally/timing.h"
#include "tests/unit/support.h"

/* Each call is a chunk of its own. */
static lb_timing time_calls(const double *seconds, size_t count, bool of_program) {
    lb_timing all = {0};
    lb_last_call last = {0};
    for (size_t i = 0; i < count; i++) {
        lb_timing chunk = {0};
        lb_timed_call call = {seconds[i], 1000};
        lb_time_call(&chunk, &last, call);
        if (of_program)
            lb_time_program(&chunk, call);
        last = lb_after_call(&last, call);
        lb_timing_merge(&all, &chunk);
    }
    return all;
}

TEST(a_first_call_and_a_wait_do_not_count) {
    lb_timing it = time_calls((double[]){9000, 2000, 2000, 64000, 2000}, 5, false);
    assert_true(lb_seconds_each(&it) == 2);
    assert_int_equal(it.warm_calls, 4);
    it = time_calls((double[]){3000}, 1, false);
    assert_true(lb_seconds_each(&it) == 3);
    assert_true(isnan(lb_seconds_each(&(lb_timing){0})));
}

TEST(a_start_up_does_not_count) {
    lb_timing it = time_calls((double[]){2500, 2500}, 2, true);
    assert_true(isnan(lb_seconds_each(&it))); /* no short run shows it */
    lb_time_program(&it, (lb_timed_call){502, 1});
    assert_true(lb_seconds_each(&it) == 2);
    it = time_calls((double[]){510, 530}, 2, true);
    lb_time_program(&it, (lb_timed_call){502, 1});
    assert_true(isnan(lb_seconds_each(&it))); /* it hides the work */
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_first_call_and_a_wait_do_not_count),
                                       cmocka_unit_test(a_start_up_does_not_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
