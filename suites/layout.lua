-- Layouts: every pattern and element size, in both directions, alone and in batches.
-- Elements are random bits: counting bytes would repeat with the tiles, and hide a wrong stride.
local lb = require "lastbit"
local gen = lb.gen

local any_size, one_byte = { "u8", "f16", "f32", "i64" }, { "u8" }
local patterns = {
  nd = any_size, dn = any_size, nd_ext = any_size, dn_ext = any_size,
  nz = any_size, zn = any_size, zz = any_size,
  nn = one_byte, scale_a_nd = one_byte, scale_a_dn = one_byte, scale_b_nd = one_byte, scale_b_dn = one_byte,
  swizzle_128x4 = one_byte,
}
local shapes = { { 1, 1 }, { 0, 6 }, { 6, 0 }, { 16, 31 }, { 17, 32 }, { 18, 50 }, { 34, 6 }, { 32, 64 }, { 130, 70 } }

-- These patterns hold pairs along one axis, and refuse an odd extent there.
local paired_axis = { nn = 1, scale_b_nd = 1, scale_a_dn = 2 }

---@param pattern string
---@param type string
---@param shape integer[]
---@param c0? integer
---@param status "ok"|"invalid"
---@param more? { packed?: boolean, level?: string }
local function case(pattern, type, shape, c0, status, more)
  more = more or {}
  local variant = (c0 and "-c0-" .. c0 or "") .. (more.packed and "-packed" or "")
  for _, direction in ipairs { "pack", "unpack" } do
    lb.case {
      name = ("layout/%s/%s/%s%s/%s"):format(pattern, type, table.concat(shape, "x"), variant, direction),
      op = "layout", type = type, pattern = pattern, c0 = c0, direction = direction, status = status,
      packed = more.packed, level = more.level,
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

-- Whole tiles of NVIDIA's scales, and one row and column more.
for _, shape in ipairs { { 256, 8 }, { 2, 257, 9 } } do
  case("swizzle_128x4", "e4m3fn", shape, nil, "ok")
end
case("swizzle_128x4", "f16", { 128, 4 }, nil, "invalid")

-- Batches, and the small floats. An odd area starts the next matrix in the middle of a byte.
for pattern, types in pairs(patterns) do
  local scales = types == one_byte
  for _, shape in ipairs { { 3, 4, 20 }, { 2, 3, 18, 70 }, { 0, 4, 4 } } do
    case(pattern, scales and "e8m0" or "f16", shape, nil, "ok")
  end
  case(pattern, "e2m1", { 4, 4 }, nil, scales and "invalid" or "ok")
  case(pattern, scales and "e8m0" or "e4m3fn", { 3, 510, 1030 }, nil, "ok", { level = "nightly" })
  if not scales then
    case(pattern, "e4m3fn", { 2, 17, 70 }, nil, "ok")
    for _, shape in ipairs { { 3, 17, 33 }, { 2, 18, 130 }, { 130, 260 } } do
      case(pattern, "e2m1", shape, nil, "ok", { packed = true })
    end
    case(pattern, "e1m2", { 3, 510, 1030 }, nil, "ok", { packed = true, level = "nightly" })
  end
end

-- Most of these leave channels over in their last block, which must be zeroed.
for _, shape in ipairs { { 2, 20, 3, 5 }, { 1, 64, 4, 8 }, { 2, 67, 12, 12 }, { 2, 1, 3, 1, 1 }, { 2, 0, 3, 5 } } do
  for _, type in ipairs { "f16", "f32", "e4m3fn", "e2m1" } do
    case("nc1hwc0", type, shape, nil, "ok")
  end
  case("nc1hwc0", "f32", shape, 16, "ok")
  case("nc1hwc0", "e2m1", shape, nil, "ok", { packed = true })
  case("nc1hwc0", "e2m1", shape, 3, "ok", { packed = true })
end
case("nc1hwc0", "f16", { 8, 250, 28, 28 }, nil, "ok", { level = "nightly" })
