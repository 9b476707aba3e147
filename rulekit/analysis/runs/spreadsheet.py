"""A study's deals as CSV."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rulekit.analysis.runs.batches import Batch
from rulekit.analysis.runs.metrics import meanings
from rulekit.analysis.runs.study import Study
from rulekit.base.files import safe
from rulekit.base.writing import writing
from rulekit.loading import game_of


@contextmanager
def spreadsheet(path: Path, study: Study, labels: list[str]) -> Iterator[Callable[[Batch], None]]:
    """Open a CSV or TSV file, and yield the function that adds a batch's rows to it."""
    most = max(map(study.players_in, range(len(labels))))
    seats = [f"{what}_seat_{seat + 1}" for what in ("wins", "score", "bot") for seat in range(most)]
    metrics = dict.fromkeys(name for rules in study.variants for name in meanings(game_of(rules)))
    numbers = ["match", "deal"] if study.matches else ["deal"]
    delimiter = "\t" if path.suffix.lower() == ".tsv" else ","
    with writing(path, ".csv", ".tsv") as file:
        columns = [*numbers, "variant", "bots", *metrics, *seats]
        writer = csv.DictWriter(file, columns, extrasaction="ignore", delimiter=delimiter)
        writer.writeheader()

        def write(batch: Batch) -> None:
            labelled = (row | {"variant": labels[row["variant"]]} for row in batch.rows)
            writer.writerows({name: _cell(value) for name, value in row.items()} for row in labelled)

        yield write


def _cell(value: object) -> object:
    """Return a value as it is written. Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 6)
    if not isinstance(value, str):
        return value
    return safe(f"'{value}" if value.lstrip()[:1] in ("=", "+", "-", "@") else value)
