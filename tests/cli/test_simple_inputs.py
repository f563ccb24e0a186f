"""Searches and samples try the numbers that kernels take short cuts for."""
from support import BUILD, Case

LIBRARY = f"{BUILD}/tests/libshort_cuts.so"
BUDGET = ["--max-ulp", "8"]

# The op, its type, the faulty function, the calls, and further flags.
FAULTS = [
    ("pow", "f32", "pow_sign", 100, *BUDGET),
    ("pow", "f32", "pow_sign", 99, *BUDGET),
    ("pow", "f32", "pow_sign", 1000, "--range=-50:-3", "--range=0:99",
     *BUDGET),
    ("pow", "f64", "pow_by_products", 10000, *BUDGET),
    ("pow", "f64", "pow_of_ten", 10000, *BUDGET),
    ("exp2", "f64", "exp2_of_whole", 1000, *BUDGET),
    ("exp", "f64", "exp_of_half", 10000, *BUDGET),
    ("exp", "f64", "exp_of_half", 100, "--range=300.7:400", *BUDGET),
    ("log10", "f64", "log10_of_power", 1000, *BUDGET),
    ("log2", "f64", "log2_of_power", 300000, *BUDGET),
    ("sqrt", "f64", "sqrt_of_square", 1000),
    ("sqrt", "f64", "sqrt_of_square", 100, "--range=1e9:2e9"),
    ("cbrt", "f64", "cbrt_of_cube", 1000, *BUDGET),
    ("hypot", "f64", "hypot_of_legs", 1000, *BUDGET),
    ("div", "f64", "div_without_rest", 1000),
    ("fma", "f32", "fma_that_cancels", 1000),
    ("rint(x)", "f64", "rint_of_half", 1000, "--range=-1000:-1"),
    ("cast", "f64", "narrowed_power", 1000, "--to=f32", "--mode=rint"),
    ("abs", "i64", "abs_of_power", 100),
    ("floor(x*y)", "f64", "floor_of_product", 1000, "--to=i32",
     "--range=0.25:1000"),
]


class SimpleInputs(Case):
    def check_function(self, op, type_, name, calls, *flags, status,
                       library=LIBRARY):
        self.lastbit("check", op, "--type", type_, "--lib", library,
                     "--symbol", name, "--samples", str(calls), "--no-charts",
                     *flags, status=status)
        return self.table()[0]

    def test_a_wrong_short_cut_is_found_with_any_seed(self):
        for fault in FAULTS:
            for seed in "1", "2":
                with self.subTest(fault=fault, seed=seed):
                    self.check_function(*fault, "--seed", seed, status=1)

    def test_they_keep_to_the_range(self):
        for calls in 99, 5000:
            self.check_function("pow", "f32", "pow_sign", calls, *BUDGET,
                                "--range=-9:9", "--range=-9:4.9", status=0)
            self.check_function("log10", "f64", "log10_of_power", calls,
                                "--range=100001:1e9", *BUDGET, status=0)

    def test_a_range_may_have_none(self):
        for ends in "1.00000001:1.00000002", "0:1e-320", "1.7e308:inf":
            self.check_function("sqrt", "f64", "sqrt", 1000, "--range", ends,
                                library="libm.so.6", status=0)

    def test_a_search_of_f64_reaches_far_below_zero(self):
        self.check_function("atan", "f64", "atan_far_below", 10000, *BUDGET,
                            status=1)
