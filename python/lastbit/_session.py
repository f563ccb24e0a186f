"""Starts `lastbit serve`, which tools/lastbit/serve.c describes.

Its sockets and memory have no names, so only these processes can reach them.
Whichever side outlives the other removes the session's folder.
"""
import array
import contextlib
import os
import select
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ._calls import Kernel, Worker
from ._fields import in_python_terms
from ._progress import Progress
from ._types import Vocabulary

__tracebackhide__ = True
MOST_BYTES, MOST_WORDS = 1 << 16, 256  # of a packet
BROKEN = 2  # the exit status of a command that could not do its work


def find_program() -> Path:
    """The package's own program, or in a checkout, the one in build/."""
    if "LASTBIT_PROGRAM" in os.environ:
        places = [Path(os.environ["LASTBIT_PROGRAM"]).absolute()]
    else:
        here = Path(__file__).resolve().parent
        places = [here / "bin/lastbit", here.parent.parent / "build/lastbit"]
    for place in places:
        if place.is_file():
            return place
    raise RuntimeError("there is no lastbit program at "
                       + " or ".join(map(str, places)))


@dataclass(frozen=True)
class Outcome:
    """How a command ended, and what it printed."""

    status: int
    output: str
    errors: str

    def require_success(self) -> None:
        """For a command that only its arguments can break."""
        if self.status == BROKEN:
            raise ValueError(in_python_terms(self.errors))


def _take_text(file: IO[bytes]) -> str:
    file.seek(0)
    text = file.read()
    file.seek(0)
    file.truncate()
    return text.decode(errors="replace").rstrip()


class Session:
    """Runs commands one after another, and has a folder for their files."""

    def __init__(self, channel: socket.socket, folder: Path,
                 output: IO[bytes], errors: IO[bytes]) -> None:
        self.folder = folder
        self._channel, self._output, self._errors = channel, output, errors
        self.vocabulary = Vocabulary(self._receive()[0])

    def run(self, words: list[str], kernel: Kernel | None = None,
            progress: Progress | None = None) -> Outcome:
        """Calls the kernel for the command, until that has ended."""
        packet = b"".join(os.fsencode(it) + b"\0"
                          for it in ["lastbit", *words])
        if any("\0" in it for it in words):
            raise ValueError("an argument has a null character")
        if len(packet) > MOST_BYTES or len(words) >= MOST_WORDS:
            raise ValueError(f"the arguments are past the limit of "
                             f"{MOST_BYTES} bytes or {MOST_WORDS} words")
        with contextlib.suppress(ConnectionError):  # _receive will tell
            self._channel.send(packet, socket.MSG_NOSIGNAL)
        workers: dict[int, Worker] = {}
        try:
            status = self._serve(workers, kernel, progress)
        finally:
            for worker in workers.values():
                worker.close()
            if progress:
                progress.clear()
        return Outcome(status, _take_text(self._output),
                       _take_text(self._errors).replace(f"{self.folder}/", ""))

    def _serve(self, workers: dict[int, Worker], kernel: Kernel | None,
               progress: Progress | None) -> int:
        waiting = select.poll()
        waiting.register(self._channel, select.POLLIN)
        while True:
            for ready, _ in waiting.poll():
                if ready in workers:
                    if not (kernel and kernel.answer(workers[ready])):
                        waiting.unregister(ready)
                        workers.pop(ready).close()
                    continue
                text, files = self._receive()
                kind, *words = text.split(maxsplit=3)
                if kind == "exit":
                    return int(words[0])
                if kind == "kernel":
                    workers[files[0]] = Worker(*files)
                    waiting.register(files[0], select.POLLIN)
                elif progress:
                    progress.show(int(words[0]), int(words[1]), *words[2:])

    def _receive(self) -> tuple[str, list[int]]:
        files = array.array("i")
        try:
            text, rights, flags, _ = self._channel.recvmsg(
                MOST_BYTES, socket.CMSG_SPACE(2 * files.itemsize),
                socket.MSG_CMSG_CLOEXEC)
        except ConnectionError:
            text, rights, flags = b"", [], 0
        if not text:
            raise RuntimeError("the lastbit program has ended: "
                               + (_take_text(self._errors) or "it was killed"))
        for _, _, data in rights:
            files.frombytes(data)
        if flags & socket.MSG_CTRUNC:
            for file in files:
                os.close(file)
            raise RuntimeError("too many files are open; give fewer `jobs`")
        return text.decode(), files.tolist()


@contextlib.contextmanager
def open_session() -> Iterator[Session]:
    """However the block ends, no process and no file is left."""
    folder = Path(tempfile.gettempdir(), f"lastbit-{os.urandom(12).hex()}")
    with contextlib.ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        output, errors = [
            stack.enter_context(tempfile.TemporaryFile(buffering=0))
            for _ in range(2)]
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        stack.enter_context(ours)
        with theirs:
            for end in (ours, theirs):  # whatever socket.setdefaulttimeout is
                end.setblocking(True)
            # A session of its own keeps it from the terminal's Ctrl-C, which
            # a debugger may catch, and from a kill of our whole group.
            program = subprocess.Popen(
                [find_program(), "serve", folder], stdin=theirs.fileno(),
                stdout=output, stderr=errors, start_new_session=True)
        stack.callback(program.wait)
        stack.callback(ours.shutdown, socket.SHUT_RDWR)
        yield Session(ours, folder, output, errors)
