-- The sweep that tools/benchmark/catalogue times, for the function that -D op names.
local lb = require "lastbit"
local op = lb.param("op", "asin")

lb.case {
  name = op, op = op, type = "f32", inputs = lb.gen.all(), max_ulp = 100,
  kernel = lb.plugin("../../build/tests/libkernels.so", "timed-libm"),
}
