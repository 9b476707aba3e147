"""Which seats still take turns, and in which order."""

from collections.abc import Container
from typing import NamedTuple

from rulekit.engine import Action, Game, SeatSlot, Slot, State

HAS_LEFT = SeatSlot("has left", False)  # such a seat takes no more turns in the deal
REVERSED = Slot(
    "reversed", False, key="`yes` if the direction of play has been reversed.", variable="play has been reversed"
)


class Exit(NamedTuple):
    """The turn in which a seat went out."""

    seat: int
    turn: int
    moves: tuple[Action, ...]


EXITS = Slot[tuple[Exit, ...]]("exits", ())  # in order; it is filled only if the variant has last turns


def winning_turn(state: State) -> Exit:
    """Return the turn of the player who went out first, in a deal that has ended with somebody out."""
    exits = EXITS.get(state)
    return exits[0] if exits else Exit(state.seat, state.turn - 1, state.moves)


def seats_with_a_rack(state: State) -> list[int]:
    """Return the seats that have neither left the match, nor gone out of a deal that goes on."""
    gone_out = [each.seat for each in EXITS.get(state)]
    return [seat for seat in state.seats if seat not in gone_out]


def step_of(game: Game) -> int:
    """Return the step from one seat to the next as the deal begins: 1 for clockwise, and -1 for anticlockwise."""
    return 1 if game.rules["direction"] == "clockwise" else -1


def seat_after(state: State, seat: int, step: int) -> int:
    """Return the next seat in a direction that still takes turns."""
    skipped: Container[int] = HAS_LEFT.given(state)
    if state.match.absent or state.coming_ending:
        skipped = {*HAS_LEFT.given(state), *state.match.absent, *(each.seat for each in EXITS.get(state))}
    for _ in state.racks:
        seat = (seat + step) % len(state.racks)
        if seat not in skipped:
            break
    return seat


def step_now(game: Game, state: State) -> int:
    """Return the step from one seat to the next, allowing for a change of direction."""
    return -step_of(game) if REVERSED.get(state) else step_of(game)


def next_player(game: Game, state: State, seat: int) -> int:
    """Return the seat that follows another in the present direction of play."""
    return seat_after(state, seat, step_now(game, state))
