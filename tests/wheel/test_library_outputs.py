"""RoPE and a step of Adam, from PyTorch."""
import pytest
import torch

import lastbit

ROPE = "(a, b, c, s) -> a*c - b*s, a*s + b*c"
ADAM = """(p, g, m, v) ->
    m1 = 0.9*m + 0.1*g;  v1 = 0.999*v + 0.001*g^2;
    p - lr*m1/(sqrt(v1) + 1e-8), m1, v1"""


def rope(a, b, c, s):
    a, b, c, s = (it.float() for it in (a, b, c, s))
    return (a * c - b * s).bfloat16(), (a * s + b * c).bfloat16()


def adam(p, g, m, v, lr=1e-3):
    """PyTorch's own, so late in a run that it corrects no bias."""
    p, g, m, v = (it.contiguous().clone()
                  for it in torch.broadcast_tensors(p, g, m, v))
    p.grad = g
    optimizer = torch.optim.Adam([p], lr=lr)
    optimizer.state[p] = dict(step=torch.tensor(1e6), exp_avg=m, exp_avg_sq=v)
    optimizer.step()
    return p, m, v


def test_rope():
    terms = dict(range=(-1, 1), samples=20000, max_ulp=1,
                 max_abs="2^-8 * hypot(a, b)", contract=dict(zero_sign="any"))
    result = lastbit.check(ROPE, rope, torch.bfloat16, **terms)
    assert list(result.rows) == ["0", "1"]
    result = lastbit.measure(
        ROPE, lambda a, b, c, s: (rope(a, b, c, s)[0], rope(a, b, c, -s)[1]),
        torch.bfloat16, **terms)
    assert [it.verdict for it in result.rows.values()] == ["pass", "fail"]


def test_adam():
    terms = dict(range=(1, 2), samples=20000, params=dict(lr=1e-3), max_ulp=2,
                 outputs=dict(v1=dict(max_ulp=4)), name="adam")
    result = lastbit.check(ADAM, adam, torch.float32, **terms)
    assert [(it.case, it.budget) for it in result.rows.values()] == [
        ("adam:0", "2"), ("adam:m1", "2"), ("adam:v1", "4")]
    with pytest.raises(lastbit.AccuracyError, match="adam:0"):
        lastbit.check(ADAM, lambda *it: adam(*it, lr=1.1e-3), torch.float32,
                      **terms)


def test_frexp():
    lastbit.check("frexp", torch.frexp, torch.bfloat16)
