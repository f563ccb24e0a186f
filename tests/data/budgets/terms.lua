-- Rows under each kind of terms. Their kernels are built in, so they are the same on any machine.
local lb = require "lastbit"
local gen = lb.gen

local function case(name, fields)
  fields.name, fields.op, fields.type = name, fields.op or "asin", fields.type or "f32"
  fields.inputs = fields.inputs or gen.concat(gen.edges(), gen.uniform(-1, 1, 200))
  lb.case(fields)
end

for _, standard in ipairs { "vulkan", "opencl", "wgsl" } do
  for _, type in ipairs { "f16", "f32" } do
    case(standard .. "/div/" .. type, { op = "div", type = type, standard = standard, inputs = gen.edges() })
  end
end
case("opencl/asin", { kernel = "tuned", standard = "opencl" })
case("own/figure", { max_ulp = 936.837859, inputs = gen.values { 0.25, "0x3f3505c7" } })
case("own/spec", { spec = { { where = "abs(x) < 0.25", max_ulp = 2 }, { where = "x > 0.9", any = true },
                        { max_ulp = 4, max_abs = "2^-13" } } })
case("own/tolerance", { tolerance = { rtol = 1e-6, share = 0.5 } })
case("own/contract", { op = "cast", to = "f16", mode = "trunc", contract = { flush = "both", overflow = "inf" },
                   inputs = gen.edges() })
case("idle", { op = "div", standard = "vulkan", inputs = { gen.values { 1, 2 }, gen.values { 3e38, -2e38 } } })
