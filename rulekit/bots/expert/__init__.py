"""The strongest bot, which plays for whatever the variant rewards. docs/bots.md explains its choices."""

from attrs import evolve

from rulekit.bots.expert import discard, endgame, forced, pay, replies
from rulekit.bots.options import (
    draw_or_pass,
    is_partner_close,
    play_in,
    smallest,
    smallest_opponent_rack,
    way_out,
)
from rulekit.bots.view import View
from rulekit.engine import Candidate, Wish
from rulekit.rummy.discard_actions import Discard, Take
from rulekit.rummy.discarding import Discarding
from rulekit.rummy.house_rules import conditions_of
from rulekit.rummy.matches import is_played_for_points
from rulekit.rummy.melds import has_melds, search_for
from rulekit.rummy.scoring import Prizes

_CAPPED = "expert: plays are capped"  # a key of the seat's memory
_ABOUT_TO_GO_OUT = 3  # in a game with discards, a rack of this size may well go out after a single draw


def expert(view: View) -> Candidate | None:
    offered = view.candidates()
    advised = view.best(offered)
    if not advised or advised.chance:
        return advised
    choices = [each for each in offered if not each.chance]
    if not has_melds(view.game):
        return replies.best(view, choices)
    out = way_out(view, choices)
    if out:
        return out
    chosen = pay.best_paid(view, _basic_choice(view, choices, advised), choices)
    if view.state.phase == Take.phase:
        return Candidate(chosen.actions[:1])  # what to lay after a take is decided afterwards
    return chosen


def _basic_choice(view: View, choices: list[Candidate], advised: Candidate) -> Candidate:
    """Choose what to do in a turn in which the seat cannot go out, without regard to triggers and counters."""
    if pay.is_declared_action(view, advised):
        return advised
    if view.state.phase == Take.phase:
        return advised
    if view.state.phase == Discard.phase:
        discards = [each for each in choices if isinstance(each.actions[0], Discard)]
        has_a_choice = advised in discards and len(discards) > 1
        return discard.best(view, discards) if has_a_choice else advised
    most = next(filter(play_in, choices), None)
    if not most or is_partner_close(view) or view.game.score_role.is_won_on_score:
        return advised
    idle = draw_or_pass(choices)
    if idle and _waits_to_go_out_in_one_turn(view):
        return idle
    if _is_loss_near(view):
        return most
    return _holding_back(view, most, idle)


def _waits_to_go_out_in_one_turn(view: View) -> bool:
    """Return whether the game pays more for laying a whole rack at once, and the seat may still do that."""
    pays_more = any(ask() for ask in view.game.each(Prizes.pays_more_for_one_turn))
    has_time = view.pool_size > len(view.state.seats)
    return pays_more and has_time and not view.opened[view.seat]


def _is_loss_near(view: View) -> bool:
    """Return whether an opponent may soon go out, in a game whose matches are lost by the tiles left on a rack."""
    counts_points = is_played_for_points(view.game)
    return counts_points and view.game.has(Discarding) and smallest_opponent_rack(view) <= _ABOUT_TO_GO_OUT


def _holding_back(view: View, most: Candidate, idle: Candidate | None) -> Candidate:
    """Return the choice that lays as little as is safe.

    A tile on the rack is as useful to its owner as one on the table, and nobody else can use it. `most` is the largest
    play, and `idle` is the draw or the pass, if the rules allow one.
    """
    if _CAPPED in view.memory or _is_capped(view, most):
        view.memory[_CAPPED] = True
        return most
    if not idle and not view.state.moves:
        return forced.best(view, most)
    must_lay = not view.opened[view.seat] or endgame.gains_by_waiting(view)
    if idle and not must_lay:
        least = idle
    else:
        least = smallest(view, most)
    if endgame.is_last_turn(view, least):
        return endgame.best(view, least, most)
    return least


def _is_capped(view: View, most: Candidate) -> bool:
    """Return whether a house rule keeps this play small, so that held tiles could not all be laid at once."""
    game = view.game
    if not any(rule.subject == "play" for rule in conditions_of(game, "forbid")):
        return False
    search = search_for(game, view.state, Wish(effort="little"))
    uncapped = game.solver(evolve(search, objectors=(), allows=bool))
    return any(each.gain > most.gain for each in uncapped.candidates)
