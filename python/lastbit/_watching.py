"""Where the pytest plugin hears of checks. It imports nothing heavy."""
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._replay import Request
    from ._result import Result

# The last one is given each check, and a function that makes it.
WATCHERS: list[Callable[["Request", Callable[[], "Result"]], "Result"]] = []
