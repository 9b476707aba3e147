"""The first part of a review's report: its answer, the warnings with their causes and fixes, and what is not known."""

from collections.abc import Iterator

from rulekit.analysis.learning.report import shares_text
from rulekit.analysis.reports.figures import out_of
from rulekit.analysis.review.results import Cure, Flaw, Review
from rulekit.analysis.statistics import Estimate
from rulekit.base.english import counted, listed
from rulekit.documents.tree import Block, Bullet, Bullets, Section

_THOROUGH = 0.5  # below this effort, the search often misses an exploit
_OTHER_CAUSES = "The problem may come from the variant that the file extends, or from several lines together."
_PROBLEMS = {
    "stalling": "it pays to hold tiles back",
    "exploit": "one way of playing wins too easily",
    "seat": "some seats win more often than others",
    "blocked": "many deals end with nobody going out",
    "luck": "luck decides who wins",
    "idle-rule": "a rule had no effect",
}


def answer(review: Review) -> str:
    """Return the one or two sentences with which the report begins."""
    players_by_kind: dict[str, dict[int, None]] = {}
    for flaw in review.warnings:
        players_by_kind.setdefault(flaw.kind, {})[flaw.players] = None
    if players_by_kind:
        problems = [f"{_PROBLEMS[kind]} (with {listed(counts)} players)" for kind, counts in players_by_kind.items()]
        return f"The review found {counted(len(problems), 'problem')}: {listed(problems, 'and')}."
    none_found = f"The review found no problem with {listed(part.players for part in review.parts)} players."
    if any(_unknown(review)):
        return f"{none_found} The game may still have one, because the review left some questions open."
    return f"{none_found} The game may still have one, because the bots cannot try every way of playing."


def verdict_blocks(review: Review) -> Iterator[Block]:
    if warnings := [item for flaw in review.warnings for item in _warning(flaw)]:
        yield Section("Warnings", [Bullets(warnings)])
    if unknown := list(map(Bullet, _unknown(review))):
        yield Section("What this review cannot tell", [Bullets(unknown)])


def _unknown(review: Review) -> Iterator[str]:
    for part in review.parts:
        if part.effort < review.effort:
            share = f"{part.effort / review.effort:.0%} of the usual deals"
            slow = f"With {part.players} players the deals are slow, so the review played only {share}."
            yield f"{slow} Raise --effort to play more."
        if part.not_done:
            steps = listed(part.not_done, "and")
            yield f"With {part.players} players, the review was stopped before it had finished {steps}."
    if review.interrupted and not review.parts[-1].not_done:
        yield "The review was stopped before it had tried every number of players."
    for doubt in review.doubts:
        yield f"With {doubt.players} players: {doubt.message} There were not enough deals to tell, so raise --effort."
    if review.effort < _THOROUGH:
        yield f"With --effort {review.effort:g} the review plays few deals, so it may miss a way to win too easily."


def _warning(flaw: Flaw) -> Iterator[Bullet]:
    yield Bullet(f"{flaw.players} players, {flaw.kind}: {flaw.message}")
    if not flaw.figure:
        return
    for sentence in _causes(flaw, flaw.figure):
        yield Bullet(sentence, is_detail=True)
    for cure in flaw.cures:
        yield Bullet(_cure(flaw, cure), code=cure.lines, is_detail=True)


def _causes(flaw: Flaw, before: Estimate) -> Iterator[str]:
    """Yield what changing single lines showed. A line is blamed only if taking it out removes the flaw."""
    if flaw.changes_tried is not None and not flaw.causes:
        yield _no_cause(flaw.changes_tried)
    if any(cause.changed_to for cause in flaw.causes):  # lines are rewritten only after no removal has helped
        yield f"Taking out a single line was not found to remove the problem. {_OTHER_CAUSES}"
    for at, cause in enumerate(flaw.causes):
        line = f"`{cause.text}` ({cause.at})"
        falls = f"{flaw.measured} fall from {before.mean:.0%} to {out_of(cause.figure, flaw.unit)}"
        if cause.changed_to:
            yield f"A change to {line} helps. With `{cause.changed_to}` in its place, {falls}."
        elif at == 0:
            yield f"The cause is {line}. Without that line, {falls}."
        else:
            yield f"The problem also depends on {line}. Without that line, {falls}."


def _no_cause(tried: int) -> str:
    if not tried:
        return "The file has no rule of its own, so the problem comes from the variant that it extends."
    changes = counted(tried, "change")
    return f"The review tried {changes} to single lines of the file, and found no cause. {_OTHER_CAUSES}"


def _cure(flaw: Flaw, cure: Cure) -> str:
    assert flaw.figure
    result = f"{flaw.measured} go from {flaw.figure.mean:.0%} to {out_of(cure.figure, flaw.unit)}"
    name = f'The fix "{cure.name}"'
    if not cure.helps:
        return f"{name} was not found to help: {result}."
    if not cure.best_style:
        return f"{name} helps, but not enough: {result}."
    figures = cure.best_style.challenge
    if not cure.is_enough:
        other = f"Another style then wins {shares_text(figures)}. That style is this: {cure.best_style.in_words}."
        return f'Players can get around the fix "{cure.name}". With it, {result}. {other}'
    verdict = "may work, but there were not enough deals to tell" if figures.may_be_wide else "works"
    text = f"{name} {verdict}: {result}. The best style that was then found wins {shares_text(figures)}."
    if cure.turns.n and cure.turns_before.n:
        turns, turns_before = round(cure.turns.mean), round(cure.turns_before.mean)
        if turns == turns_before:
            text += f" A deal still takes {turns} turns."
        else:
            text += f" A deal then takes {turns} turns instead of {turns_before}."
    return text
