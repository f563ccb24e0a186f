-- The catalogue where its screen changes its method, for a good kernel and bad ones.
-- test_screens.py runs it with each oracle. -D scale=N makes the random samples N times as large.
local lb = require "lastbit"
local gen = lb.gen
local library = lb.path_param("kernels", "")
local scale = lb.param("scale", 1)

---@param name string
---@param op string
---@param type string
---@param inputs lastbit.Inputs
---@param kernels string[]
---@param rtol? number
local function case(name, op, type, inputs, kernels, rtol)
  local list = {}
  for i, kernel in ipairs(kernels) do
    list[i] = lb.plugin(library, kernel)
  end
  lb.case {
    name = name .. "/" .. op .. "/" .. type, op = op, type = type, inputs = inputs, kernel = list,
    max_ulp = 1, tolerance = rtol and { rtol = rtol },
  }
end

-- Inputs of every size, and at every edge.
for op in ([[exp exp2 expm1 log log2 log10 log1p sqrt rsqrt cbrt sin cos tan acos atan sinh cosh tanh
             asinh erf erfc erfinv]]):gmatch "%S+" do
  local inputs = gen.concat(
    gen.edges(), gen.uniform(-1, 2, 2000 * scale), gen.random_bits(2500 * scale), gen.around(0.3, 6000))
  case("scattered", op, "f32", inputs, { "libm" })
  case("unscreened/edges", op, "f64", gen.concat(gen.edges(), gen.random_bits(20 * scale)), { "garbage", "identity" })
end

-- Consecutive inputs. Each run is a case of its own, so that no larger error hides its figures.
for _, facts in ipairs {
  { "overflow", "exp", 88.72284 }, { "tie-at-zero", "exp2", -150 },
  { "least-error", "exp", -345.38776 }, { "least-error", "tanh", -173.04045 },
  { "beyond-mpfr", "exp", -3e38 }, { "beyond-mpfr", "sinh", -3e38 },
  { "nearly-one", "cos", 0x1p-100 }, { "nearly-one", "tanh", 60 }, { "level", "expm1", -1e30 },
  { "zero", "log", 1 }, { "zero", "acos", 1 }, { "zero", "sin", -math.pi }, { "pole", "tan", math.pi / 2 },
  { "exact", "sqrt", 4 }, { "subnormal", "cbrt", 0 }, { "seam", "sin", 1 }, { "huge", "cos", 16367173 * 0x1p72 },
} do
  case(facts[1], facts[2], "f32", gen.around(facts[3], 8192), { "libm", "one-step" }, 1e-7)
end

-- Exact results, and errors a hair from the tolerance or from a tie in their last digit.
case("unscreened/squares", "sqrt", "f32", gen.fn(1 << 14, function(i) return (i % 500) ^ 2 end), { "libm" })
case("unscreened/level", "expm1", "f32", gen.around(-1e30, 8192), { "one-step" }, 0x1p-23)
case("unscreened/level", "tanh", "bf16", gen.range(50, 1e6), { "garbage", "identity" })
case("unscreened/level", "tanh", "f64", gen.uniform(44, 1300, 300), { "garbage" })
case("unscreened/level", "erfc", "f16", gen.range(16, 100), { "garbage", "constant" })
