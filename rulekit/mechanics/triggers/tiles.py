"""The effects that move tiles between the pool, the racks and the discards."""

from collections.abc import Iterator
from typing import Self

from attrs import frozen

from rulekit.base.english import counted
from rulekit.base.errors import error
from rulekit.engine import Game, SeatSlot, State
from rulekit.language.expressions import Formula
from rulekit.language.variables import Scene, Type
from rulekit.rummy.aims import Aim, AimedEffect
from rulekit.rummy.discard_actions import RIVER, Discard
from rulekit.rummy.discarding import Discarding
from rulekit.rummy.drawn import note_drawn
from rulekit.rummy.effects import Effect, Words
from rulekit.rummy.seats import refill_pool
from rulekit.rummy.turn_order import seats_with_a_rack
from rulekit.tiles.looks import take_out
from rulekit.tiles.tile import HIDDEN, JOKER, Tile, jokers_in, tiles_of, without

JOKERS_DRAWN = SeatSlot("jokers drawn", 0)  # how many jokers each seat has got from `draw joker`
_A_JOKER = 2.0  # what a joker is worth to a bot. Laying a tile is worth 1.


def _receivers(aim: Aim, scene: Scene, state: State) -> list[int]:
    """Return the seats of an aim that may still get or lose tiles."""
    if state.ending:
        return []
    with_a_rack = seats_with_a_rack(state)
    return [seat for seat in aim.seats(scene, state) if seat in with_a_rack]


@frozen
class DrawEffect(AimedEffect):
    verb = "draw"
    usage = "draw 2 for next"
    parts = ("", "for", "of")
    needs_play = True
    draws = True

    amount: Formula

    @classmethod
    def read(cls, words: Words) -> "DrawEffect | DrawJoker":  # type: ignore[override]
        if (words.part().kind, words.part().word) == ("name", "joker"):
            return DrawJoker(aim=Aim.read(words))
        effect = cls(words.number(), aim=Aim.read(words))
        if effect.amount.syntax.names() == [] and effect.amount(Scene(None)) < 1:
            raise words.wrong("a draw must take at least one tile", words.part())
        return effect

    def apply(self, scene: Scene, state: State) -> str:
        amount = self.amount(scene)
        if not state.pool or amount < 1:
            return ""
        seats = _receivers(self.aim, scene, state)
        for seat in seats:
            size = len(state.racks[seat])
            state.draw(amount, seat)
            note_drawn(scene.game, seat, state.racks[seat][size:], state, scene.state)
        return self.aim.text(f"draw {amount}", seats)

    def worth(self, scene: Scene) -> float:
        return float(-self.aim.share(scene) * self.amount(scene)) if scene.state.pool else 0.0

    @property
    def in_words(self) -> str:
        if self.amount.uses:
            return f"{self.aim.in_words} draws as many tiles as {self.amount.in_words}"
        return f"{self.aim.in_words} draws {counted(self.amount(Scene(None)), 'tile')}"


@frozen
class DrawJoker(AimedEffect):
    """The effect that takes a joker out of the pool, if there is one."""

    verb = "draw"
    usage = "draw joker"
    needs_play = True
    draws = True

    def apply(self, scene: Scene, state: State) -> str:
        seats = []
        for seat in _receivers(self.aim, scene, state):
            if not state.history and not state.turn:
                _undeal_a_joker(state)
            if joker := _joker_from_pool(scene.game, state):
                state.racks[seat].append(joker)
                note_drawn(scene.game, seat, [joker], state, scene.state)
                JOKERS_DRAWN.set(state, seat, JOKERS_DRAWN.get(state, seat) + 1)
                seats.append(seat)
        return self.aim.text(self.usage, seats)

    def worth(self, scene: Scene) -> float:
        return self.aim.share(scene) * _A_JOKER

    @property
    def in_words(self) -> str:
        return f"{self.aim.in_words} takes a joker out of the pool, if there is one"


def _joker_from_pool(game: Game, state: State) -> Tile | None:
    if JOKER in state.pool:
        return take_out(state.pool, JOKER)
    # A view or a position does not show the pool, which may hold any joker that is not in sight.
    in_sight = jokers_in(tiles_of([*state.table, *state.racks, *state.zones.values()]))
    if HIDDEN in state.pool and in_sight < game.tileset.jokers:
        state.pool.remove(HIDDEN)
        return JOKER
    return None


def _undeal_a_joker(state: State) -> None:
    """If the deal has left no joker in the pool, exchange one that it dealt for a tile of the pool.

    People would set the jokers aside before dealing, so a joker that a rule promises must not depend on the shuffle.
    """
    if not state.pool or JOKER in state.pool or HIDDEN in state.pool:
        return
    for seat, rack in enumerate(state.racks):
        if rack.count(JOKER) > JOKERS_DRAWN.get(state, seat):
            at = rack.index(JOKER)
            rack[at], state.pool[-1] = state.pool[-1], rack[at]
            return
    for name, zone in state.zones.items():
        if JOKER in zone:
            at = zone.index(JOKER)
            state.zones[name] = (*zone[:at], state.pool[-1], *zone[at + 1 :])
            state.pool[-1] = zone[at]
            return


@frozen
class _MovesATile(AimedEffect):
    """An effect that takes one named tile from a rack. Another player's rack keeps its last tile."""

    needs_play = True

    tile: Formula

    @classmethod
    def read_tile(cls, words: Words) -> Formula:
        if not any(each.type is Type.TILE for each in words.vocabulary.in_scope(*words.scopes).values()):
            fix = f"use it in an action that names one, as in `action trade(tile) then {cls.usage}`"
            raise error(f"`{cls.verb}` needs a tile, and none is named here", words.verb.place, fix)
        if "discard" in words.scopes and "for" not in words.parts:
            raise error(
                "a discarded tile has left the rack already", words.verb.place, "to take it back, write `keep tile`"
            )
        return words.formula("", Type.TILE)

    def givers(self, scene: Scene, state: State) -> Iterator[int]:
        tile = self.tile(scene)
        for seat in _receivers(self.aim, scene, state):
            if tile in state.racks[seat] and (seat == scene.seat or len(state.racks[seat]) > 1):
                yield seat


@frozen
class Return(_MovesATile):
    verb = "return"
    usage = "return tile"
    parts = ("", "for", "of")
    refills_pool = True

    @classmethod
    def read(cls, words: Words) -> Self:
        return cls(cls.read_tile(words), aim=Aim.read(words))

    def apply(self, scene: Scene, state: State) -> str:
        seats = []
        for seat in self.givers(scene, state):
            refill_pool(state, [take_out(state.racks[seat], self.tile(scene))])
            seats.append(seat)
        return self.aim.text(f"return {self.tile}", seats)

    def worth(self, scene: Scene) -> float:
        return self.aim.share(scene)

    @property
    def in_words(self) -> str:
        return f"{self.aim.in_words} shuffles {self.tile.in_words} into the pool"


@frozen
class Give(_MovesATile):
    verb = "give"
    usage = "give tile to next"
    parts = ("", "to", "for", "of")

    to: Aim

    @classmethod
    def read(cls, words: Words) -> Self:
        receiver = words.part("to")
        if receiver.word in ("others", "everyone"):
            raise error("a tile goes to one player", receiver.place, "write next, previous or partners")
        return cls(cls.read_tile(words), Aim.read(words, "to"), aim=Aim.read(words))

    def apply(self, scene: Scene, state: State) -> str:
        seats = []
        for seat in list(self.givers(scene, state)):
            receivers = without(_receivers(self.to, scene._replace(seat=seat), state), [seat])
            if receivers and self.tile(scene) in state.racks[seat]:
                state.racks[receivers[0]].append(take_out(state.racks[seat], self.tile(scene)))
                seats.append(seat)
        return self.aim.text(f"give {self.tile} to {self.to.word}", seats)

    def worth(self, scene: Scene) -> float:
        return self.aim.share(scene) - self.to.share(scene)

    @property
    def in_words(self) -> str:
        receiver = "a partner" if self.to.word == "partners" else self.to.in_words
        return f"{self.aim.in_words} gives {self.tile.in_words} to {receiver}"


@frozen
class Keep(Effect):
    """The effect that puts the tile that has just been discarded back on the rack."""

    verb = "keep"
    usage = "keep tile"
    parts = ("",)
    needs_play = True

    tile: Formula

    @classmethod
    def read(cls, words: Words) -> Self:
        if Discard.verb not in words.scopes:
            fix = f"use it as in `on discard when fits then {cls.usage}`"
            raise error("`keep` takes back a discard, but nothing is discarded here", words.verb.place, fix)
        return cls(words.formula("", Type.TILE))

    def apply(self, scene: Scene, state: State) -> str:
        discards = RIVER.get(state)
        is_on_top = discards[-1:] == (self.tile(scene),)
        if state.ending or not is_on_top:
            return ""
        state.rack.append(discards[-1])
        RIVER.set(state, discards[:-1])
        return self.usage

    def worth(self, scene: Scene) -> float:
        return -1.0

    @property
    def in_words(self) -> str:
        return "the player takes the discard back"


@frozen
class Reshuffle(Effect):
    verb = usage = "reshuffle"
    needs_play = True
    refills_pool = True
    gathers_discards = True

    @classmethod
    def read(cls, words: Words) -> Self:
        if not any(each.name == RIVER.name and each.is_built_in for each in words.vocabulary.variables):
            fix = "extend a variant that has them, such as `american` or `river-draw`"
            raise error("`reshuffle` shuffles the discards, but this game has none", words.verb.place, fix)
        return cls()

    def apply(self, scene: Scene, state: State) -> str:
        if state.ending:
            return ""
        tiles = scene.game.mechanic(Discarding).gather(state)
        if not tiles:
            return ""
        refill_pool(state, tiles)
        return self.verb

    @property
    def in_words(self) -> str:
        return "the discards are shuffled into the pool"
