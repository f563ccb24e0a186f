-- Slices around every seam, pole, zero and binade edge, for good kernels and bad ones.
-- test_screens.py runs it with each oracle.
local lb = require "lastbit"
local gen = lb.gen
local library = lb.path_param("kernels", "")

local function kernels(...)
  local list = { ... }
  for _, name in ipairs { "garbage", "identity", "one-step" } do
    list[#list + 1] = lb.plugin(library, name)
  end
  return list
end

local function slices(points, reach, binade_reach, signs)
  local parts = {}
  for _, sign in ipairs(signs) do
    for _, x in ipairs(points) do
      parts[#parts + 1] = gen.around(sign * x, reach)
    end
    for power = -149, 127 do
      parts[#parts + 1] = gen.around(sign * 2.0 ^ power, binade_reach)
    end
  end
  return gen.concat(table.unpack(parts))
end

-- The inputs at which the result changes its binade are among the points.
lb.case {
  name = "asin", op = "asin", type = "f32", kernel = kernels({ "3510", max_ulp = 900 }, "tuned"),
  inputs = gen.concat(gen.range(0.3, 0.3004), gen.range(0x1.1p-70, 0x1.104p-70), gen.uniform(-1, 1, 3000),
    slices({ 0, 0x1p-13, 0.5, 0.56, 0.70710678, 1, math.sin(1), math.sin(0.5), math.sin(0.25) }, 1100, 3, { 1, -1 })),
}
lb.case {
  name = "ndtri", op = "ndtri", type = "f32", kernel = kernels({ "3510", tolerance = { rtol = 2e-7 } }, "tuned"),
  inputs = gen.concat(gen.range(0.3, 0.30015), gen.uniform(0, 1, 1000), gen.per_binade(1), slices(
    { 0, 0.075, 0.5, 0.925, 1, math.exp(-25), 4.8284667e-4, 0.15865525, 0.02275013, 3.1671242e-5, 6.2209606e-16 },
    500, 1, { 1 })),
}

local dense = slices({ 0, 0x1p-25, 0x1p-14, 0.5, 1.2345, 65504, 65520, 0x1p23, 0x1p31, 0x1p64, 3.4e38 },
  2500, 1, { 1, -1 })
for _, facts in ipairs {
  { "f32", "f16", "trunc", dense, { overflow = "inf", flush = "outputs" } },
  { "f32", "f16", "odd", dense }, { "f32", "bf16", "round", dense }, { "f32", "u32", "ceil", dense },
  { "f32", "i64", "floor", dense, { invalid_int = "any" } }, { "bf16", "f16", "rint", gen.all() },
  { "i32", "f32", "floor", gen.concat(gen.around(1 << 24, 5000), gen.around(-123456789, 5000)) },
  { "u64", "f32", "rint", gen.concat(gen.around(1 << 60, 3000), gen.around(0x7fffffc000000000, 3000)) },
} do
  lb.case {
    name = table.concat(facts, "/", 1, 3), op = "cast", type = facts[1], to = facts[2], mode = facts[3],
    kernel = kernels("3510"), contract = facts[5], inputs = gen.concat(facts[4], gen.edges(), gen.ties(5000)),
  }
end
lb.case {
  name = "round", op = "round", type = "f32", kernel = kernels("tuned"), inputs = gen.concat(dense, gen.ties(5000)),
}

-- Quotients by a power of two times 1 + i are exact, and many are ties.
lb.case {
  name = "div/c64", op = "div", type = "c64",
  kernel = { "tuned", "3510", { lb.plugin(library, "one-step"), max_ulp = 1.25, tolerance = { rtol = 1e-7 } } },
  inputs = gen.concat(gen.cross(gen.uniform(-9, 9, 90), gen.uniform(-2, 2, 90)),
    gen.cross(gen.random_bits(50), gen.random_bits(50)),
    gen.cross(gen.uniform(-9, 9, 400), gen.values { { 4, -4 }, { 3, 0 }, { 0, 0x1p127 }, { 0x1p-126, 0x1p-149 } })),
}

for _, type in ipairs { "f16", "f32", "f64", "i8", "u16", "i32", "i64" } do
  local inputs = gen.concat(gen.cross(gen.edges(), gen.edges()), gen.ties(6000),
    gen.cross(gen.values { 3 }, gen.around(7, 2500)), gen.cross(gen.random_bits(80), gen.random_bits(80)))
  lb.case { name = "div/" .. type, op = "div", type = type, kernel = kernels("tuned"), inputs = inputs }
  if type == "f32" then
    lb.case {
      name = "div/terms", op = "div", type = type, inputs = inputs,
      kernel = {
        { lb.plugin(library, "one-step"), max_ulp = 1.25, contract = { flush = "both", zero_sign = "any" } },
        { lb.plugin(library, "identity"), tolerance = { rtol = 0.5, atol = 1e-8 } },
      },
    }
  end
end
