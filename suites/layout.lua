-- Layouts: every pattern and element size, packed and unpacked.
-- Elements are random bits: counting bytes would repeat with the tiles, and hide a wrong stride.
local lb = require "lastbit"
local gen = lb.gen

local any_size, one_byte = { "u8", "f16", "f32", "i64" }, { "u8" }
local patterns = {
  nd = any_size, dn = any_size, nd_ext = any_size, dn_ext = any_size,
  nz = any_size, zn = any_size, zz = any_size,
  nn = one_byte, scale_a_nd = one_byte, scale_a_dn = one_byte, scale_b_nd = one_byte, scale_b_dn = one_byte,
}
local shapes = { { 1, 1 }, { 0, 6 }, { 6, 0 }, { 16, 31 }, { 17, 32 }, { 18, 50 }, { 34, 6 }, { 32, 64 }, { 130, 70 } }

-- These patterns hold pairs along one axis, and refuse an odd extent there.
local paired_axis = { nn = 1, scale_b_nd = 1, scale_a_dn = 2 }

---@param pattern string
---@param type string
---@param shape integer[]
---@param c0? integer
---@param status "ok"|"invalid"
local function case(pattern, type, shape, c0, status)
  local variant = c0 and "-c0-" .. c0 or ""
  for _, direction in ipairs { "pack", "unpack" } do
    lb.case {
      name = ("layout/%s/%s/%dx%d%s/%s"):format(pattern, type, shape[1], shape[2], variant, direction),
      op = "layout", type = type, pattern = pattern, c0 = c0, direction = direction, status = status,
      kernel = { "3510", "tuned" }, inputs = lb.tensor(shape, gen.random_bits(1 << 14)),
    }
  end
end

for pattern, types in pairs(patterns) do
  for _, type in ipairs(types) do
    for _, shape in ipairs(shapes) do
      local odd = paired_axis[pattern] and shape[paired_axis[pattern]] % 2 == 1
      case(pattern, type, shape, nil, odd and "invalid" or "ok")
    end
  end
end

for _, pattern in ipairs { "nz", "zn", "zz" } do
  for _, c0 in ipairs { 3, 8, 32 } do
    case(pattern, "f16", { 18, 50 }, c0, "ok")
  end
end
for _, pattern in ipairs { "nn", "scale_a_nd", "scale_a_dn", "scale_b_nd" } do
  case(pattern, "u8", { 18, 50 }, 2, "ok")
  case(pattern, "u8", { 18, 50 }, 4, "invalid")
end
