-- Cast: the device's 125 combinations of pair and mode, each with and without `sat`.
--
-- `tuned` must always be right. The 3510 departs in four ways (docs/cast.md). The first is a
-- contract. Each other has a case on inputs of its own, with an exact count that is derived here;
-- the remaining cases go round those inputs, and must be right.
local lb = require "lastbit"
local gen = lb.gen

local combinations = {}

---@param pairs_of_types string such as "f32-f16 f32-bf16"
---@param modes string[]
local function allow(pairs_of_types, modes)
  for from, to in pairs_of_types:gmatch("(%w+)%-(%w+)") do
    for _, mode in ipairs(modes) do
      combinations[#combinations + 1] = { from = from, to = to, mode = mode }
    end
  end
end

allow([[f16-i32 f16-u32 bf16-i32 bf16-u32 f32-i32 f32-u32 f32-i64 f32-u64
        i32-f16 u32-f16 i32-bf16 u32-bf16 i32-f32 u32-f32 i64-f32 u64-f32
        f16-bf16 f16-f32 bf16-f16 bf16-f32 f32-f16 f32-bf16]],
  { "rint", "round", "floor", "ceil", "trunc" })
allow("f32-f16", { "odd" })
allow("f32-i32 i32-f32 f32-i64 i64-f32 f32-f16 f32-bf16", { "even", "zero" })
allow("f16-f32 bf16-f32", { "none" })

local SIGN, INFINITY = 0x80000000, 0x7f800000
local FIRST_OVERFLOW = { f16 = { even = 0x477ff000, zero = 0x47800000 }, bf16 = { even = 0x7f7f8000, zero = INFINITY } }

--- A run of bit patterns on which the 3510 departs, and how many of its results are wrong.
---@alias Departure { name: string, reason: string, runs: integer[][], count: integer, max_ulp: integer }

---@param low integer
---@param high integer
---@return integer[][]
local function both_signs(low, high)
  return { { low, high }, { SIGN | low, SIGN | high } }
end

--- Departures 2 and 3, of the software modes from f32 to f16 and bf16.
---@return Departure[]
local function software_departures(to, mode, sat)
  local list = {
    { name = "minus-zero", reason = "the software modes turn -0 into +0", runs = { { SIGN, SIGN } }, count = 1,
      max_ulp = 0 },
  }
  if to == "f16" and mode == "even" then
    list[#list + 1] = {
      name = "lost-carry", reason = "the software mode loses the carry into the least normal",
      runs = both_signs(0x387fe000, 0x387fffff), count = 2 * 0x2000, max_ulp = 0x400,
    }
  end
  if sat then -- From the first magnitude that overflows, through the infinity and the NaNs.
    local first = FIRST_OVERFLOW[to][mode]
    list[#list + 1] = {
      name = "ignores-sat", reason = "the software modes ignore sat",
      runs = both_signs(first, SIGN - 1), count = 2 * (SIGN - first), max_ulp = 1,
    }
  end
  return list
end

--- Departure 4, from i32. In the binade with k bits too many, nearest-even goes up for half of
--- the values less half of the ties, and those are 1 in 2^k.
---@return Departure[]
local function nearest_departure()
  local count = 0
  for k = 1, 7 do
    count = count + (1 << 23 + k) // 2 - (1 << 23) // 2
  end
  return { {
    name = "rounds-to-nearest", reason = "zero from an integer rounds to nearest-even",
    runs = { { (1 << 24) + 1, (1 << 32) - (1 << 24) - 1 } }, count = 2 * count, max_ulp = 1,
  } }
end

---@param runs integer[][]
---@param most integer
---@return integer[][] runs of a longer run, only this many from each end
local function ends_of(runs, most)
  local ends = {}
  for _, run in ipairs(runs) do
    local long = run[2] - run[1] >= 2 * most
    ends[#ends + 1] = long and { run[1], run[1] + most - 1 } or nil
    ends[#ends + 1] = long and { run[2] - most + 1, run[2] } or run
  end
  return ends
end

---@param runs integer[][] sorted or not
---@return lastbit.Generator
local function from_runs(runs)
  local parts = {}
  for i, run in ipairs(runs) do
    parts[i] = gen.bit_range(run[1], run[2])
  end
  return gen.concat(table.unpack(parts))
end

---@param runs integer[][] of f32 bits, each of one sign
---@return integer count, integer specials the NaNs and the -0 among them
local function sizes(runs)
  local count, specials = 0, 0
  for _, run in ipairs(runs) do
    count = count + run[2] - run[1] + 1
    specials = specials + math.max(0, (run[2] & ~SIGN) - math.max((run[1] & ~SIGN) - 1, INFINITY))
      + (run[1] == SIGN and 1 or 0)
  end
  return count, specials
end

--- All 32-bit patterns but those of the departures.
---@param departures Departure[]
---@return integer[][]
local function the_rest(departures)
  local taken, rest, from = { { 1 << 32, 1 << 32 } }, {}, 0
  for _, departure in ipairs(departures) do
    table.move(departure.runs, 1, #departure.runs, #taken + 1, taken)
  end
  table.sort(taken, function(a, b) return a[1] < b[1] end)
  for _, run in ipairs(taken) do
    rest[#rest + 1] = from < run[1] and { from, run[1] - 1 } or nil
    from = run[2] + 1
  end
  return rest
end

--- On and beside the boundaries of f16 and bf16, inside some runs of f32 bits.
---@param runs integer[][]
---@return lastbit.Generator
local function ties_within(runs)
  local bits = {}
  for _, run in ipairs(runs) do
    for _ = 1, 600 do
      local dropped = math.random(13, 24)
      local tie = math.random(run[1], run[2]) >> dropped << dropped | math.random(0, 1) << dropped - 1
      bits[#bits + 1] = math.max(run[1], math.min(run[2], tie + math.random(-1, 1)))
    end
  end
  return gen.concat(gen.bits(bits), from_runs(ends_of(runs, 64)))
end

local function declare(from, to, mode, sat)
  local software = mode == "even" or mode == "zero"
  local half = to == "f16" or to == "bf16"
  -- Departure 1 shows only where the reference rounds toward zero, and only in f16.
  local overflows = to == "f16" and not sat and mode ~= "rint" and mode ~= "round" and mode ~= "even"
  local device = { "3510", contract = overflows and { overflow = "inf" } or nil }
  -- In the nightly sweeps, `sat` is repeated only where it can change a result.
  local sweeps = not sat or (half and from ~= "i32" and from ~= "u32") or to == "f16"

  local function case(name, inputs, kernel, level)
    if level ~= "nightly" or sweeps then
      lb.case {
        name = ("cast/%s-%s/%s%s/%s"):format(from, to, mode, sat and "-sat" or "", name),
        op = "cast", type = from, to = to, mode = mode, sat = sat,
        kernel = kernel or { device, "tuned" }, inputs = inputs, level = level,
      }
    end
  end

  ---@param departure Departure
  ---@param count integer
  ---@param specials integer
  local function known(departure, count, specials)
    return { {
      "3510", known = departure.reason, known_count = count, known_special = specials,
      known_max_ulp = departure.max_ulp,
    }, "tuned" }
  end

  local edges = gen.concat(gen.edges(), gen.ties(150))
  local hard = gen.concat(gen.ties(6000), gen.per_binade(8), gen.random_bits(2000))

  if software and half then
    local departures = software_departures(to, mode, sat)
    case("edges", gen.concat(edges, hard), "tuned")
    case("ties", ties_within(the_rest(departures)))
    case("rest", from_runs(the_rest(departures)), nil, "nightly")
    for _, departure in ipairs(departures) do
      local ends = ends_of(departure.runs, 0x2000)
      case(departure.name, from_runs(ends), known(departure, sizes(ends)))
      if sizes(ends) < departure.count then
        case(departure.name .. "-all", from_runs(departure.runs), known(departure, sizes(departure.runs)), "nightly")
      end
    end
  elseif mode == "zero" and to == "f32" then
    local departure = nearest_departure()[1]
    case("edges", gen.concat(edges, hard), "tuned")
    case("short", gen.concat(gen.around(0, 100), gen.uniform(-(1 << 24), 1 << 24, 2000),
      gen.values { 1 << 24, -(1 << 24), 0x7fffff80, -(1 << 31) }))
    -- From 2^24 one bit is dropped, and nearest-even goes up for one value in four.
    case(departure.name, gen.concat(gen.range(1 << 24, (1 << 24) + 999), gen.range(-(1 << 24) - 999, -(1 << 24))),
      known(departure, 500, 0))
    if from == "i32" then
      case("rest", from_runs(the_rest { departure }), nil, "nightly")
      case(departure.name .. "-all", from_runs(departure.runs), known(departure, departure.count, 0), "nightly")
    else
      case("sample", gen.concat(gen.ties(1 << 24), gen.per_binade(1 << 17)), "tuned", "nightly")
    end
  else
    case("edges", edges)
    if from == "f16" or from == "bf16" then
      case("all", gen.all())
    elseif from == "i64" or from == "u64" then
      case("ties", hard)
      case("sample", gen.concat(gen.ties(1 << 24), gen.per_binade(1 << 17)), nil, "nightly")
    else
      case("ties", hard)
      case("all", gen.all(), nil, "nightly")
    end
  end
end

for _, combination in ipairs(combinations) do
  declare(combination.from, combination.to, combination.mode, false)
  declare(combination.from, combination.to, combination.mode, true)
end

-- What the device lacks, the built-in kernels refuse.
for _, lacking in ipairs { { "f32", "bf16", "odd" }, { "f32", "f16", "none" }, { "i64", "f16", "rint" } } do
  lb.case {
    name = ("cast/%s-%s/%s/refused"):format(table.unpack(lacking)),
    op = "cast", type = lacking[1], to = lacking[2], mode = lacking[3], inputs = gen.values { 1, 2 },
    kernel = { { "3510", status = "invalid" }, { "tuned", status = "invalid" } },
  }
end
