"""The report of `review`."""

from collections.abc import Iterator

from rulekit.analysis.learning.report import score_sentence, searched_sentence, shares_text, wins_sentence
from rulekit.analysis.reports.figures import Rows, out_of, share_text, with_interval
from rulekit.analysis.review.results import REACH_WORDS, DealFigures, Exploit, Part, Review
from rulekit.analysis.review.verdict import answer, verdict_blocks
from rulekit.base.english import counted, listed
from rulekit.documents.tree import (
    Block,
    Bullet,
    Bullets,
    Code,
    Document,
    Figures,
    Notes,
    OnPage,
    Paragraph,
    Plot,
    Section,
)

_MOST_NAMED = 5  # a file that extends nothing needs dozens of its lines
_SEES = {"person": "simple moves", "perfect": "every play"}  # short labels for a plot
_STYLES = "A style is how a bot plays. It is made of habits, such as holding jokers back or opening late."
_METHOD = (
    "The ranges in brackets are 95% confidence intervals. Four times the --effort makes them half as wide.",
    "Every figure describes these bots. People may find a better way to play.",
)


def review_report(name: str, review: Review, command: str) -> Document:
    """Return the report. A page also shows the `command` that repeats the review."""
    stopped = ", stopped early" if review.interrupted else ""
    matches = " in whole matches" if any(part.unit == "match" for part in review.parts) else ""
    lead = f"{name}: {listed(review.bots, 'and')} bots{matches}, effort {review.effort:g}, seed {review.seed}{stopped}"
    blocks = [
        Notes([_STYLES]),
        *verdict_blocks(review),
        *(block for part in review.parts for block in _sections(part)),
        OnPage(lambda: [Section("To repeat this", [Code(command)])]),
        Notes(_METHOD),
    ]
    return Document(f"A review of {review.variant}", blocks, lead, [Paragraph(answer(review))])


def _sections(part: Part) -> Iterator[Block]:
    def section(title: str, block: Block) -> Section:
        return Section(f"{title}, with {part.players} players", [block])

    yield section("Deals among bots of one level", Figures(_ladder_rows(part)))
    if part.exploits:
        yield section("The best styles that were found", Bullets(list(_best_styles(part))))
        yield section("What was searched", Bullets(list(map(Bullet, _searched(part)))))
    yield section("Luck and skill", Bullets(list(map(Bullet, _luck_and_skill(part)))))
    if part.rules:
        yield section("The file's own rules", Bullets(list(map(Bullet, _own_rules(part)))))
    yield OnPage(lambda: [Section(f"Plots, with {part.players} players", list(_plots(part)))])


def _plots(part: Part) -> Iterator[Block]:
    from rulekit.analysis.reports import plots  # only a page needs matplotlib

    seats = {f"{play.bot}, seat {seat}": each for play in part.ladder for seat, each in enumerate(play.seats, 1)}
    wins = {f"{each.bot} among {each.against}": each.wins for each in part.skill}
    wins |= {f"best style, {_SEES[each.reach]}": each.challenge.wins for each in part.exploits}
    for title, shares in {"Wins by seat": seats, "Wins of one player": wins}.items():
        if shares:
            yield Plot(plots.shares(title, shares, part.fair), f"{title}; the text above gives the figures")
    lengths = {play.bot: play.lengths for play in part.ladder if play.lengths}
    if lengths:
        yield Plot(plots.distribution("Deals by turns", lengths), "Deals by turns")
    yield Notes(["A dashed vertical line marks a fair share of wins."])


def _ladder_rows(part: Part) -> Rows:
    rows = [
        ["", *(play.bot for play in part.ladder)],
        [f"{part.units} played", *(f"{play.blocked.n:,}" for play in part.ladder)],
        ["turns", *map(_turns, part.ladder)],
        ["nobody goes out", *(share_text(play.blocked) for play in part.ladder)],
    ]
    for seat in range(part.players):
        rows.append([f"wins of seat {seat + 1}", *(share_text(play.seats[seat]) for play in part.ladder)])
    return rows


def _turns(play: DealFigures) -> str:
    return with_interval(play.turns) if play.turns.n else "no deal ended"


def _best_styles(part: Part) -> Iterator[Bullet]:
    for exploit in part.exploits:
        yield from _style(f"For {REACH_WORDS[exploit.reach]}", exploit)
        if exploit.everyone and exploit.challenge.is_ahead:
            yield Bullet(_everyone(exploit.everyone, part.unit), is_detail=True)
    for exploit in part.single_habits:
        if exploit.challenge.is_ahead:
            yield from _style("Among the styles with only one habit", exploit)
    if part.against_best:
        yield from _style("Against players who all use the best style", part.against_best)
    if part.against_expert:
        yield from _style("Against expert players", part.against_expert)
    if settling := _settling(part):
        yield Bullet(settling)


def _style(where: str, exploit: Exploit) -> Iterator[Bullet]:
    figures = exploit.challenge
    result = f"{wins_sentence(figures)} {score_sentence(figures)}"
    if figures.is_ahead:
        yield Bullet(f"{where}, this style wins most: {exploit.in_words}.")
        yield Bullet(result, is_detail=True)
        return
    if figures.may_be_wide:
        yield Bullet(f"{where}, there were not enough deals to tell whether a style beats the others.")
    else:
        yield Bullet(f"{where}, the search found no style that wins more than a fair share.")
    yield Bullet(f"The best style that was found is this: {exploit.in_words}. {result}", is_detail=True)


def _everyone(play: DealFigures, unit: str) -> str:
    if not play.turns.n:
        return f"If everyone plays like this, none of {counted(play.blocked.n, unit)} ends before the turn limit."
    return (
        f"If everyone plays like this, a deal takes {_turns(play)} turns, and nobody goes out in "
        f"{out_of(play.blocked, unit)}. From the first seat to the last, the seats win "
        f"{listed(map(share_text, play.seats), 'and')}."
    )


def _settling(part: Part) -> str:
    """Return a sentence on whether players who learn from each other would end up with one style."""
    first = part.exploits[-1].challenge
    if part.against_best:
        reply = part.against_best.challenge
        if reply.is_ahead:
            return f"No style stays the best. Once everyone uses the best style, another wins {shares_text(reply)}."
        if _experts_beat_every_style(part):
            return "No style was found that beats the best style. However, expert bots beat every style that they met."
        if not reply.may_be_wide:
            return "Players would probably all adopt the best style, because the search found no style that beats it."
    elif first.is_ahead or part.not_done:
        return ""
    elif not first.may_be_wide:
        return "As far as the search can tell, the best way to play is to lay all the tiles that you can."
    return "There were not enough deals to tell whether players would all adopt one style."


def _experts_beat_every_style(part: Part) -> bool:
    return part.against_expert is not None and part.against_expert.challenge.wins.is_below(part.fair)


def _searched(part: Part) -> Iterator[str]:
    yield (
        "A style could hold tiles back, open late, or give a high or a low weight to any of these: "
        f"{listed((f'`{name}`' for name in part.features), 'and')}. It could not plan ahead or read the other players."
    )
    searches = {f"Against {each.challenge.against} players": each for each in reversed(part.exploits)}
    others = {
        "Against players who all use the best style": part.against_best,
        "Against expert players": part.against_expert,
    }
    for where, each in (searches | others).items():
        if each:
            yield f"{where}: {searched_sentence(each.searched, part.unit)}"
    if not part.against_expert and not part.not_done:
        yield "No style was tried against expert players, because `expert` is not among the bots."


def _luck_and_skill(part: Part) -> Iterator[str]:
    for one, other in part.identical:
        yield f"The {one} and {other} bots played every deal in the same way, so they count as one level in this game."
    for each in part.skill:
        if (each.against, each.bot) not in part.identical:
            yield f"One {each.bot} bot among {each.against} players wins {out_of(each.wins, part.unit)}."
    if part.matches:
        seats = listed(map(share_text, part.matches.seats), "and")
        yield f"In {counted(part.matches.blocked.n, 'match')} of {part.matches.bot} players, the seats win {seats}."
    if part.same_winner:
        yield (
            "When bots of another level play the same shuffle, the same seat wins in "
            f"{out_of(part.same_winner, part.unit)}. A figure of {part.fair:.0%} would mean that the tiles and the "
            "seat have no effect, and 100% would mean that they decide the winner."
        )
    ended = [play for play in part.ladder if play.early_leader_loses.n]
    shares = (f"{out_of(play.early_leader_loses, part.unit)} among {play.bot} players" for play in ended)
    if ended:
        yield (
            f"The player who leads after a third of the deal still loses {listed(shares, 'and')}. "
            f"This would be {1 - part.fair:.0%} if a lead meant nothing."
        )


def _own_rules(part: Part) -> Iterator[str]:
    for rule in part.rules:
        if rule.bit is False:
            yield f"`{rule.text}` ({rule.at}) had no effect in {counted(rule.deals, part.unit)}."
    needed = [f"`{rule.text}` ({rule.at})" for rule in part.rules if rule.bit is None]
    if len(needed) > _MOST_NAMED:
        yield f"{len(needed)} lines were not tested, because the other rules do not work without them."
    else:
        yield from (f"{rule} was not tested, because the other rules do not work without it." for rule in needed)
    effective = [f"`{rule.text}`" for rule in part.rules if rule.bit]
    if effective:
        yield f"These rules changed at least one deal: {listed(effective, 'and')}."
