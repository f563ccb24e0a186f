"""A progress bar on standard error, if that is a terminal."""
import os
import re
import sys
import time

INTERVAL = 0.1  # seconds
WIDTH = 24


class Progress:
    """Draws over its own line, and leaves nothing there."""

    def __init__(self, title: str) -> None:
        self.has_begun = False
        self._title = re.sub(r"\s", " ", title)
        self._started = time.monotonic()
        self._shown: float | None = None

    def show(self, done: int, total: int, forecast: str = "") -> None:
        """Says that so many of the inputs have been judged.

        A forecast says why the check is slow. It stays, and a log gets it too.
        """
        self.has_begun = True
        if forecast and sys.stderr:
            self.clear()
            print(forecast, file=sys.stderr, flush=True)
        now = time.monotonic()
        if (self._shown is not None and now - self._shown < INTERVAL
                or not sys.stderr or not sys.stderr.isatty()):
            return
        self._shown = now
        share = done / max(total, 1)
        line = f"[{'#' * int(WIDTH * share):.<{WIDTH}}] {share:4.0%}"
        if done:
            left = round((now - self._started) * (1 - share) / share)
            line += f"  {left // 60}:{left % 60:02} left"
        try:
            columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        except OSError:
            columns = 80
        self._write(f"{line}  {self._title}"[:columns - 1])

    def clear(self) -> None:
        """Removes the bar."""
        if self._shown is not None:
            self._write("")

    def _write(self, line: str) -> None:
        print("\r\033[K" + line, end="", file=sys.stderr, flush=True)
