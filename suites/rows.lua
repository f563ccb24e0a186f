-- Sums, softmax, a norm, matmul and attention, as examples/rows.c computes them. No case has a
-- budget: each result must lie in its band, which docs/tensors.md explains.
local lb = require "lastbit"
local gen = lb.gen

local plain = lb.plugin("liblastbit_rows.so", "plain")

for _, facts in ipairs {
  { "sum" },
  { "softmax", sizes = { n = { 1, 7, 33, 257, 1001 } } },
  { "rms_norm", sizes = { n = { 1, 7, 33, 257, 1001 } } },
  { "matmul" },
  { "attention", sizes = { s = { 1, 7, 33, 100 } } },
} do
  for _, type in ipairs { "f32", "bf16" } do
    lb.case {
      name = facts[1] .. "/" .. type .. "/families",
      op = facts[1], type = type, kernel = plain, inputs = gen.families(), sizes = facts.sizes,
    }
  end
end

lb.case {
  name = "softmax/f32/tail",
  op = "softmax", type = "f32", inputs = gen.families(), families = { "normal" }, sizes = { n = { 32, 37, 100 } },
  kernel = {
    { plain, invariant = true },
    {
      lb.plugin("liblastbit_rows.so", "no-tail"),
      known = "made to show a fault: it writes only whole vectors of 8, and leaves zeros in the rest of a row",
      known_special = 0, known_max_ulp = 2 ^ 24,
    },
  },
}
