"""Whom an effect is for: the player, or the seats that follow `for`, as in `draw 2 for next`."""

from collections.abc import Sequence

from attrs import field, frozen

from rulekit.base.english import listed
from rulekit.base.errors import error, suggest
from rulekit.engine import State
from rulekit.language.expressions import Formula
from rulekit.language.variables import LYING, Scene, Type
from rulekit.rummy.effects import Effect, Words
from rulekit.rummy.teams import side_of
from rulekit.rummy.turn_order import next_player, seat_after, step_now
from rulekit.tiles.tile import without

AIMS = {
    "next": "the next player",
    "previous": "the player before",
    "others": "every other player",
    "partners": "each of the player's partners",
    "everyone": "every player",
    "owners": "the owner of each of",
}


@frozen
class Aim:
    """The seats that an effect is for. With no `word`, it is the seat that the rule is about."""

    word: str = ""
    melds: Formula | None = None  # for `owners`

    @classmethod
    def read(cls, words: Words, keyword: str = "for") -> "Aim":
        who = words.parts.get(keyword)
        is_for_owners = who is not None and who.word == "owners" and keyword == "for"
        if keyword == "for" and "of" in words.parts and not is_for_owners:
            raise words.wrong("`of` belongs after `for owners`", words.parts["of"])
        if who is None:
            return cls()
        if who.kind != "name" or who.word not in AIMS or (who.word == "owners" and not is_for_owners):
            usual = [word for word in AIMS if word != "owners"]
            fix = suggest(str(who), [*usual, "owners of touched"] if keyword == "for" else usual)
            raise error(f"`{words.verb.word}` cannot be aimed at `{str(who)[:40]}`", who.place, fix)
        if who.word == "partners" and "teams" not in words.vocabulary.constants:
            raise error("nobody has a partner in this game", who.place, "add `teams: 2`, or write `others`")
        if not is_for_owners:
            return cls(who.word)
        if "of" not in words.parts:
            raise error("`owners` needs a list of melds", who.place, "write `for owners of touched`")
        words.vocabulary.variables_read.add((LYING, "owner"))
        return cls(who.word, words.formula("of", Type.MELDS))

    def seats(self, scene: Scene, state: State) -> list[int]:
        """Return the seats that the effect is for. A seat is listed once for each time that the effect applies."""
        game, seat = scene.game, scene.seat
        if self.melds:
            owner = self.melds.vocabulary.fields_of(Type.MELD)["owner"]
            owners = [owner.get(scene._replace(subject=meld)) - 1 for meld in self.melds(scene)]
            return [each for each in owners if each in state.seats]
        match self.word:
            case "next":
                return [next_player(game, state, seat)]
            case "previous":
                return [seat_after(state, seat, -step_now(game, state))]
            case "others":
                return without(state.seats, [seat])
            case "partners":
                return without(side_of(game, state, seat), [seat])
            case "everyone":
                return list(state.seats)
        return [seat]

    def text(self, effect: str, seats: Sequence[int]) -> str:
        """Return an effect with its aim, as a verdict reports it. It is empty if the effect reached no seat."""
        if not seats:
            return ""
        if self.melds:
            return f"{effect} for {'seats' if len(seats) > 1 else 'seat'} {listed((each + 1 for each in seats), 'and')}"
        return f"{effect} for {self.word}" if self.word else effect

    def share(self, scene: Scene) -> float:
        """Return what it is worth to the player if each of the seats gains 1. A gain of the opponents is a loss."""
        side = side_of(scene.game, scene.state, scene.seat)
        opponents = max(1, len(scene.state.seats) - len(side))
        return sum(1 if seat in side else -1 / opponents for seat in self.seats(scene, scene.state))

    @property
    def in_words(self) -> str:
        if self.melds:
            return f"{AIMS[self.word]} {self.melds.in_words}"
        return AIMS.get(self.word, "the player")


@frozen
class AimedEffect(Effect):
    """An effect on a rack, a score or a counter, which `for` may aim at other seats."""

    aim: Aim = field(kw_only=True)

    @property
    def formulas(self) -> list[Formula]:
        own = super().formulas
        return [*own, self.aim.melds] if self.aim.melds else own
