-- Sweeps the CUDA plugin. The budgets are CUDA 13.0's worst errors on an H100, rounded up.
local lb = require "lastbit"

local cuda = lb.plugin(lb.path_param("lib", "../build/examples/libcuda_plugin.so"), "cuda", { batch = 1 << 20 })

for name, case in pairs {
  asin = { op = "asin", max_ulp = 1.36 },
  ndtri = { op = "ndtri", max_ulp = 4.84, contract = { zero_sign = "any" } },
  ["f16-rint"] = { op = "cast", to = "f16" },
  ["f16-trunc"] = { op = "cast", to = "f16", mode = "trunc" },
  ["bf16-rint"] = { op = "cast", to = "bf16" },
} do
  case.name, case.type, case.kernel, case.inputs = "cuda/" .. name, "f32", cuda, lb.gen.all()
  lb.case(case)
end
