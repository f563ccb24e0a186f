local lb = require "lastbit"
local gen = lb.gen

lb.case {
  name = "asin", op = "asin", type = "f32", max_ulp = 937,
  inputs = gen.values { 0.25, "0x3f3505c7", -1, "nan" },
}
lb.case {
  name = "cast", op = "cast", type = "f32", to = "f16", mode = "even", known = "a lost carry",
  inputs = gen.bits { 0x387fe000, 0x3f800000, 0x3dcccccd },
}
lb.case {
  name = "div", op = "div", type = "i32",
  inputs = { lb.tensor({ 2, 1 }, gen.values { -7, 7 }), lb.tensor({ 3 }, gen.values { 2, -2, 3 }) },
}
