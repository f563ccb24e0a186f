-- The sweeps that tools/benchmark/sweeps times. Names are op/from/to/kernel, or end with a mode.
local lb = require "lastbit"

local SPOILED = "../../build/tools/benchmark/libspoiled.so"

-- `good` and `100-off` are one kernel, which adds so many steps to the tuned one's results.
local kernels = {
  ["3510"] = "3510",
  tuned = "tuned",
  good = lb.plugin(SPOILED, "shifted", { options = { give = 0 } }),
  ["100-off"] = lb.plugin(SPOILED, "shifted", { options = { give = 100 } }),
  garbage = lb.plugin(SPOILED, "garbage"),
}

---@param op string
---@param from string
---@param to string
---@param name string
local function sweep(op, from, to, name)
  lb.case {
    name = table.concat({ op, from, to, name }, "/"),
    op = op, type = from, to = op == "cast" and to or nil, inputs = lb.gen.all(), kernel = kernels[name],
  }
end

sweep("asin", "f32", "f32", "3510")
sweep("ndtri", "f32", "f32", "3510")
for from, to in ("f32-f16 f32-bf16 f32-i32 f32-u32 f32-i64 f32-u64 i32-f16 i32-bf16 i32-f32 u32-f16 u32-bf16 u32-f32")
  :gmatch("(%w+)%-(%w+)") do
  sweep("cast", from, to, "3510")
end
for _, to in ipairs { "e4m3fn", "e8m0", "e2m1", "hifloat8" } do
  sweep("cast", "f32", to, "tuned")
end
for _, name in ipairs { "good", "100-off", "garbage" } do
  sweep("asin", "f32", "f32", name)
  sweep("cast", "f32", "f16", name)
end
for _, mode in ipairs { "rint", "floor", "ceil", "trunc" } do
  lb.case {
    name = "sqrt/f32/f32/" .. mode, op = "sqrt", type = "f32", mode = mode, inputs = lb.gen.all(),
    kernel = lb.symbol("../../build/tools/benchmark/libformula_kernels.so", "my_sqrt", "array"),
  }
end
