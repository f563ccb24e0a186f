-- The sweeps that tools/benchmark/formulas times. Names are type/op.
local lb = require "lastbit"
local gen = lb.gen

-- With -D stride=N, a sweep of pairs takes only every Nth first input.
local stride = lb.param("stride", 1)

---@param name string
local function kernel(name)
  return lb.symbol("../../build/tools/benchmark/libformula_kernels.so", "my_" .. name, "array")
end

lb.case { name = "f32/asin", op = "asin", type = "f32", inputs = gen.all(), kernel = "3510" }
for _, op in ipairs { "gelu", "silu", "softplus", "mish", "tanh" } do
  lb.case { name = "f32/" .. op, op = op, type = "f32", inputs = gen.all(), kernel = kernel(op) }
end
for _, op in ipairs { "gelu", "silu", "tanh" } do
  lb.case {
    name = "f32/d_" .. op, op = ("d(%s(x), x)"):format(op), type = "f32", inputs = gen.all(),
    kernel = kernel(op .. "_slope"),
  }
end
lb.case { name = "f32/formula", op = "x*tanh(softplus(x))", type = "f32", inputs = gen.all(), kernel = kernel "mish" }

local firsts = {}
for bits = 0, 0xffff, stride do
  firsts[#firsts + 1] = bits
end
for _, op in ipairs { "add", "mul", "pow", "atan2", "hypot" } do
  lb.case {
    name = "f16/" .. op, op = op, type = "f16", inputs = gen.cross(gen.bits(firsts), gen.all()), kernel = kernel(op),
  }
end
