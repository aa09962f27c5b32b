"""What the generator refuses in [cards] of platform/profiles.toml."""

import pytest

from codegen.protocol import Card


@pytest.mark.parametrize("buckets", [0, 5000, 2**17])
def test_buckets_fill_urams_and_fit_a_digit(buckets):
    with pytest.raises(ValueError, match="a multiple of 4096 up to 65536"):
        Card(buckets=buckets)


@pytest.mark.parametrize("adders", [0, 14])
def test_a_report_holds_all_the_adders(adders):
    with pytest.raises(ValueError, match="cannot hold that number of adders"):
        Card(adders=adders, g2=True)
