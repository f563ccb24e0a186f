-- Judges NumPy's arcsin and divide, and SciPy's ndtri, through a program.
local lb = require "lastbit"
local gen = lb.gen

local python = lb.path_param("python", "python3")
local unary = lb.command { python, "numpy_kernel.py", "{op}", "{out}", "{in0}", format = "npy" }
local binary = lb.command { python, "numpy_kernel.py", "div", "{out}", "{in0}", "{in1}", format = "npy" }

for _, op in ipairs { "asin", "ndtri" } do
  lb.case {
    name = op, op = op, type = "f32", kernel = unary, max_ulp = 4,
    inputs = gen.concat(gen.edges(), gen.uniform(0, 1, 100000)),
  }
end

lb.case {
  name = "div", op = "div", type = "f16", kernel = binary,
  inputs = { lb.tensor({ 300, 1 }, gen.random_bits(300)), lb.tensor({ 200 }, gen.random_bits(200)) },
}
