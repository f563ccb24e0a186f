-- Two bf16 matrices on their way through the 3510: quantized to MX, laid out, and multiplied
-- (docs/layout.md).
--
-- A quantizer is judged bit for bit, so the next steps can start from its right results.
local lb = require "lastbit"
local gen = lb.gen

local M, K, N, BLOCK = 40, 160, 24, 32 -- no whole tiles, and an odd count of blocks
local ELEMENTS = { { "e4m3fn", largest = 448 }, { "e2m1", largest = 6, packed = true } }

--- Each side of the product, with the axis of k, and the device's layouts.
local SIDES = {
  { name = "a", rows = M, cols = K, axis = 1, data = "nz", scale = "zz:2" },
  { name = "b", rows = K, cols = N, axis = 0, data = "zn", scale = "nn" },
}

---@param x number
---@return number power The largest power of two that is not above it.
local function binade(x)
  return 2 ^ math.floor(math.log(x, 2))
end

---@param side table
---@param element table
---@return table x, table data, table scale As tensors, by the rule `floor`.
local function quantized(side, element)
  local down, across = side.axis == 0 and BLOCK or 1, side.axis == 1 and BLOCK or 1
  local rows, cols = side.rows // down, side.cols // across
  local x, block_of, scale = {}, {}, {}
  for i = 1, side.rows * side.cols do
    local block = (i - 1) // side.cols // down * cols + (i - 1) % side.cols // across + 1
    local whole = 32 + i * 7919 % 224 -- it has bf16's 8 bits
    x[i], block_of[i] = (i * i % 7 < 2 and -whole or whole) * 2 ^ (block * 5 % 9 - 12), block
    scale[block] = math.max(scale[block] or 0, binade(math.abs(x[i])) / binade(element.largest))
  end
  local data = gen.fn(#x, function(i)
    return math.max(-element.largest, math.min(x[i] / scale[block_of[i]], element.largest))
  end)
  local shape = { side.rows, side.cols }
  return lb.tensor(shape, gen.values(x)), lb.tensor(shape, data), lb.tensor({ rows, cols }, gen.values(scale))
end

for _, element in ipairs(ELEMENTS) do
  local to, types, inputs, layouts = element[1], {}, {}, { out = "nz:16" }
  for _, side in ipairs(SIDES) do
    local x, data, scale = quantized(side, element)
    lb.case {
      name = ("%s/quantize-%s"):format(to, side.name), op = "mx_quantize", type = "bf16", to = to,
      axis = side.axis, packed = element.packed, layouts = { data = side.data, scale = side.scale },
      kernel = { "3510", "tuned" }, inputs = x,
    }
    table.move({ to, "e8m0" }, 1, 2, #types + 1, types)
    table.move({ data, scale }, 1, 2, #inputs + 1, inputs)
    layouts[side.name], layouts[side.name .. "_scale"] = side.data, side.scale
  end
  for _, padding in ipairs { "zeros", "poison" } do
    lb.case {
      name = ("%s/product/%s"):format(to, padding), op = "scaled_matmul", type = types, packed = element.packed,
      layouts = layouts, padding = padding, kernel = "3510", inputs = inputs,
    }
  end
  lb.case {
    name = to .. "/product/families", op = "scaled_matmul", type = types, packed = element.packed,
    layouts = layouts, padding = "poison", kernel = "3510", families = { "normal", "short" },
  }
end
