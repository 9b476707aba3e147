"""A range of choices for an agent that picks from a list."""

from collections.abc import Iterator

from rulekit.bots.options import keeping, laid_by, play_in, smallest
from rulekit.bots.view import View
from rulekit.engine import Candidate
from rulekit.rummy.actions import Play
from rulekit.tiles.tile import without


def menu(view: View, most: int) -> list[Candidate]:
    """Return up to `most` candidates: the advised ones, best first, and then smaller plays that lay other tiles."""
    jokers = [view.joker] * view.game.tileset.jokers
    offered = [*view.candidates(), *view.candidates(keep=jokers), *view.candidates(rearrange=False)]
    distinct = {each.actions: each for each in offered if not each.chance}
    found = sorted(distinct.values(), key=lambda each: -each.worth)
    for other in _smaller_choices(view, found.copy()):
        if len(found) >= most:
            break
        if _effect(other) not in map(_effect, found):
            found.append(other)
    return found[:most]


def _smaller_choices(view: View, advised: list[Candidate]) -> Iterator[Candidate]:
    for each in advised:
        if len(each.actions) > 1:  # offer its first action, such as a take, without the play that follows
            yield Candidate(each.actions[:1])
    largest = max(filter(play_in, advised), key=lambda each: each.gain, default=None)
    if not largest or view.state.phase != Play.phase:
        return
    yield smallest(view, largest)
    rack = view.state.rack
    tiles = dict.fromkeys(laid_by(largest))
    one_kept = [[tile] * rack.count(tile) for tile in tiles]
    one_laid = [without(rack, [tile]) for tile in tiles]
    for kept in (*one_kept, *one_laid):
        if play := keeping(view, kept):
            yield play


def _effect(candidate: Candidate) -> list[object]:
    """Return a candidate's actions with each play reduced to the tiles that it lays."""
    return [action.laid if isinstance(action, Play) else action for action in candidate.actions]
