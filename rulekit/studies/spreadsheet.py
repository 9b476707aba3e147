"""A comparison's deals as CSV."""

import csv
from collections.abc import Callable
from typing import TextIO

from rulekit.loading import game_of
from rulekit.studies.batches import Batch, Study
from rulekit.studies.deals import meanings


def csv_writer(file: TextIO, study: Study, labels: list[str], delimiter: str) -> Callable[[Batch], None]:
    seats = [f"{what}_seat_{seat + 1}" for what in ("wins", "score") for seat in range(study.players)]
    metrics = dict.fromkeys(name for rules in study.variants for name in meanings(game_of(rules)))
    columns = ["deal", "variant", "bots", *metrics, *seats]
    writer = csv.DictWriter(file, columns, extrasaction="ignore", delimiter=delimiter)
    writer.writeheader()

    def write(batch: Batch) -> None:
        labelled = (row | {"variant": labels[row["variant"]]} for row in batch.rows)
        writer.writerows({name: _cell(value) for name, value in row.items()} for row in labelled)

    return write


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 6)
    return f"'{value}" if isinstance(value, str) and value.lstrip()[:1] in ("=", "+", "-", "@") else value
