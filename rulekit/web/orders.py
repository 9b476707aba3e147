"""What the page may ask to be run, and how each kind of run is carried out."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from attrs import Factory, evolve, frozen

from rulekit import api
from rulekit.analysis.learning.report import learning_report
from rulekit.analysis.reports.comparison import comparison_report
from rulekit.analysis.reports.simulation import simulation_report
from rulekit.analysis.review.report import review_report
from rulekit.analysis.runs.workers import all_cores
from rulekit.base.english import counted
from rulekit.base.errors import error
from rulekit.base.files import lines_of
from rulekit.bots.lookup import installed_bots
from rulekit.bots.styles import file as style_file
from rulekit.documents.html import as_html
from rulekit.documents.tree import Document, Paragraph
from rulekit.language.citing import SUFFIX, shipped
from rulekit.language.rules import Rules
from rulekit.play.replaying import Record
from rulekit.play.seating import players_for
from rulekit.web.drawing import document_data
from rulekit.web.folder import Folder

Progress = Callable[[float], None]  # is told the share of the run that is done

RECORD_SUFFIX = ".jsonl"
_MOST_DEALS = 1_000_000
_VARIANTS_NEEDED = {"simulate": range(1, 2), "review": range(1, 2), "diff": range(2, 3), "compare": range(2, 9)}


@frozen
class RunOrder:
    """One run. `kind` is the name of the command that does the same."""

    kind: Literal["simulate", "compare", "review", "diff", "learn"]
    variants: list[str] = Factory(list)
    drafts: dict[str, str] = Factory(dict)
    bots: list[str] = Factory(list)
    players: int | None = None
    deals: int = 1000
    effort: float = 1.0
    seed: int = 0
    record: str = ""  # for `learn`, which fits a style to one seat of this record and saves it in `out`
    seat: int = 1
    out: str = ""

    @property
    def command(self) -> str:
        """Return the command line that repeats the run."""
        flags: dict[str, object] = {}
        if self.kind == "learn":
            flags = {"--like": self.record, "--seat": self.seat, "--out": self.out}
        elif self.kind != "diff":
            flags = {"--players": self.players, "--bots": ",".join(self.bots), "--seed": self.seed}
            flags |= {"--effort": f"{self.effort:g}"} if self.kind == "review" else {"--deals": self.deals}
        options = [word for flag, value in flags.items() if value is not None for word in (flag, str(value))]
        return shlex.join(["rulekit", self.kind, *self.variants, *options])

    def checked(self, folder: Folder) -> "RunOrder":
        """Return the order with what the page leaves out filled in, or raise an error if the run cannot be made."""
        if self.kind == "learn":
            rules = _rules_in(folder, self.record)
            out = folder.free_name(f"{Path(self.record).stem}-seat-{self.seat}".replace(",", "-"), style_file.SUFFIX)
            variant = rules.name if rules.name in shipped() else f"{rules.name}{SUFFIX}"
            return evolve(self, variants=[variant], out=out)
        needed = _VARIANTS_NEEDED[self.kind]
        if len(self.variants) not in needed:
            if len(needed) > 1:
                raise error(f"choose from {needed[0]} to {needed[-1]} variants")
            raise error(f"choose {counted(needed[0], 'variant')}")
        if not 1 <= self.deals <= _MOST_DEALS:
            raise error(f"the number of deals must be from 1 to {_MOST_DEALS:,}")
        variants = {name: folder.load(name, self.drafts) for name in self.variants}
        if self.kind != "diff":
            check_bots(folder, self.bots)
            players_for(variants, self.players)
        return self


def bot_choices(folder: Folder) -> list[str]:
    """Return the bots that the page may name: those that are installed, and the style files of the folder."""
    return [*installed_bots(), *(name for name in folder.names(style_file.SUFFIX) if "," not in name)]


def check_bots(folder: Folder, names: list[str]) -> None:
    if not names:
        raise error("choose at least one kind of bot")
    choices = bot_choices(folder)
    for name in names:
        if name not in choices:
            raise error(f"there is no bot `{name[:60]}` in the list")


def carry_out(order: RunOrder, progress: Progress) -> dict[str, Any]:
    """Make a run, and return its result for the page."""
    folder = Folder()
    if order.kind == "learn":
        rules = _rules_in(folder, order.record)
        out = folder.path(order.out, style_file.SUFFIX).relative_to(folder.root)
        learning = api.learn(rules, like=order.record, seat=order.seat, out=out, progress=progress)
        document = learning_report(rules.name, learning)
        saved = Paragraph(f"The style is saved as `{learning.file}`. It is now in the list of bots on every screen.")
        return _result(evolve(document, blocks=[*document.blocks, saved]), learning.as_json())
    # A report calls a variant by the name of its file, as it does on the command line.
    variants = [evolve(folder.load(name, order.drafts), name=name) for name in order.variants]
    if order.kind == "diff":
        return api.diff(variants[0], variants[1]).as_json()
    return _result(*_report(order, variants, progress))


def _rules_in(folder: Folder, record: str) -> Rules:
    return Record(lines_of(str(folder.path(record, RECORD_SUFFIX))), record).game.rules


def _result(document: Document, data: dict[str, Any]) -> dict[str, Any]:
    return {"document": document_data(document), "html": as_html(document), "data": data}


def _report(order: RunOrder, variants: list[Rules], progress: Progress) -> tuple[Document, dict[str, Any]]:
    name, rules = order.variants[0], variants[0]
    options: dict[str, Any] = {"players": order.players, "bots": order.bots, "seed": order.seed, "jobs": all_cores()}
    if order.kind == "review":
        review = api.review(rules, effort=order.effort, progress=progress, **options)
        return review_report(name, review, order.command), review.as_json()

    total, _ = api.run_length(variants, order.deals, None, order.deals)
    options |= {"deals": order.deals, "progress": lambda done: progress(done / total)}
    if order.kind == "compare":
        comparison = api.compare(*variants, **options)
        return comparison_report(comparison, order.command), comparison.as_json()
    simulation = api.simulate(rules, **options)
    return simulation_report(name, rules, simulation), simulation.as_json()
