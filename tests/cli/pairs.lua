-- Pairs of 16-bit inputs whose second counts up, which are judged in strips.
-- With -D skewed=1 one pair moves from the end to the front, and then no block is whole strips.
local lb = require "lastbit"
local gen = lb.gen
local library = lb.path_param("kernels", "")
local skewed, few = lb.param("skewed", 0) == 1, lb.param("few", 0) == 1

-- A chunk is 65,536 pairs. Each x is followed by smaller ones, whose results set few records.
local function inputs(xs, ys)
  local parts = {}
  for _, x in ipairs(xs) do
    for _, y in ipairs(ys) do
      parts[#parts + 1] = gen.cross(gen.bits { x + 3, x + 2, x + 1, x }, gen.bit_range(y, y + 2047))
    end
  end
  table.insert(parts, skewed and 1 or #parts + 1, gen.cross(gen.bits { 0x7fff }, gen.bits { 0x7fff }))
  return gen.concat(table.unpack(parts))
end

local function kernel(options, label)
  return lb.plugin(library, "pairs", { options = options, label = label, batch = 65536 })
end

-- Zeros, subnormals, a power of two and what is below it, the largest values, infinities and NaNs.
local xs = {
  f16 = { 0x4155, 0xbbfe, 0x8000, 0x0c2b, 0x7bfd, 0xd400, 0x03fe, 0x34f1 },
  bf16 = { 0x4155, 0xbf7e, 0x8000, 0x0c2b, 0x7f7d, 0xc480, 0x007e, 0x3a71 },
}
local ys = { 0x7800, 0xc000, 0x4000, 0x3800, 0xb800, 0x3000, 0x8000, 0x0000 }

for _, type in ipairs { "f16", "bf16" } do
  for _, op in ipairs(few and { type == "f16" and "pow" or "add" }
    or { "add", "sub", "mul", "div", "pow", "hypot", "atan2", "swiglu", "x*d(tanh(y), y)" }) do
    lb.case {
      name = type .. "/" .. op, op = op, type = type, max_ulp = 1, repeats = false,
      inputs = inputs(few and { table.unpack(xs[type], 1, 4) } or xs[type], ys),
      kernel = few and kernel { every = 2000 } or { kernel {}, kernel({ every = 300 }, "spoiled") },
    }
  end
end

for name, fields in pairs(few and {} or {
  contract = { contract = { flush = "both", zero_sign = "any", overflow = "any", nonfinite = "any" } },
  floor = { mode = "floor" },
  mixed = { to = "bf16" },
  sat = { sat = true },
  regions = { spec = { { where = "y < 0", max_ulp = 2 }, { max_ulp = 0.5 } } },
  weak = { max_abs = 1e30, contract = { nonfinite = "any", overflow = "any", zero_sign = "any" }, kernel = kernel {} },
  planted = { kernel = kernel { at = 0x41553abc } },
}) do
  fields.name, fields.op, fields.type, fields.inputs = name, "mul", "f16", inputs(xs.f16, ys)
  fields.kernel = fields.kernel or kernel { every = 300 }
  fields.repeats = false
  lb.case(fields)
end
