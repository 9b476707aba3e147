"""The parameters of a style that make it keep tiles which it could lay."""

from typing import NamedTuple

from rulekit.bots.options import (
    draw_or_pass,
    is_partner_close,
    keeping_jokers,
    laid_by,
    play_in,
    smallest,
    smallest_opponent_rack,
    view_after,
    way_out,
)
from rulekit.bots.view import View
from rulekit.engine import Candidate, Wish
from rulekit.rummy.actions import Play
from rulekit.rummy.discard_actions import Discard
from rulekit.tiles.tile import JOKER, without

_HELD_TILE = 9  # what it costs, on the scale of the mechanics' advice, to discard a tile that was held back


class HoldingBack(NamedTuple):
    """The parameters of a `Style` that decide which tiles it holds back. docs/bots.md explains each one."""

    reach: int | None
    open_round: int
    open_with: str
    hold: str
    danger: int
    pool_end: int

    @property
    def holds_anything(self) -> bool:
        return self.hold != "nothing" or self.open_with == "fewest" or self.open_round > 1

    def is_late(self, view: View) -> bool:
        """Return whether the deal is so near its end that nothing is held back any longer."""
        return view.pool_size <= self.pool_end or smallest_opponent_rack(view) <= self.danger or is_partner_close(view)

    def applies(self, view: View) -> bool:
        """Return whether any parameter affects this turn's play."""
        if view.opened[view.seat]:
            return self.hold != "nothing"
        return self.open_with == "fewest" or self._wants_no_play(view)

    def allowed(self, view: View, offered: list[Candidate], advised: Candidate) -> list[Candidate]:
        """Return the choices that the parameters allow. A choice that replaces a play gets that play's worth."""
        if not self.applies(view):
            return offered
        if view.state.phase == Discard.phase:
            return self._sparing_held_tiles(view, offered)
        plays = [each for each in offered if play_in(each)]
        if not plays:
            return offered
        others = [each for each in offered if not play_in(each)]
        out = way_out(view, plays)
        most = advised if play_in(advised) else max(plays, key=lambda each: each.worth)
        held_back = self._held_back(view, most, draw_or_pass(offered))
        found = [held_back._replace(worth=most.worth), *others]
        if out:
            found.insert(0, out._replace(worth=max(most.worth, advised.worth)))
        return found

    def _wants_no_play(self, view: View) -> bool:
        if view.opened[view.seat]:
            return self.hold == "everything"
        round_number = view.state.turn // len(view.state.seats) + 1
        return round_number < self.open_round

    def _held_back(self, view: View, most: Candidate, idle: Candidate | None) -> Candidate:
        """Return what to do in place of a play. `idle` is the draw or the pass, if the rules allow one."""
        if len(most.actions) > 1:
            return self._before_a_play(view, most, idle)
        if idle and self._wants_no_play(view):
            return idle
        if not view.opened[view.seat]:
            return smallest(view, most, self.reach) if self.open_with == "fewest" else most
        if self.hold != "jokers":
            return smallest(view, most, self.reach)
        if JOKER not in laid_by(most):
            return most
        return keeping_jokers(view, self.reach) or idle or most

    def _before_a_play(self, view: View, most: Candidate, idle: Candidate | None) -> Candidate:
        """Return the action that leads up to a play, such as a take, unless it would force held tiles to be laid."""
        first = Candidate(most.actions[:1])
        keeps_jokers = self.hold == "jokers" and view.opened[view.seat]
        if not idle or not (keeps_jokers or self._wants_no_play(view)):
            return first
        later = view_after(view, first.actions)
        play = Candidate(most.actions[1:], gain=most.gain)
        laid = laid_by(self._held_back(later, play, draw_or_pass(later.candidates(reach=self.reach))))
        is_forced = JOKER in laid if keeps_jokers else bool(laid)
        return idle if is_forced else first

    def _sparing_held_tiles(self, view: View, offered: list[Candidate]) -> list[Candidate]:
        """Return the discards, with a cost on each tile that could have been laid."""
        playing = view.game.suppose(view.state, Play.phase, new_turn=True)
        plays = view.game.plays(playing, Wish(reach=self.reach)).candidates
        spare = without(view.state.rack, laid_by(plays[0])) if plays else view.state.rack
        found = []
        for each in offered:
            action = each.actions[0]
            is_held = isinstance(action, Discard) and action.tile not in spare
            found.append(each._replace(worth=each.worth - _HELD_TILE) if is_held else each)
        return found
