"""The pytest plugin: one report and one pinned file for a test run.

Every run of pytest loads this, so NumPy and the program are left alone until
there is a check, or an option that asks for them.
"""
from __future__ import annotations

import os
import shutil
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import pytest

from ._watching import WATCHERS

if TYPE_CHECKING:
    from ._ledger import Ledger
    from ._replay import Request
    from ._result import Result

__tracebackhide__ = True
Wrapper = Generator[None, Any, None]
OPTIONS = {
    "report": ("DIR", "write one report for all the checks"),
    "baseline": ("PATH", "a pinned file or a report; a check that is worse "
                 "than there, or is not there, fails its test"),
    "slack": ("PERCENT", "how far counts and means may move from those")}
INI_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini",
             "pyproject.toml", "tox.ini", "setup.cfg")
Hook = TypeVar("Hook")


def _hook(**options: bool) -> Callable[[Hook], Hook]:
    """An older pluggy has no type hints."""
    mark: Any = pytest.hookimpl
    return cast(Callable[[Hook], Hook], mark(**options))


def pytest_addoption(parser: pytest.Parser) -> None:
    """Each with a value is an ini option too."""
    group = parser.getgroup("lastbit", "the accuracy of numeric kernels")
    for name, (value, words) in OPTIONS.items():
        group.addoption(f"--lastbit-{name}", metavar=value, help=words)
        parser.addini(f"lastbit_{name}", f"the default of --lastbit-{name}")
    group.addoption("--lastbit-update", action="store_true",
                    help="pin the figures of the tests that pass, in the "
                    "file that --lastbit-baseline names")


def pytest_configure(config: pytest.Config) -> None:
    """A worker of xdist has the controller's settings."""
    config.addinivalue_line(
        "markers", "lastbit_unpinned: the test's checks are neither pinned "
        "nor compared, as when its inputs are random")
    if not hasattr(pytest, "version_tuple"):  # its other runs must still work
        if any(config.getoption(f"lastbit_{it}") or config.getini(
                f"lastbit_{it}") for it in OPTIONS):
            raise pytest.UsageError("lastbit's options need pytest 7")
        return
    given = getattr(config, "workerinput", {}).get("lastbit")
    run = Run(Settings(**given) if given else _settings(config), not given)
    config.pluginmanager.register(run, "lastbit-run")
    WATCHERS.append(run.watch)
    config.add_cleanup(run.end)


@dataclass
class Settings:
    """Its paths are absolute, or empty."""

    folder: str  # where all the processes keep their checks
    root: str  # from which the suites are named
    report: str
    baseline: str
    slack: str
    update: bool
    command: list[str]


def _refuse_lost_ini(config: pytest.Config) -> None:
    """pytest looks for its ini file from any word that is a path.

    If that is an option's value, it may miss the file, and so the baseline.
    """
    start, words = config.invocation_params.dir, config.invocation_params.args
    for flag, value in zip(words, words[1:]):
        if flag in ("--lastbit-report", "--lastbit-baseline"):
            paths = (folder / name for folder in (start, *start.parents)
                     for name in INI_FILES)
            ini = next((it for it in paths if os.access(it, os.R_OK) and any(
                f"lastbit_{key}".encode() in it.read_bytes()
                for key in OPTIONS)), None)
            if ini and ini != config.inipath and os.path.exists(value):
                raise pytest.UsageError(
                    f"pytest took {value} for a place of tests, and so has "
                    f"not read {ini}; write {flag}={value}")


def _settings(config: pytest.Config) -> Settings:
    def path(name: str) -> str:
        given, start = config.getoption(name), config.invocation_params.dir
        if given is None:
            given = config.getini(name)
            start = config.inipath.parent if config.inipath else start
        return (os.path.abspath(start / os.path.expanduser(str(given)))
                if given else "")

    _refuse_lost_ini(config)
    return Settings(
        os.path.join(tempfile.gettempdir(), f"lastbit-{os.urandom(12).hex()}"),
        str(config.rootpath), path("lastbit_report"),
        path("lastbit_baseline"),
        str(config.getoption("lastbit_slack") or config.getini("lastbit_slack")
            or 0), config.getoption("lastbit_update"),
        ["pytest", *map(str, config.invocation_params.args)])


@dataclass
class Owner:
    """What checks are named after: a test, a wider fixture, or an import."""

    file: Path
    name: str
    node: str  # the id of the test or file that is running
    is_pinned: bool = True
    thread: int = field(default_factory=threading.get_ident)
    process: int = field(default_factory=os.getpid)
    counts: Counter[tuple[str, ...]] = field(default_factory=Counter)

    def is_here(self) -> bool:
        """Whether the caller is in its own thread."""
        return (self.process, self.thread) == (os.getpid(),
                                               threading.get_ident())


def _name_of(node: Any) -> str:
    """Its id after the file's, as no other plugin has changed it."""
    chain = node.listchain()
    files = [i for i, it in enumerate(chain) if isinstance(it, pytest.File)]
    return "::".join(it.name for it in chain[files[-1] + 1:]) if files else ""


def _failure(item: pytest.Item, text: str) -> Any:
    """With no traceback, and with the test as its place."""
    __tracebackhide__ = False
    try:
        raise AssertionError(text)
    except AssertionError:
        failure = pytest.ExceptionInfo.from_current().getrepr(style="no")
    crash = failure.reprcrash
    if crash:
        crash.path, crash.lineno = str(item.path), (item.location[1] or 0) + 1
    return failure


class Run:
    """The hooks. Under xdist, only the controller `leads`."""

    def __init__(self, settings: Settings, leads: bool) -> None:
        self._settings, self._leads = settings, leads
        self._owners = [Owner(Path(settings.root), "session", "")]
        self._complaints: list[str] = []
        # For each test or file, the outcomes of its phases.
        self._outcomes: dict[str, set[str]] = {}
        # For each wider fixture, its parameter and those of all it uses.
        self._params: dict[str, dict[str, str]] = {}
        self._summary: list[str] = []
        self._is_idle = False
        self._made: Ledger | None = None

    def _ledger(self) -> Ledger:
        """It is no property, since pytest reads all of a plugin's."""
        from ._ledger import Ledger
        self._made = self._made or Ledger(self._settings)
        return self._made

    def watch(self, request: Request,
              judge: Callable[[], Result]) -> Result:
        """Makes a check, and keeps its rows."""
        return self._ledger().keep(self._owners[-1], request, judge,
                                   self._complaints.append)

    def end(self) -> None:
        """Leaves nothing behind."""
        WATCHERS.remove(self.watch)
        if self._leads and os.path.exists(self._settings.folder):
            shutil.rmtree(self._settings.folder, ignore_errors=True)

    @_hook(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Bad options should not cost a whole run."""
        settings = self._settings
        self._is_idle = any(session.config.getoption(it, False) for it in (
            "collectonly", "setuponly", "setupplan", "showfixtures",
            "show_fixtures_per_test", "cacheshow"))
        if self._leads and not self._is_idle and (
                settings.report or settings.baseline or settings.update):
            try:
                self._ledger().start()
            except (ValueError, RuntimeError, OSError) as error:
                raise pytest.UsageError(str(error)) from None

    @_hook(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Of xdist."""
        settings = self._settings
        if not node.gateway.spec.popen and (settings.report
                                            or settings.baseline):
            raise pytest.UsageError("lastbit's options need xdist's workers "
                                    "to be on this machine")
        node.workerinput["lastbit"] = asdict(settings)

    @_hook(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Wrapper:
        """A module may make checks as it is imported."""
        self._owners.append(Owner(
            collector.path, _name_of(collector) or "import", collector.nodeid))
        yield
        self._owners.pop()
        self._complaints.clear()  # the summary has them

    @_hook(hookwrapper=True, tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Wrapper:
        """A test that is run again counts its checks afresh."""
        self._owners[1:] = [Owner(
            item.path, _name_of(item) or item.name, item.nodeid,
            not item.get_closest_marker("lastbit_unpinned"))]
        yield

    @_hook(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Wrapper:
        """A wider fixture runs for whichever test comes first, or last."""
        if request.scope == "function":
            yield
            return
        name = "::".join(filter(None, [_name_of(request.node),
                                       fixturedef.argname]))
        params = {key: it for used in fixturedef.argnames
                  for key, it in self._params.get(used, {}).items()}
        if hasattr(request, "param"):
            params[fixturedef.argname] = str(
                request.param if isinstance(request.param, (str, int, float))
                else request.param_index)
        self._params[fixturedef.argname] = params
        name += f"[{'-'.join(params.values())}]" * bool(params)
        code = getattr(fixturedef.func, "__code__", None)
        owner = Owner(
            Path(code.co_filename) if request.scope == "session" and code else
            request.node.path, name, "")

        def enter() -> None:
            owner.node = self._owners[-1].node
            self._owners.append(owner)

        def leave() -> None:
            self._owners[1:] = [it for it in self._owners[1:]
                                if it is not owner]

        fixturedef.addfinalizer(leave)  # finalizers run from last to first
        enter()
        yield
        leave()
        fixturedef.addfinalizer(enter)

    @_hook(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item,
                                  call: Any) -> Wrapper:
        """No `except` and no xfail hides that a check has got worse."""
        report = (yield).get_result()
        if not self._complaints or (call.when == "setup" and report.passed):
            return
        complaints = self._complaints[:]
        self._complaints.clear()
        if report.failed:  # then it could not be pinned anyway
            report.sections += [("lastbit", it) for it in complaints
                                if not it.startswith("new ")]
            return
        report.longrepr = _failure(item, "\n".join(complaints))
        report.outcome = "failed"
        vars(report).pop("wasxfail", None)

    def pytest_runtest_logreport(self, report: Any) -> None:
        """A rerun or a crashed worker is a failure too."""
        self._outcomes.setdefault(report.nodeid, set()).add(
            report.outcome if report.passed or report.skipped else "failed")

    def pytest_collectreport(self, report: Any) -> None:
        """Only a failure matters."""
        if report.failed:
            self._outcomes[report.nodeid] = {"failed", "uncollected"}

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        """After Ctrl-C nothing is written. pytest's own stops are subtypes."""
        self._is_idle |= excinfo.type is KeyboardInterrupt

    @_hook(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Writes the report and the pinned file."""
        if (not self._leads or self._is_idle
                or not os.path.exists(self._settings.folder)):
            return
        self._summary, is_sound = self._ledger().finish(
            self._outcomes, session.testscollected)
        if not is_sound and session.exitstatus in (
                pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    @_hook(hookwrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Wrapper:
        """After all of pytest's own."""
        yield
        if self._summary:
            terminalreporter.write_sep("=", "lastbit")
            terminalreporter.write_line("\n".join(self._summary))
