---@meta lastbit
-- The types of the module `lastbit`, for the Lua language server. Add this folder to its setting
-- `workspace.library`.

---Rounded once into the case's type. A string of hex digits, such as "0x3f800000", is bits.
---@alias lastbit.Real number|string
---A complex value is `{ re, im }`.
---@alias lastbit.Value lastbit.Real|lastbit.Real[]

---@alias lastbit.Integer "i8"|"i16"|"i32"|"i64"|"u8"|"u16"|"u32"|"u64"
---@alias lastbit.Small "e4m3fn"|"e5m2"|"e4m3fnuz"|"e5m2fnuz"|"e8m0"|"e2m1"|"e1m2"|"e2m3"|"e3m2"|"hifloat8"
---@alias lastbit.Type "f16"|"bf16"|"f32"|"f64"|"c32"|"c64"|"c128"|"bool"|lastbit.Integer|lastbit.Small|string
---@alias lastbit.Mode "rint"|"floor"|"ceil"|"round"|"trunc"|"odd"|"even"|"zero"|"none"
---@alias lastbit.Abi "scalar"|"array"|"v128"|"v256"|"v512"
---@alias lastbit.Operand "in0"|"in1"|"in2"|"in3"|"in4"|"in5"|"in6"|"in7"|"out"|"out1"|"out2"|"out3"
---@alias lastbit.Op
---| "ndtri"
---| "asin"
---| "cast"
---| "round"
---| "rint"
---| "floor"
---| "ceil"
---| "trunc"
---| "div"
---| "layout"
---| "exp"
---| "exp2"
---| "expm1"
---| "log"
---| "log2"
---| "log10"
---| "log1p"
---| "sqrt"
---| "rsqrt"
---| "cbrt"
---| "sin"
---| "cos"
---| "tan"
---| "acos"
---| "atan"
---| "asinh"
---| "acosh"
---| "atanh"
---| "sinh"
---| "cosh"
---| "tanh"
---| "erf"
---| "erfc"
---| "erfinv"
---| "sigmoid"
---| "silu"
---| "gelu"
---| "gelu_tanh"
---| "softplus"
---| "mish"
---| "elu"
---| "selu"
---| "celu"
---| "log_sigmoid"
---| "softsign"
---| "hardsigmoid"
---| "hardswish"
---| "relu"
---| "leaky_relu"
---| "swiglu"
---| "logit"
---| "reciprocal"
---| "exp10"
---| "sinpi"
---| "cospi"
---| "erfcx"
---| "ndtr"
---| "lgamma"
---| "tgamma"
---| "digamma"
---| "i0"
---| "pow"
---| "atan2"
---| "hypot"
---| "logaddexp"
---| "xlogy"
---| "lerp"
---| "abs"
---| "neg"
---| "sign"
---| "square"
---| "add"
---| "sub"
---| "mul"
---| "min"
---| "max"
---| "fma"
---| "floor_div"
---| "trunc_div"
---| "fmod"
---| "floor_mod"
---| "sincos"
---| "modf"
---| "frexp"
---| "sum"
---| "mean"
---| "prod"
---| "amax"
---| "amin"
---| "all"
---| "any"
---| "argmax"
---| "argmin"
---| "cumsum"
---| "var"
---| "std"
---| "dot"
---| "norm"
---| "softmax"
---| "log_softmax"
---| "logsumexp"
---| "cross_entropy"
---| "rms_norm"
---| "layer_norm"
---| "matmul"
---| "linear"
---| "attention"
---| "mx_quantize"
---| "nvfp4_quantize"
---| "quantize"
---| "dequantize"
---| "scaled_matmul"
---| "softmax_backward"
---| "log_softmax_backward"
---| "rms_norm_backward"
---| "layer_norm_backward"
---| "sigmoid_backward"
---| "silu_backward"
---| "gelu_backward"
---| "gelu_tanh_backward"
---| "softplus_backward"
---| "mish_backward"
---| "elu_backward"
---| "selu_backward"
---| "celu_backward"
---| "log_sigmoid_backward"
---| "softsign_backward"
---| "hardsigmoid_backward"
---| "hardswish_backward"
---| "relu_backward"
---| "leaky_relu_backward"
---| "swiglu_backward"
---| "tanh_backward"
---| string # A formula.

---@class lastbit.Generator
---@class lastbit.Tensor
---@alias lastbit.Inputs lastbit.Generator|lastbit.Tensor|(lastbit.Generator|lastbit.Tensor)[]
---@class lastbit.OutsideKernel
---@alias lastbit.Kernel "3510"|"3510-cann9.2"|"tuned"|lastbit.OutsideKernel

---At most `share` of the results may be wrong by more than atol + rtol * |exact|.
---@class lastbit.Tolerance
---@field rtol? number
---@field atol? number
---@field share? number

---What is allowed besides the budget.
---@class lastbit.Contract
---@field flush? "inputs"|"outputs"|"both" Subnormals may be taken as zeros.
---@field flushed_sign? "any" The zero that a subnormal becomes may have either sign.
---@field near_subnormal? "zero" A zero will do where a subnormal would keep a bound.
---@field zero_sign? "any"
---@field input_zero_sign? "any" A zero input may be taken for the other zero.
---@field near_largest? "overflow" An infinity will do where the largest value would keep a bound.
---@field past_largest? "bounded" A finite result past the range is held to the bounds.
---@field halves? "either" A rounding op may take a half either way.
---@field two_subnormals? "either" Of two subnormal inputs, either may be the result.
---@field overflow? "inf"|"largest"|"any" What an overflow may give.
---@field nonfinite? "any" Where an input or the exact value is infinite or NaN.
---@field flags? "spurious_underflow"
---@field invalid_int? "any" For NaN, or a value out of range, cast to an integer.
---@field padding? "any" In a packed layout.
---@field limit? "nan" An activation or a formula may give NaN at an infinity.
---@field position? "any" A result may change with the call's length or the lane.
---@field nan? "zero"|"nan"|"largest" What NaN may give. This and the rest are for small floats.
---@field infinity? "nan"
---@field zero? "least"
---@field negative? "abs"|"any"
---@field underflow? "nan"|"zero"
---@field ties? "even_code"
---@field least_binade? "up"
---@field sat? "partial"
---@field through? "f32"|"bf16" The number may be rounded to this type first.

---How the call is made, to test a kernel's checks.
---@class lastbit.Call
---@field count? integer Ndtri's element count.
---@field in_place? boolean
---@field overlap? integer|boolean The output starts this many elements after the first input.
---@field misalign? integer|table<lastbit.Operand, integer> In bytes, from 0 to 63.
---@field null? lastbit.Operand|boolean
---@field types? table<lastbit.Operand, lastbit.Type>
---@field out_shape? integer[]

---A number, or a formula in the inputs.
---@alias lastbit.Bound number|string

---A part of the inputs. A result passes if it meets any one of the bounds.
---@class lastbit.Region
---@field where? string A condition. Without one, the region takes the rest.
---@field max_ulp? lastbit.Bound
---@field max_abs? lastbit.Bound
---@field max_rel? lastbit.Bound
---@field any? boolean Any result is allowed.
---@field strict? boolean An error may not equal its bound.
---@field rounds? "either"|"trunc" Either value beside the exact one passes; with "trunc", only one nearer to zero.
---@field unit? "ulp"|"gap"|"steps" What max_ulp counts.

---What a kernel is held to.
---@class lastbit.Terms
---@field max_ulp? number The budget. With none of any kind, every result must be the right one, or in its band.
---@field max_abs? lastbit.Bound
---@field max_rel? lastbit.Bound
---@field accumulate? lastbit.Type|integer The precision of sums, which sets the band: a type, or a number of bits.
---@field compute? lastbit.Type|"tf32" That of every other step.
---@field depth? integer The most additions that one term passes through. Default: 65536.
---@field invariant? boolean Each row must have the same bits in any call.
---@field spec? lastbit.Region[] An input belongs to the first whose `where` holds.
---@field standard? "opencl"|"vulkan"|"wgsl"|"cuda"|"cann"|string A name, or the path of a table.
---@field flags? boolean Judges the exception flags too.
---@field repeats? boolean False spares the kernel the calls of other lengths and shapes.
---@field tolerance? lastbit.Tolerance
---@field compare? "close"|"mix_tolerance"|"stat_rel_err" One of the vendor's methods decides.
---@field contract? lastbit.Contract
---@field status? "ok"|"invalid"|"inner"
---@field known? string The reason for expected wrong values.
---@field known_count? integer Their exact number.
---@field known_special? integer The exact number of specials among them.
---@field known_max_ulp? number The largest error that they may have.

---A kernel with terms of its own.
---Terms for single outputs, by their names or their positions from 0.
---@alias lastbit.Outputs table<string|integer, lastbit.Terms>

---@class lastbit.KernelEntry: lastbit.Terms
---@field [1] lastbit.Kernel
---@field outputs? lastbit.Outputs

---@alias lastbit.Family "normal"|"positive"|"offset"|"large"|"tiny"
---| "rising"|"constant"|"sparse"|"whole"|"specials"

---@class lastbit.Case: lastbit.Terms
---@field name string Unique in its suite.
---@field op lastbit.Op
---@field type lastbit.Type|lastbit.Type[] Of all the inputs, or of each.
---@field inputs? lastbit.Inputs Only an op over rows has a default: `gen.families()`.
---@field sizes? table<string, integer|integer[]> Of its calls, by the signature's letters; and `lead`.
---@field families? lastbit.Family|lastbit.Family[] Default: all.
---@field kernel? lastbit.Kernel|lastbit.KernelEntry|(lastbit.Kernel|lastbit.KernelEntry)[] Default: "3510".
---@field to? lastbit.Type|lastbit.Type[] Of the results, or of each. Default: the first input's.
---@field outputs? lastbit.Outputs
---@field alpha? lastbit.Real Of elu and celu.
---@field beta? lastbit.Real Of softplus.
---@field negative_slope? lastbit.Real Of leaky_relu.
---@field axis? integer|integer[] Of an op over rows, counted from 0. Default: -1, the last.
---@field eps? lastbit.Real Of rms_norm and layer_norm; and the least that a maximum counts as in quantize.
---@field correction? lastbit.Real Of var and std.
---@field scale? lastbit.Real Of attention.
---@field is_causal? boolean Of attention, which takes a mask too if `type` lists four types.
---@field block? integer|integer[]|"row"|"tensor" The elements that share a scale: a length along `axis`, or a pair.
---@field rule? "floor"|"ceil"|"even"|"rceil" Of mx_quantize's scales. Default: "floor".
---@field largest? lastbit.Real To which quantize scales a block's maximum. Default: the elements' largest value.
---@field params? table<string, lastbit.Real> Of a formula, by name.
---@field mode? lastbit.Mode Default: "rint".
---@field sat? boolean
---@field packed? boolean The kernel and the files hold two 4-bit values in a byte.
---@field layouts? table<string, string> By operand, a pattern such as "nz", or "nz:16" with its C0.
---@field padding? "zeros"|"poison" Of the inputs that have a layout. Poison is NaN.
---@field pattern? string A layout, such as "nz" or "swizzle_128x4".
---@field c0? integer
---@field direction? "pack"|"unpack"
---@field call? lastbit.Call
---@field level? "quick"|"nightly"

---@class lastbit.KernelOptions
---@field label? string The kernel's name in the report.
---@field jobs? integer The most calls at once.
---@field batch? integer The most elements in a call.

---@class lastbit.SymbolOptions: lastbit.KernelOptions
---@field optional? boolean Skips the row if the library does not define the symbol.

---@class lastbit.PluginOptions: lastbit.KernelOptions
---@field options? table<string, string|number|boolean> For the plugin's set-up.

---@class lastbit.DumpOptions: lastbit.KernelOptions
---@field column? string Of a text file.
---@field format? "raw"|"text"|"npy" How to read the file, whatever its name.

---The words, in which {in0} to {in7}, {out}, {out1} to {out3}, {status}, {n}, {shape0} to {shape7},
---{op}, {type}, {to}, {mode}, {sat} and the op's parameters, such as {alpha}, are replaced.
---@class lastbit.Command: lastbit.KernelOptions
---@field [integer] string
---@field format? "bin"|"npy"

---@class lastbit.Generators
local gen = {}

---@param values lastbit.Value[]
---@return lastbit.Generator
function gen.values(values) end

---@param patterns (integer|string|(integer|string)[])[]
---@return lastbit.Generator
function gen.bits(patterns) end

---Every bit pattern, in order.
---@return lastbit.Generator
function gen.all() end

---@param low integer|string
---@param high integer|string
---@return lastbit.Generator
function gen.bit_range(low, high) end

---Every value, ends included, with -0 below +0.
---@param low lastbit.Real
---@param high lastbit.Real
---@return lastbit.Generator
function gen.range(low, high) end

---Special values and boundaries of the type and the op, with their neighbours.
---@return lastbit.Generator
function gen.edges() end

---x, and n values on each side.
---@param x lastbit.Real
---@param n integer
---@return lastbit.Generator
function gen.around(x, n) end

---Random, and uniform in value.
---@param low lastbit.Real
---@param high lastbit.Real
---@param n integer
---@return lastbit.Generator
function gen.uniform(low, high, n) end

---@param n integer
---@return lastbit.Generator
function gen.random_bits(n) end

---n random values in each binade of each sign.
---@param n integer
---@return lastbit.Generator
function gen.per_binade(n) end

---On and beside the rounding boundaries of a cast, a rounding op or Div.
---@param n integer
---@return lastbit.Generator
function gen.ties(n) end

---For an op over rows or matrices: a call for each family and length. It is the case's whole input.
---@return lastbit.Generator
function gen.families() end

---The worst inputs that about n calls of the kernel find. It must be the case's whole input.
---@param n integer
---@param low? lastbit.Real
---@param high? lastbit.Real
---@return lastbit.Generator
function gen.search(n, low, high) end

---f(1) to f(n), called while the suite loads.
---@param n integer
---@param f fun(index: integer): lastbit.Value
---@return lastbit.Generator
function gen.fn(n, f) end

---The elements of a .bin, .npy or text file, or of FILE:KEY in a .npz or .safetensors one.
---It is found from the suite's folder.
---@param path string
---@param options? { column?: string, format?: "raw"|"text"|"npy" }
---@return lastbit.Generator
function gen.file(path, options) end

---@param ... lastbit.Generator
---@return lastbit.Generator
function gen.concat(...) end

---Every combination; the last varies fastest.
---@param a lastbit.Generator
---@param b lastbit.Generator
---@param c? lastbit.Generator
---@return lastbit.Generator
function gen.cross(a, b, c) end

---@class lastbit
---@field level "quick"|"nightly" The level of the run.
local lb = { gen = gen }

---Declares a case. Each of its kernels gets a row in the report.
---@param case lastbit.Case
function lb.case(case) end

---Filled row-major; a short generator repeats. `{}` is a scalar, and `{ 0 }` is empty.
---@param shape integer[]
---@param generator lastbit.Generator
---@return lastbit.Tensor
function lb.tensor(shape, generator) end

---The value of `-D key=value`, as the type of the default.
---@generic T
---@param key string
---@param default? T
---@return T
function lb.param(key, default) end

---The value of `-D key=path`, as a path from the working folder.
---@param key string
---@param default? string
---@return string
function lb.path_param(key, default) end

---A C function in a shared library.
---@param library string
---@param name string
---@param abi? lastbit.Abi Default: "scalar".
---@param options? lastbit.SymbolOptions
---@return lastbit.OutsideKernel
---@overload fun(library: string, name: string, options: lastbit.SymbolOptions): lastbit.OutsideKernel
function lb.symbol(library, name, abi, options) end

---A library written against lastbit/plugin.h.
---@param library string
---@param name? string Needed if the library holds several plugins.
---@param options? lastbit.PluginOptions
---@return lastbit.OutsideKernel
---@overload fun(library: string, options: lastbit.PluginOptions): lastbit.OutsideKernel
function lb.plugin(library, name, options) end

---A program, run once for each batch, in the suite's folder and without a shell.
---@param command lastbit.Command
---@param options? lastbit.KernelOptions
---@return lastbit.OutsideKernel
function lb.command(command, options) end

---Results that were recorded earlier.
---@param path string|string[] A list has one for each output.
---@param options? lastbit.DumpOptions
---@return lastbit.OutsideKernel
function lb.dump(path, options) end

return lb
