-- Round, Rint, Floor, Ceil and Trunc: every result must be right.
local lb = require "lastbit"
local gen = lb.gen

local edges = gen.concat(gen.edges(), gen.ties(300))

for _, op in ipairs { "round", "rint", "floor", "ceil", "trunc" } do
  for _, facts in ipairs {
    { "f16", "edges", edges },
    { "f16", "all", gen.all() },
    { "bf16", "edges", edges },
    { "bf16", "all", gen.all() },
    { "f32", "edges", edges },
    { "f32", "ties", gen.concat(gen.ties(50000), gen.per_binade(32)) },
    { "f32", "all", gen.all(), "nightly" },
  } do
    lb.case {
      name = op .. "/" .. facts[1] .. "/" .. facts[2],
      op = op, type = facts[1], kernel = { "3510", "tuned" }, inputs = facts[3], level = facts[4],
    }
  end
end
