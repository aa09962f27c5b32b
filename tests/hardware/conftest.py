from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def xrt(require):
    """Requires XRT's archive of its hardware emulation, which virtual cards link."""
    require(any(Path("/usr/lib").glob("*/libxrt_hwemu.a")), "Debian 12's libxrt-dev")
