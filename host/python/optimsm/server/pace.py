"""The pace that a request's body must keep."""

import anyio

from .limits import LEAST_RATE, LONGEST_UPLOAD, PATIENCE


class Pace:
    """Cancels what runs in `scope` once a body of up to `size` bytes pauses or falls behind."""

    def __init__(self, size: int) -> None:
        self.rate = max(LEAST_RATE, size / LONGEST_UPLOAD)
        self.scope = anyio.move_on_after(PATIENCE)
        self._latest = self.scope.deadline + size / self.rate

    def count(self, received: int) -> None:
        """Allows the time that so many more bytes have earned."""
        earned = self.scope.deadline + received / self.rate
        self.scope.deadline = min(earned, anyio.current_time() + PATIENCE, self._latest)
