-- Stretches of sweeps, with good kernels and bad ones. test_screens.py runs it with each oracle.
--
-- A piece that may hold a record is judged as blocks, and records start afresh in each chunk. So
-- short calls, which cut a chunk into many pieces, are what lets most pieces be judged as such.
local lb = require "lastbit"
local gen = lb.gen
local library = lb.path_param("kernels", "")
local length, batch = 1 << 14, 32

local function plugin(name, label, options)
  return lb.plugin(library, name, { label = label, options = options, batch = batch })
end

local function shifted(steps)
  return plugin("shifted", "by " .. steps, { give = steps })
end

local function stretches(...)
  local parts = {}
  for i, first in ipairs { ... } do
    parts[i] = gen.bit_range(first, first + length - 1)
  end
  return gen.concat(table.unpack(parts))
end

local function function_case(op, first, ...)
  local kernels = {
    shifted(0), { shifted(1), max_ulp = 1.2 }, { shifted(-100), tolerance = { rtol = 8.3e-6 } },
    plugin("planted", "planted", { at = first + length - 777 }), ...,
  }
  lb.case { name = ("%s/%08x"):format(op, first), op = op, type = "f32", inputs = stretches(first), kernel = kernels }
end

-- The fourth holds an error less than 5e-7 above the edge of a bin.
for _, first in ipairs { 0x00400000, 0x1e400000, 0x37400000, 0x3f2a8000, 0xbf400001, 0x3f7ff000 } do
  function_case("asin", first, { "3510", max_ulp = 2 })
end
function_case("ndtri", 0x20400000, { "3510", max_ulp = 1 })
function_case("ndtri", 0x3e400000, { "3510", tolerance = { atol = 1e-7 } })
-- These errors lie on both sides of an edge between the layers of failing ranges.
function_case("log", 0x42400000, { shifted(3), max_ulp = 2.7 }, { shifted(-8192), max_ulp = 1 })
function_case("tanh", 0x43400000)
function_case("sqrt", 0x40100000) -- some roots are exact
-- These lie just above 1 and just below it, where a result may be on the other side.
function_case("exp", 0x2e400000)
function_case("exp", 0xb3400000)
function_case("cos", 0x30400000)
function_case("tanh", 0x41000000)
lb.case {
  name = "asin/flushed", op = "asin", type = "f32", inputs = stretches(0x00400000, 0x007ff000),
  kernel = {
    { plugin("constant", "inputs"), contract = { flush = "inputs" } },
    { plugin("constant", "outputs"), contract = { flush = "outputs" } },
    { shifted(3), contract = { flush = "both" } },
  },
}

-- libm's sqrt follows the mode, and its other functions often miss it.
local function directed_case(op, mode, first, ...)
  lb.case {
    name = ("%s/%s/%08x"):format(op, mode, first), op = op, type = "f32", mode = mode, inputs = stretches(first),
    kernel = { ... },
  }
end

for _, facts in ipairs {
  { "sqrt", "floor", 0x400fe000 }, { "sqrt", "ceil", 0x407fe000 }, -- exact roots, and a power of two
  { "log", "floor", 0x3e400000 }, -- negative results
  { "exp", "ceil", 0xc2b40000 }, { "exp", "trunc", 0x42b15000 }, -- subnormals, and overflow
  { "exp", "floor", 0x9e400000 }, { "tanh", "floor", 0x9e400000 }, -- a hair from 1, and from x
} do
  local op, mode, first = table.unpack(facts)
  directed_case(op, mode, first, shifted(0), { shifted(1), max_ulp = 1 }, { shifted(-1), max_rel = 4e-8 },
    { shifted(-3), max_ulp = 3.5 }, plugin("planted", "planted", { at = first + length - 777 }))
end
-- Here silu is a hair under x, and relu is x. The second has a power of two.
for _, facts in ipairs {
  { "silu", "floor", 0x44400000 }, { "silu", "ceil", 0x447fe000 }, { "relu", "trunc", 0x50400000 },
} do
  directed_case(facts[1], facts[2], facts[3], plugin("identity", "x"), { plugin("identity", "near"), max_ulp = 1 },
    plugin("identity", "under", { give = -1 }), { plugin("identity", "over", { give = 2 }), max_ulp = 2 })
end

-- Even errors hold no record, so these are judged in the longest pieces, and summed in closed form.
length, batch = 1 << 15, 1 << 15
function_case("asin", 0xb2400000)
function_case("asin", 0x05400000)

length, batch = 1 << 13, 1 << 9
for _, facts in ipairs {
  { "cast", "f32", "f16", "rint", 0x3f9ff000, 0x477fef00, 0x7f7fef00 },
  { "cast", "f32", "f16", "trunc", 0xc77fef00, 0x007fef00, contract = { overflow = "inf", flush = "both" } },
  { "cast", "f32", "f16", "ceil", 0x007fef00, contract = { flush = "inputs" } },
  { "cast", "f32", "i32", "floor", 0xc9400000, 0x4effef00, contract = { invalid_int = "any" } },
  { "cast", "f32", "u64", "round", 0x5e400000, 0x4a7fef00 },
  { "cast", "i32", "f32", "ceil", 0xc0400000, 0x7fffef00 },
  { "rint", "f32", nil, nil, 0xc9c00000, 0x5e400000 },
} do
  local first, flushed = facts[5], facts.contract and facts.contract.flush
  lb.case {
    name = ("%s/%s/%08x%s"):format(facts[1], facts[3] or "f32", first, flushed and "/flushed" or ""),
    op = facts[1], type = facts[2],
    to = facts[3], mode = facts[4], contract = facts.contract, inputs = stretches(table.unpack(facts, 5, 7)),
    kernel = {
      "3510", shifted(100), plugin("constant", "zero"), plugin("planted", "planted", { at = first + length - 777 }),
    },
  }
end
