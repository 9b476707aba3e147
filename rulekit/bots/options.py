"""The plays, draws and passes that bots choose between, and the facts that help them to choose."""

from collections.abc import Iterable
from copy import copy

from rulekit.bots.view import View
from rulekit.engine import Action, Candidate, Game, Timekeeping, Wish, best_candidate
from rulekit.rummy.actions import Draw, Pass, Play
from rulekit.rummy.effects import TriggerRunner
from rulekit.tiles.tile import JOKER, Tile, is_wild, number, without

_FEW_TILES = 4


def play_in(candidate: Candidate) -> Play | None:
    """Return the play among a candidate's actions, or None if it has no play."""
    return next((action for action in candidate.actions if isinstance(action, Play)), None)


def laid_by(candidate: Candidate) -> list[Tile]:
    """Return the rack tiles that a candidate's play lays."""
    play = play_in(candidate)
    return play.laid if play else []


def goes_out(view: View, candidate: Candidate) -> bool:
    """Return whether a candidate empties the rack, with the discard that may follow it."""
    after = view.game.after(view.state, candidate.actions)
    is_discard_due = after.turn == view.state.turn
    return len(after.racks[view.seat]) <= (1 if is_discard_due else 0)


def way_out(view: View, candidates: Iterable[Candidate]) -> Candidate | None:
    """Return the first candidate whose play goes out, or None if there is no such candidate."""
    return next((each for each in candidates if play_in(each) and goes_out(view, each)), None)


def timeout_verbs(game: Game) -> list[str]:
    """Return the verbs for running out of time, which a player cannot choose. A game without a clock has none."""
    return [clock.timeout(is_unfinished=False).verb for clock in game.providers(Timekeeping)]


def draw_or_pass(offered: list[Candidate]) -> Candidate | None:
    """Return the best draw or pass, or None if the rules allow neither."""
    return best_candidate(each for each in offered if isinstance(each.actions[0], Draw | Pass))


def keeping(view: View, tiles: Iterable[Tile], reach: int | None = None) -> Candidate | None:
    """Return the largest play that keeps some tiles on the rack, or None if there is no such play."""
    plays = [each for each in view.candidates(keep=map(view.named.tileset.name, tiles), reach=reach) if play_in(each)]
    return max(plays, key=lambda each: each.gain, default=None)


def keeping_jokers(view: View, reach: int | None = None) -> Candidate | None:
    """Return the largest play that lays no joker from the rack, or None if there is no such play."""
    return keeping(view, [JOKER] * view.state.rack.count(JOKER), reach)


def smallest(view: View, play: Candidate, reach: int | None = None) -> Candidate:
    """Return a part of a play from which no tile can be left out.

    It prefers to keep jokers on the rack, and after those the tiles with middle numbers.
    """
    rack = view.state.rack
    middle = (view.game.tileset.numbers + 1) / 2
    keep_order = sorted(laid_by(play), key=lambda tile: (not is_wild(tile), abs(number(tile) - middle)))
    # From a large play, some tile can nearly always be laid alone, and it is quicker to look for that first.
    if len(keep_order) > _FEW_TILES and view.opened[view.seat]:
        for tile in reversed(without(keep_order, [JOKER] * rack.count(JOKER))):
            if alone := keeping(view, without(rack, [tile]), reach):
                return alone
    for tile in keep_order:
        laid = laid_by(play)
        if tile in laid and len(laid) > 1:
            play = keeping(view, [*without(rack, laid), tile], reach) or play
    return play


def other_plays(view: View, most: Candidate, reach: int | None = None) -> list[Candidate]:
    """Return plays that differ from the largest in ways that a rule may reward.

    They are the smallest, the one with most points, the largest without jokers, and those that fire other triggers.
    """
    play = play_in(most)
    assert play
    found = [smallest(view, most, reach), *filter(play_in, view.candidates(goal="points", reach=reach))]
    if JOKER in play.laid:
        without_jokers = keeping_jokers(view, reach)
        if without_jokers:
            found.append(without_jokers)
    if runner := view.game.provider(TriggerRunner):
        found += runner.plays_firing_otherwise(view.game, view.state, Wish(reach=reach), play)
    distinct = {each.actions: each for each in found if each.actions != most.actions}
    return [each._replace(worth=len(laid_by(each)) + view.at_stake(each)) for each in distinct.values()]


def view_after(view: View, actions: Iterable[Action]) -> View:
    """Return the seat's view after some actions that do not end its turn."""
    later = copy(view)
    later.state = view.game.after(view.state, actions)
    return later


def smallest_opponent_rack(view: View) -> int:
    """Return the size of the smallest rack that an opponent holds."""
    return min((view.rack_sizes[seat] for seat in view.opponents), default=0)


def is_partner_close(view: View) -> bool:
    """Return whether a partner is nearest to going out, and so would gain most from more tiles on the table."""
    shortest = min((view.rack_sizes[seat] for seat in view.partners), default=None)
    return shortest is not None and shortest <= _FEW_TILES and shortest < smallest_opponent_rack(view)
