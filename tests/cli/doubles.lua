-- Results in f64, over all their range and under each kind of bound. test_screens.py runs it with
-- each oracle. -D ops=a,b,... adds those functions of the host's libm.
local lb = require "lastbit"
local gen = lb.gen
local library = lb.path_param("kernels", "")

local count = 1 << 14 -- fewer inputs would get no screen

---@param symbol string
local function libm(symbol)
  return lb.symbol("libm.so.6", symbol, "scalar")
end

---@param name string
---@param op string
---@param inputs lastbit.Inputs
---@param terms? table
local function case(name, op, inputs, terms)
  local fields = { name = name .. "/" .. op, op = op, type = "f64", inputs = inputs, kernel = libm(op) }
  for key, value in pairs(terms or { max_ulp = 0.501 }) do
    fields[key] = value
  end
  lb.case(fields)
end

---@param low number
---@param high number
local function scattered(low, high)
  return gen.concat(gen.uniform(low, high, count), gen.random_bits(500), gen.edges())
end

case("range", "exp", scattered(-750, 712))
case("subnormal", "exp", gen.uniform(-746, -706, count))
case("overflow", "exp", gen.around(709.782712893384, count // 2))
case("range", "log", gen.concat(gen.random_bits(count), gen.around(1, 2500), gen.edges()))
case("floor", "sin", scattered(-10, 10), { mode = "floor", max_ulp = 0.75 })
case("relative", "atan", scattered(-4, 4), { max_rel = 1e-16, flags = true })
case("garbage", "sqrt", scattered(0, 4), { kernel = { libm "sqrt", lb.plugin(library, "garbage") }, max_ulp = 1 })
case("range", "pow", { gen.uniform(0, 8, count), gen.uniform(-400, 400, count) })
case("range", "hypot", gen.concat(gen.random_bits(count)), { tolerance = { rtol = 1e-16 } })
case("whole", "rint", scattered(-4, 4), { kernel = { libm "rint", libm "floor" } })

-- Every error is too small for the screen's digits.
case("blunt", "exp", gen.uniform(-2500, -1400, count))

for op in lb.param("ops", ""):gmatch "[^,]+" do
  case("more", op, gen.concat(scattered(-6, 6), gen.uniform(-1, 1, 4000), gen.per_binade(1)))
end
