"""What a check leaves in `out`, for the next one and for CI."""
import xml.etree.ElementTree as ET

import numpy
import pytest

import lastbit
from support import spoiled_sqrt, table


def test_worse_stays_worse_until_it_is_accepted(tmp_path):
    fields = dict(max_ulp=4, label="sqrt", out=tmp_path / "n")
    (tmp_path / "link").symlink_to("n")
    lastbit.check("sqrt", numpy.sqrt, "f16", **fields)
    for name in "n", "link", "n":
        with pytest.raises(lastbit.AccuracyError, match="WORSE"):
            lastbit.check("sqrt", spoiled_sqrt, "f16", **fields,
                          baseline=tmp_path / name)
    assert table(tmp_path / "n/summary.csv")[0]["misrounded"] == "2"
    lastbit.check("sqrt", spoiled_sqrt, "f16", **fields)
    lastbit.check("sqrt", spoiled_sqrt, "f16", **fields,
                  baseline=tmp_path / "n")


@pytest.mark.parametrize("kernel, fields, error", [
    (numpy.sqrt, dict(max_ulps=1), ValueError), (3, {}, ValueError),
    (numpy.sqrt, dict(baseline="absent"), ValueError),
    (lambda x: 1 // 0, {}, ZeroDivisionError)])
def test_a_check_with_no_verdict_leaves_no_pass(tmp_path, kernel, fields,
                                                error):
    def errors():
        return ET.parse(tmp_path / "junit.xml").getroot().get("errors")

    lastbit.check("sqrt", numpy.sqrt, "f16", out=tmp_path)
    with pytest.raises(error):
        lastbit.check("sqrt", kernel, "f16", out=tmp_path, **fields)
    assert errors() == "1"
    assert table(tmp_path / "summary.csv")[0]["verdict"] == "pass"
    lastbit.check("sqrt", numpy.sqrt, "f16", out=tmp_path)
    assert errors() == "0"
    assert not (tmp_path / "LASTBIT-UNFINISHED.txt").exists()


def test_reference_refuses_a_field_that_it_would_ignore():
    with pytest.raises(ValueError, match="reference has no use for contract"):
        lastbit.reference("sqrt", numpy.float32([4]),
                          contract=dict(flush="both"))
