"""Which curves the generator gives the tower form, and what it refuses."""

from dataclasses import replace

import pytest

from codegen import rtl_curve, tower_form
from codegen.curves import curves

BN254 = curves()["bn254"]


def with_seed(x):
    return replace(BN254, seed=x, p=36 * x**4 + 36 * x**3 + 24 * x**2 + 6 * x + 1)


def test_a_bn_curve_with_a_negative_seed_uses_integers():
    assert rtl_curve.form(BN254) == "tower"
    assert rtl_curve.form(with_seed(-(2**62 + 2**55 + 1))) == "integer"


def test_a_seed_too_large_for_the_widths_is_refused():
    with pytest.raises(ValueError, match="outgrows 65 bits"):
        _ = tower_form.TowerForm(with_seed(3 * 2**61)).quotient_rows


def test_a_prime_of_another_seed_is_refused():
    with pytest.raises(ValueError, match="does not follow from its seed"):
        _ = tower_form.TowerForm(replace(BN254, seed=BN254.seed + 1)).zeros
