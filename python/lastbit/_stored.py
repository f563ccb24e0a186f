"""A report's tables and calls in memory, from which it is written again."""
import csv
import io
import re
import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

Line = dict[str, str]


def _text(cell: str) -> str:
    """Less the apostrophe that the program writes for spreadsheets."""
    return re.sub(r"^'(?=[' ]*[-=+@\t\r\n])", "", cell)


@dataclass(frozen=True)
class Table:
    """A CSV file that the program wrote, or will read."""

    columns: list[str]
    lines: list[Line]

    @staticmethod
    def read(path: Path) -> "Table":
        """Its cells are the texts themselves."""
        columns, *lines = csv.reader(io.StringIO(
            path.read_bytes().decode(errors="replace"), newline=""))
        return Table(columns, [
            {key: _text(it) if it[:1] == "'" else it
             for key, it in zip(columns, line)} for line in lines])

    def write(self, path: Path) -> None:
        """The columns that only its lines have come last."""
        columns = list({**dict.fromkeys(self.columns),
                        **(self.lines[0] if self.lines else {})})
        with open(path, "w", encoding="utf-8", errors="replace",
                  newline="") as file:
            writer = csv.DictWriter(file, columns, quoting=csv.QUOTE_ALL,
                                    lineterminator="\n")
            writer.writeheader()
            writer.writerows(self.lines)


@dataclass(frozen=True)
class Stored:
    """Both are by the names of their files."""

    tables: dict[str, Table]
    calls: dict[str, bytes] = field(default_factory=dict)

    @staticmethod
    def read(folder: Path) -> "Stored":
        """All that the rest of a report is drawn from."""
        return Stored({it.name: Table.read(it) for it in folder.glob("*.csv")
                       if it.name != "contents.csv"},
                      {f"calls/{it.name}": it.read_bytes()
                       for it in folder.glob("calls/*")})

    def write(self, folder: Path) -> None:
        """Into a folder that may not be there yet."""
        (folder / "calls").mkdir(parents=True, exist_ok=True)
        for name, table in self.tables.items():
            table.write(folder / name)
        for name, data in self.calls.items():
            (folder / name).write_bytes(data)

    def __getitem__(self, name: str) -> list[Line]:
        return self.tables[name].lines if name in self.tables else []

    def of_row(self, summary: Line) -> "Stored":
        """With the lines that belong to no row, as those of run.csv."""
        call = summary["call_file"]
        return Stored(
            {name: replace(table, lines=[
                it for it in table.lines if "case" not in it or all(
                    it[key] == summary[key]
                    for key in ("suite", "case", "kernel"))])
             for name, table in self.tables.items()},
            {call: self.calls[call]} if call else {})

    @staticmethod
    def of_rows(rows: list["Stored"]) -> "Stored":
        """The reverse, for the rows of one check."""
        return Stored(
            {name: replace(table, lines=[line for it in rows
                                         for line in it[name]])
             if "case" in table.columns else table
             for name, table in rows[0].tables.items()},
            {name: data for it in rows for name, data in it.calls.items()})

    def with_lines(self, change: Callable[[str, Line], Line]) -> "Stored":
        """`change` gets each line after its table's name."""
        return replace(self, tables={
            name: replace(table, lines=[change(name, it)
                                        for it in table.lines])
            for name, table in self.tables.items()})

    def run_by(self, words: Iterable[str]) -> "Stored":
        """With the user's own command, in place of the package's."""
        return self.with_lines(
            lambda _, it: {**it, "value": shlex.join(words)}
            if it.get("key") == "command" else it)


def add_facts(folder: Path, **facts: str) -> None:
    """Adds to a report's run.csv what the program cannot know."""
    with open(folder / "run.csv", "a", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(facts.items())
