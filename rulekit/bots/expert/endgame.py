"""The expert's play in what may be its last turn. With the pool empty and two players, it knows the other rack."""

from rulekit.bots.counting import guessed
from rulekit.bots.options import keeping, laid_by, play_in, smallest_opponent_rack
from rulekit.bots.view import View
from rulekit.engine import Candidate, Game, State, Wish
from rulekit.rummy.actions import Play
from rulekit.rummy.seats import BLOCKED
from rulekit.rummy.teams import opponents_of
from rulekit.rummy.tiles import most_dealt
from rulekit.tiles.tile import Tile, difference, tiles_of, without

_GUESSES = 4
_OTHERS_FIRST = 2  # how many other players should find the pool empty before this seat does


def gains_by_waiting(view: View) -> bool:
    """Return whether to lay a tile in place of drawing, so that other players find the pool empty first.

    A player who cannot draw must lay the tiles that they have held back. It is best if two players do that before this
    seat. A third would too often go out.
    """
    players = len(view.state.seats)
    pool = view.pool_size
    if view.state.moves or not 0 < pool <= players * players:
        return False
    if _someone_else_waits(view):  # two players who both wait gain nothing, and only add tiles to the table
        return False
    if smallest_opponent_rack(view) <= most_dealt(view.game) // 2:
        return False
    others_first = -pool % players  # if every player draws from now on
    return others_first != min(_OTHERS_FIRST, players - 1)


def _someone_else_waits(view: View) -> bool:
    """Return whether another player has laid a single tile in the last round."""
    last_round = view.state.history[-len(view.state.seats) :]
    return any(each.seat != view.seat and len(each.gave) == 1 and each.verb == Play.verb for each in last_round)


def is_last_turn(view: View, choice: Candidate) -> bool:
    """Return whether the deal would end before this seat's next turn, if nobody laid a tile after this choice."""
    game = view.game
    state = game.after(guessed(game, view.state, view.random), choice.actions)
    while not state.ending and (state.seat != view.seat or state.turn == view.state.turn):
        offered = game.candidates(state, Wish(keep=tuple(state.rack), rearrange=False))
        idle = next((each for each in offered if not each.chance and not play_in(each)), None)
        if not idle:
            return False
        state = game.after(state, idle.actions)
    return bool(state.ending)


def best(view: View, least: Candidate, most: Candidate) -> Candidate:
    """Return the choice that most often leaves this seat in the lead, and nobody else able to go out.

    The choice is `least`, which lays little or nothing, or the largest play `most`, or a play between the two.
    """
    is_certain = not view.pool_size and len(view.state.seats) == 2
    guess_count = 1 if is_certain else _GUESSES
    guesses = [guessed(view.game, view.state, view.random) for _ in range(guess_count)]

    def merit(choice: Candidate) -> tuple[int, int, int]:
        later = [view.game.after(guess, choice.actions) for guess in guesses]
        safe = [state for state in later if not _another_goes_out(view.game, state, view.seat)]
        leads = sum(_leads(view.game, state, view.seat) for state in safe)
        return leads, len(safe), len(laid_by(choice))

    return max([least, _largest_safe(view, guesses, least, most), most], key=merit)


def _largest_safe(view: View, guesses: list[State], least: Candidate, most: Candidate) -> Candidate:
    """Return a play made of the melds of the largest play, without those that would let another player go out."""
    game = view.game

    def is_safe(guess: State, choice: Candidate) -> bool:
        return not _another_goes_out(game, game.after(guess, choice.actions), view.seat)

    guesses = [guess for guess in guesses if is_safe(guess, least)]
    if not guesses:
        return least
    chosen = least
    for part in _parts(game, most):
        larger = keeping(view, without(view.state.rack, [*laid_by(chosen), *part]))
        if larger and larger.gain > chosen.gain and all(is_safe(guess, larger) for guess in guesses):
            chosen = larger
    return chosen


def _parts(game: Game, most: Candidate) -> list[list[Tile]]:
    """Return the rack tiles in each meld of a play, with the most valuable part first."""
    play = play_in(most)
    assert play
    left = play.laid
    parts = []
    for meld in play.new:
        tiles = tiles_of([meld])
        left, from_table = difference(left, tiles)
        parts.append(without(tiles, from_table))
    return sorted(filter(None, parts), key=game.tileset.worth, reverse=True)


def _another_goes_out(game: Game, state: State, seat: int) -> bool:
    """Return whether an opponent could lay their whole rack on this table."""
    if state.ending:
        return False
    for other in opponents_of(game, state, seat):
        trial = game.suppose(state, Play.phase, seat=other, new_turn=True)
        if any(each.gain == len(trial.rack) for each in game.plays(trial, Wish(effort="little")).candidates):
            return True
    return False


def _leads(game: Game, state: State, seat: int) -> bool:
    """Return whether a seat would win if the deal were blocked at this moment."""
    return seat in game.outcome(game.stopped(state, BLOCKED)).winners
