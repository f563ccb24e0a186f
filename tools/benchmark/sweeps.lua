-- The sweeps that tools/benchmark/sweeps times. Names are op/from/to/kernel.
local lb = require "lastbit"

---@param op string
---@param from string
---@param to string
---@param name string
local function sweep(op, from, to, name)
  lb.case {
    name = table.concat({ op, from, to, name }, "/"),
    op = op, type = from, to = op == "cast" and to or nil, inputs = lb.gen.all(),
    kernel = name == "3510" and name or lb.plugin("../../build/tests/libkernels.so", name),
  }
end

sweep("ndtri", "f32", "f32", "3510")
for _, kernel in ipairs { "3510", "garbage", "identity", "one-step" } do
  sweep("asin", "f32", "f32", kernel)
end
sweep("cast", "f32", "f16", "garbage")
sweep("cast", "f32", "f16", "one-step")
for from, to in ("f32-f16 f32-bf16 f32-i32 f32-u32 f32-i64 f32-u64 i32-f16 i32-bf16 i32-f32 u32-f16 u32-bf16 u32-f32")
  :gmatch("(%w+)%-(%w+)") do
  sweep("cast", from, to, "3510")
end
