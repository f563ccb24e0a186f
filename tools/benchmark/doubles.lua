-- The cases that tools/benchmark/doubles times, on the host's libm. Names are op/inputs.
local lb = require "lastbit"
local gen = lb.gen

local count = lb.param("count", 1 << 20)

for op, range in pairs { exp = { -745, 710 }, log = { 0, 4 }, sin = { -10, 10 }, erf = { -4, 4 }, atan = { -4, 4 } } do
  for name, inputs in pairs { uniform = gen.uniform(range[1], range[2], count), bits = gen.random_bits(count) } do
    lb.case {
      name = op .. "/" .. name, op = op, type = "f64", inputs = inputs, max_ulp = 2,
      kernel = lb.symbol("libm.so.6", op, "scalar"),
    }
  end
end
