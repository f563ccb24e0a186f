"""Block-scaled formats in the types of PyTorch and ml_dtypes."""
import ml_dtypes
import numpy
import torch

import lastbit

FAMILIES = ["normal", "zeros", "tiny", "maxima"]


def mx_quantize(x):
    blocks = x.double().unflatten(-1, (-1, 32))
    most = blocks.abs().amax(-1, keepdim=True)
    power = torch.where(most > 0, most.frexp().exponent - 9, -127).clamp(-127)
    data = (blocks * 2.0**-power.double()).clamp(-448, 448).float()
    return (data.to(torch.float8_e4m3fn).flatten(-2),
            (power + 127).to(torch.uint8).view(torch.float8_e8m0fnu))


def test_a_quantizer_in_pytorch():
    lastbit.check("mx_quantize", mx_quantize, torch.bfloat16,
                  to=torch.float8_e4m3fn, families=FAMILIES)


def test_packed_fp4_through_three_ops():
    x = torch.randn(6, 64, generator=torch.Generator().manual_seed(1))
    data, scale = lastbit.reference("mx_quantize", x.bfloat16(),
                                    to=torch.float4_e2m1fn_x2)
    assert (data.dtype, data.shape) == (torch.float4_e2m1fn_x2, (6, 32))
    assert (scale.dtype, scale.shape) == (torch.float8_e8m0fnu, (6, 2))
    lastbit.check("mx_quantize", lambda _: (data, scale), to="e2m1",
                  inputs=x.bfloat16())
    values = lastbit.reference("dequantize", data, scale)
    assert (values - x).abs().max() <= x.abs().max() / 4
    lastbit.check("scaled_matmul", lambda *_: (values @ values.T).bfloat16(),
                  inputs=(data, scale, data.T, scale.T), to="bf16")


def test_a_dequantizer_in_ml_dtypes():
    def dequantize(data, scale):
        assert scale.dtype == ml_dtypes.float8_e8m0fnu
        return data.astype("f4") * numpy.repeat(
            scale.astype("f4"), 32, -1)[:, :data.shape[1]]

    lastbit.check("dequantize", dequantize, ml_dtypes.float4_e2m1fn)
