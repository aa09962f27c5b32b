"""The cards of this machine, as they can be seen without programming them."""

import os
from dataclasses import dataclass

from . import _native
from .curves import Curve
from .options import Options


@dataclass(frozen=True)
class CardStatus:
    """One card and its `state`: free, unknown, busy, no xclbin, needs a reset or failed."""

    id: int
    address: str
    state: str
    cause: str

    @property
    def usable(self) -> bool:
        """Whether an engine may get the card. Only trying settles that in an unknown state."""
        return self.state in ("free", "unknown")


def survey(curve: Curve, options: Options) -> list[CardStatus]:
    """Every card that XRT finds. Raises DeviceError if there is none."""
    return [
        CardStatus(
            card.id, card.address, card.state.name.replace("_", " "), os.fsdecode(card.cause)
        )
        for card in _native.survey_cards(curve.name, options.native())
    ]
