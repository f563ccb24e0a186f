-- The sweeps that tools/benchmark/formulas and pairs time. Names are type/op.
local lb = require "lastbit"
local gen = lb.gen

---@param name string
local function kernel(name)
  return lb.symbol("../../build/tools/benchmark/libformula_kernels.so", "my_" .. name, "array")
end

lb.case { name = "f32/asin", op = "asin", type = "f32", inputs = gen.all(), kernel = "3510" }
for _, op in ipairs { "gelu", "silu", "softplus", "mish", "tanh", "sqrt" } do
  lb.case { name = "f32/" .. op, op = op, type = "f32", inputs = gen.all(), kernel = kernel(op) }
end
for _, op in ipairs { "gelu", "silu", "tanh" } do
  lb.case {
    name = "f32/d_" .. op, op = ("d(%s(x), x)"):format(op), type = "f32", inputs = gen.all(),
    kernel = kernel(op .. "_slope"),
  }
end
lb.case { name = "f32/formula", op = "x*tanh(softplus(x))", type = "f32", inputs = gen.all(), kernel = kernel "mish" }

for _, type in ipairs { "f16", "bf16" } do
  for _, op in ipairs { "add", "mul", "div", "pow", "atan2", "hypot" } do
    lb.case {
      name = type .. "/" .. op, op = op, type = type, inputs = gen.cross(gen.all(), gen.all()),
      kernel = kernel(type .. "_" .. op), max_ulp = 1,
    }
  end
end
