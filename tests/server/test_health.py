"""Devices that fail at a proof without being retired, which no virtual card's fault gives."""

from unittest.mock import patch

import anyio
import pytest

from optimsm import DeviceError, Groth16
from optimsm.server.keys import Key
from optimsm.server.refusals import Refusal


def test_a_key_is_in_doubt_until_a_good_proof_or_for_half_a_minute(login):
    def prove():
        return anyio.run(key.prove, memoryview(login.wtns))

    def fail():
        with (
            patch.object(prover, "_prove_wtns", side_effect=DeviceError("no room")) as attempt,
            pytest.raises(Refusal, match="no_device"),
        ):
            prove()
        assert attempt.call_count == 2

    with Groth16(login.zkey, "cpu") as prover, patch("optimsm.server.keys.time") as clock:
        key = Key("login", prover, [], set())
        clock.monotonic.return_value = 100
        fail()
        assert not key.can_prove
        assert prove().public == login.public and key.can_prove
        fail()
        clock.monotonic.return_value = 129
        assert not key.can_prove
        clock.monotonic.return_value = 130
        assert key.can_prove
