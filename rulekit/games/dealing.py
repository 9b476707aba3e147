"""Who begins a deal, and its seed."""

from collections.abc import Sequence
from random import Random

from rulekit.engine import Game, Outcome, State


def dealt(game: Game, players: int, seed: str, earlier: Sequence[Outcome] = ()) -> State:
    """A single deal, or the one that follows the `earlier` ones of a match."""
    own_seed = f"{seed}/{len(earlier)}" if earlier else seed
    starts = game.rules["match.starts"] if earlier else "same-way"
    if starts == "same-way":
        first = _chosen(game, players, own_seed)
    else:
        first = (_chosen(game, players, seed) + len(earlier)) % players
    if starts in ("winner", "loser"):
        seats = earlier[-1].winners if starts == "winner" else _lowest(earlier[-1])
        # Among partners, or in a tie, the turn goes round.
        first = min(seats, key=lambda seat: (seat - first) % players, default=first)
    return game.deal(players, own_seed, first)


def _chosen(game: Game, players: int, seed: str) -> int:
    if game.rules.values.get("starts") != "highest-tile":
        return 0
    # Ties are drawn again and the tiles go back, so every seat has the same chance, whatever it is then dealt.
    return int(Random(f"{seed}/starts").random() * players)


def _lowest(outcome: Outcome) -> list[int]:
    return [seat for seat, score in enumerate(outcome.scores) if score == min(outcome.scores)]
