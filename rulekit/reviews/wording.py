"""A review as headings, sentences and tables, for a terminal and for a page alike."""

from collections.abc import Iterator
from typing import NamedTuple

from rulekit.base.errors import as_sentence, counted, listed
from rulekit.reports.figures import Rows, share_text, with_interval
from rulekit.reviews.results import Exploit, Flaw, Part, Play, Review

REACH_WORDS = {"person": "a person's reach", "perfect": "perfect reach"}


class Item(NamedTuple):
    """A sentence or two, and any lines of a file that go with it."""

    text: str
    lines: tuple[str, ...] = ()
    is_detail: bool = False  # of the item before


class Section(NamedTuple):
    title: str
    items: list[Item]
    rows: Rows | None = None


def heading(review: Review) -> str:
    stopped = ", stopped early" if review.interrupted else ""
    return f"{listed(review.bots, 'and')} bots, effort {review.effort:g}, seed {review.seed}{stopped}"


def method() -> str:
    return (
        "Brackets hold 95% intervals, which --effort 4 would halve. Every figure is a fact about these bots, and a "
        "better way to beat the game may exist."
    )


def warnings(review: Review) -> Section:
    items = [item for flaw in review.warnings for item in _flaw(flaw)]
    for doubt in review.doubts:
        items.append(Item(f"{doubt.players} players, not sure: {doubt.message} More --effort would tell."))
    counts = listed(part.players for part in review.parts)
    return Section("Warnings", items or [Item(f"None was found, with {counts} players.")])


def _flaw(flaw: Flaw) -> Iterator[Item]:
    yield Item(f"{flaw.players} players, {flaw.kind}: {flaw.message}")
    if not flaw.figure or not flaw.cures:
        return
    yield Item(f"The known cures were tried on {flaw.measured}.", is_detail=True)
    for cure in flaw.cures:
        verdict = "was not found to help"
        if cure.helps:
            verdict = "helps" if cure.is_enough else "helps, but not enough"
        text = f"{cure.name} {verdict}: from {flaw.figure.mean:.0%} to {share_text(cure.figure)}."
        if cure.turns.n and cure.turns_before.n:
            text += f" A deal goes from {cure.turns_before.mean:.0f} turns to {cure.turns.mean:.0f}."
        yield Item(as_sentence(text), cure.lines, is_detail=True)


def sections(part: Part) -> Iterator[Section]:
    yield Section("How deals go, with one kind of player in every seat", [], _ladder_rows(part))
    yield Section("The best way to beat it", [item for each in part.exploits for item in _exploit(part, each)])
    yield Section("Luck and skill", [Item(sentence) for sentence in _luck_and_skill(part)])
    if part.rules:
        yield Section("The file's own rules", [Item(sentence) for sentence in _own_rules(part)])


def _ladder_rows(part: Part) -> Rows:
    rows = [
        ["", *(play.bot for play in part.ladder)],
        ["turns", *map(_turns, part.ladder)],
        ["blocked", *(share_text(play.blocked) for play in part.ladder)],
    ]
    for seat in range(part.players):
        rows.append([f"wins of seat {seat + 1}", *(share_text(play.seats[seat]) for play in part.ladder)])
    return rows


def _turns(play: Play) -> str:
    return with_interval(play.turns) if play.turns.n else "no deal ended"


def _exploit(part: Part, exploit: Exploit) -> Iterator[Item]:
    reach, challenge = REACH_WORDS[exploit.reach], exploit.challenge
    result = (
        f"Among {challenge.against} players it wins {share_text(challenge.wins)} of {challenge.wins.n:,} fresh deals, "
        f"where {part.fair:.0%} is fair, and scores {with_interval(challenge.score, signed=True)} a deal."
    )
    if not exploit.beats(part.fair):
        yield Item(f"With {reach}, no style was found to beat laying all that you can.")
        yield Item(f"The nearest was: {exploit.in_words}. {result}", is_detail=True)
        return
    yield Item(f"With {reach}: {exploit.in_words}.")
    yield Item(result, is_detail=True)
    play = exploit.everyone
    seats = listed(map(share_text, play.seats), "and")
    length = f"a deal takes {_turns(play)} turns" if play.turns.n else "no deal ends"
    yield Item(
        f"If everyone plays so, {length}, {share_text(play.blocked)} are blocked, and the seats win {seats}.",
        is_detail=True,
    )


def _luck_and_skill(part: Part) -> Iterator[str]:
    for each in part.skill:
        yield f"One {each.bot} among {each.against} players wins {share_text(each.wins)} of deals."
    if part.same_winner:
        yield (
            f"With other players in the seats, the same shuffle has the same seat win {share_text(part.same_winner)} "
            f"of the time. That would be {part.fair:.0%} if neither tiles nor seats mattered, "
            "and 100% if nothing else did."
        )
    shares = (f"{share_text(play.early_leader_loses)} among {play.bot} players" for play in part.ladder)
    yield (
        f"Whoever leads after a third of the deal goes on to lose {listed(shares, 'and')}. "
        f"That would be {1 - part.fair:.0%} if a lead meant nothing."
    )


def _own_rules(part: Part) -> Iterator[str]:
    for rule in part.rules:
        if rule.bit is None:
            yield f"`{rule.text}` ({rule.at}) was not tried, for the other rules do not work without it."
        elif not rule.bit:
            yield f"`{rule.text}` ({rule.at}) changed none of {counted(rule.deals, 'deal')}."
    if bit := [f"`{rule.text}`" for rule in part.rules if rule.bit]:
        yield f"These changed how a deal went: {listed(bit, 'and')}."
