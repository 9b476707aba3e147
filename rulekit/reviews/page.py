"""A review as one self-contained HTML page."""

from collections.abc import Iterator

from rulekit.reports import plots
from rulekit.reports.page import figures, image, page, tag, text
from rulekit.reviews import wording
from rulekit.reviews.results import Part, Review
from rulekit.reviews.wording import REACH_WORDS, Section


def review_page(review: Review, command: str) -> str:
    parts = [tag("p", wording.heading(review), "note"), *_section(wording.warnings(review), "h2")]
    for part in review.parts:
        parts.append(tag("h2", f"{part.players} players"))
        parts += (html for section in wording.sections(part) for html in _section(section, "h3"))
        parts += _plots(part)
    parts += [tag("h2", "To repeat this"), tag("pre", command), tag("p", wording.method(), "note")]
    return page(f"A review of {review.variant}", parts)


def _section(section: Section, level: str) -> Iterator[str]:
    yield tag(level, section.title)
    if section.rows:
        yield figures(section.rows)
    for item in section.items:
        lines = tag("pre", "\n".join(item.lines)) if item.lines else ""
        yield f"<div class={'detail' if item.is_detail else 'item'}>{text(item.text)}{lines}</div>"


def _plots(part: Part) -> Iterator[str]:
    seats = {f"{play.bot}, seat {seat}": each for play in part.ladder for seat, each in enumerate(play.seats, 1)}
    wins = {f"{each.bot} among {each.against}": each.wins for each in part.skill}
    wins |= {f"best, {REACH_WORDS[each.reach]}": each.challenge.wins for each in part.exploits}
    for title, shares in {"Wins by seat": seats, "Wins of one player": wins}.items():
        yield image(plots.shares(title, shares, part.fair), f"{title}; the text above gives the figures")
    if lengths := {play.bot: play.lengths for play in part.ladder if play.lengths}:
        yield image(plots.distribution("Deals by turns", lengths), "Deals by turns")
    yield tag("p", "A dashed upright line marks a fair share of wins.", "note")
