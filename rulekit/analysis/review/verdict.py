"""The first part of a review's report: the warnings with their causes and cures, and what is not known."""

from collections.abc import Iterator

from rulekit.analysis.learning.report import shares_text
from rulekit.analysis.reports.figures import out_of
from rulekit.analysis.review.results import Cure, Flaw, Review
from rulekit.base.errors import counted, listed
from rulekit.documents.tree import Block, Bullet, Bullets, Section

_THOROUGH = 0.5  # below this effort, the search often misses an exploit


def verdict_blocks(review: Review) -> Iterator[Block]:
    warnings = [item for flaw in review.warnings for item in _warning(flaw)]
    unknown = list(map(Bullet, _unknown(review)))
    if not warnings:
        counts = listed(part.players for part in review.parts)
        reason = "because of what is listed under the next heading" if unknown else "because the search has limits"
        warnings = [Bullet(f"None was found with {counts} players. That does not clear the game, {reason}.")]
    yield Section("Warnings", [Bullets(warnings)])
    if unknown:
        yield Section("What this review cannot tell", [Bullets(unknown)])


def _unknown(review: Review) -> Iterator[str]:
    for part in review.parts:
        if part.not_done:
            yield f"With {part.players} players, it was stopped before it had finished {listed(part.not_done, 'and')}."
    if review.interrupted and not review.parts[-1].not_done:
        yield "It was stopped before it had reviewed every number of players."
    for doubt in review.doubts:
        yield f"{doubt.players} players, not enough deals to tell: {doubt.message} A higher --effort would tell."
    if review.effort < _THOROUGH:
        yield f"At an effort of {review.effort:g} the search plays few deals, and may miss a style that beats the game."


def _warning(flaw: Flaw) -> Iterator[Bullet]:
    yield Bullet(f"{flaw.players} players, {flaw.kind}: {flaw.message}")
    if not flaw.figure:
        return
    for at, cause in enumerate(flaw.causes):
        lead = "The cause is" if at == 0 else "It also depends on"
        change = f"With `{cause.changed_to}` in its place" if cause.changed_to else "Without that line"
        falls = f"{flaw.measured} fall from {flaw.figure.mean:.0%} to {out_of(cause.figure, flaw.unit)}"
        yield Bullet(f"{lead} `{cause.text}` ({cause.at}). {change}, {falls}.", is_detail=True)
    if flaw.changes_tried is not None and not flaw.causes:
        yield Bullet(_no_cause(flaw.changes_tried), is_detail=True)
    for cure in flaw.cures:
        yield Bullet(_cure(flaw, cure), code=cure.lines, is_detail=True)


def _no_cause(tried: int) -> str:
    if not tried:
        return "The file has no rule of its own, so the flaw comes from what it extends."
    return (
        f"No cause was found among {counted(tried, 'change')} to single lines of the file. "
        "The flaw may come from what the file extends, or from several lines together."
    )


def _cure(flaw: Flaw, cure: Cure) -> str:
    assert flaw.figure
    result = f"{flaw.measured} go from {flaw.figure.mean:.0%} to {out_of(cure.figure, flaw.unit)}"
    name = f'The cure "{cure.name}"'
    if not cure.helps:
        return f"{name} was not found to help: {result}."
    if not cure.best_style:
        return f"{name} helps, but not enough: {result}."
    figures = cure.best_style.challenge
    if not cure.is_enough:
        other = f"a new search found another style that wins {shares_text(figures)}: {cure.best_style.in_words}"
        return f"{name} can be bypassed. Although {result}, {other}."
    verdict = "may work, but there were not enough deals to tell" if figures.may_be_wide else "works"
    text = f"{name} {verdict}: {result}. The best style of a new search wins {shares_text(figures)}."
    if cure.turns.n and cure.turns_before.n:
        text += f" A deal goes from {cure.turns_before.mean:.0f} turns to {cure.turns.mean:.0f}."
    return text
