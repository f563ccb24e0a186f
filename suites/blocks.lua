-- The block-scaled kernels, on their default inputs (docs/blocks.md).
--
-- `tuned` must keep every value. The 3510 loses some (docs/blocks.md): a clause allows the
-- blocks that it flushes, and its other departures are known.
local lb = require "lastbit"

local RULES = { "floor", "ceil", "even", "rceil" }
local ELEMENTS = { "e4m3fn", "e5m2", "e2m1", "e1m2", "e2m3", "e3m2", "e4m3fnuz", "e5m2fnuz" }
local PACKS = { e2m1 = true, e1m2 = true }
local FEW = { "normal", "zeros", "tiny", "specials", "short" }
local EVERY_MAXIMUM = { "normal", "zeros", "tiny", "specials", "short", "maxima" }

--- The device's rules, for each type of elements.
local DEVICE = {
  e4m3fn = { floor = true, rceil = true }, e5m2 = { floor = true, rceil = true },
  e2m1 = { floor = true, rceil = true }, e1m2 = { floor = true },
}

---@param from string
---@param to string
---@param rule string
---@param mode string
---@return table
local function device(from, to, rule, mode)
  local outputs
  if to == "e2m1" and rule == "rceil" and from ~= "bf16" then
    outputs = { scale = { known = "rceil sees the maximum as a bf16", known_special = 0, known_max_ulp = 1 } }
  elseif mode == "floor" and from ~= "f16" then
    outputs = { data = { known = "a negative element underflows to -0", known_special = 0, known_max_ulp = 1 } }
  end
  return { "3510", contract = (PACKS[to] or rule == "floor") and { flush = "outputs" } or nil, outputs = outputs }
end

---@param name string
---@param case table Its fields, but for those that follow from them.
local function quantize(name, case)
  local on_device = (DEVICE[case.to] or {})[case.rule]
  case.name = ("mx_quantize/%s-%s/%s/%s"):format(case.type, case.to, case.rule, name)
  case.op, case.packed = "mx_quantize", PACKS[case.to]
  case.kernel = on_device and { device(case.type, case.to, case.rule, case.mode), "tuned" } or "tuned"
  lb.case(case)
end

for i, to in ipairs(ELEMENTS) do
  for k, rule in ipairs(RULES) do
    local is_usual = (DEVICE[to] or {})[rule]
    for _, from in ipairs { "bf16", "f16", "f32" } do
      local is_quick = from == "f32" and (is_usual or i % 4 + 1 == k) or from == "bf16" and i % 2 == 1 and is_usual
        or to == "e2m1" and rule == "rceil"
      quantize("maxima", { type = from, to = to, rule = rule, families = EVERY_MAXIMUM,
                           level = is_quick and "quick" or "nightly" })
      if from ~= "f32" and (to == "e4m3fn" or to == "e2m1") and is_usual then
        quantize("pairs", { type = from, to = to, rule = rule, families = "pairs", level = "nightly" })
      end
    end
  end
end
for _, mode in ipairs { "round", "floor" } do
  quantize(mode, { type = "bf16", to = "e2m1", rule = "floor", mode = mode, families = FEW })
end
quantize("columns", { type = "bf16", to = "e4m3fn", rule = "rceil", axis = 0, families = FEW })
quantize("block-64", { type = "f16", to = "e2m1", rule = "floor", block = 64, families = FEW })

for _, case in ipairs {
  { type = { "e4m3fn", "e8m0" }, to = "bf16" }, { type = { "e5m2", "e8m0" }, to = "f32", axis = 0 },
  { type = { "e2m1", "e8m0" }, to = "f16", packed = true }, { type = { "i8", "f32" }, to = "f32", block = "row" },
  { type = { "e2m1", "e4m3fn", "f32" }, to = "bf16", packed = true },
  { type = { "e4m3fn", "f32" }, to = "bf16", block = { 8, 16 } },
} do
  case.name = ("dequantize/%s/%s"):format(table.concat(case.type, "-"), case.to)
  case.op, case.kernel = "dequantize", { "3510", "tuned" }
  lb.case(case)
end

for i, pair in ipairs { { "e4m3fn", "e5m2" }, { "e2m1", "e2m1" }, { "e4m3fn", "e4m3fn" }, { "e1m2", "e2m1" } } do
  lb.case {
    name = "scaled_matmul/" .. table.concat(pair, "-"), level = i <= 2 and "quick" or "nightly",
    op = "scaled_matmul", type = { pair[1], "e8m0", pair[2], "e8m0" }, packed = PACKS[pair[1]], kernel = "3510",
  }
end
