"""A tile is turned up, and makes the next number of its suit wild for the deal."""

from collections.abc import Iterator
from random import Random

from attrs import evolve, frozen

from rulekit.base.english import counted, listed
from rulekit.base.errors import Problem, RulekitError, error
from rulekit.engine import (
    BaseMechanic,
    Game,
    Key,
    Line,
    Measures,
    Naming,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Purpose,
    Sentence,
    Share,
    Slot,
    State,
    Supplies,
    Zone,
    keys_for,
    line_text,
    per_game,
)
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.tiles import other_readers
from rulekit.tiles.false_jokers import FALSE_JOKER, with_wild
from rulekit.tiles.notation import Notation, notation
from rulekit.tiles.tile import JOKER, LETTERS, Tile, is_numbered, known_faces, number, numbered, suit, tile_text
from rulekit.tiles.tileset import TileSet

_PURPOSE = Purpose.CIRCUMSTANCE | Purpose.NAMES_TILES
_INDICATOR = Zone("indicator", key=Key("The tile that is turned up. The next number of its suit is wild.", _PURPOSE))
_TWIN_WAS_DEALT = Slot("twin dealt", False)


def _wild_after(game: Game, indicator: Tile) -> Tile:
    return numbered(number(indicator) % game.tileset.numbers + 1, suit(indicator))


def _holds_twin(scene: Scene) -> bool:
    """Return whether the player holds the indicator's twin, which is another copy of the same tile."""
    return any(tile in scene.state.racks[scene.seat] for tile in _INDICATOR.get(scene.state))


@per_game
def _plain(game: Game) -> TileSet:
    """Return the tile set as it is before any tile is made wild."""
    return evolve(game.tileset, names=(), pictures=(), reader=None)


def _indicator_in(game: Game, position: Position) -> Tile | None:
    """Return the indicator that a position gives, either by itself or by the tile that it makes wild."""
    plain = notation(_plain(game))
    indicator = _read_numbered_tile(plain, position, "indicator") if "indicator" in position else None
    if "wild" not in position:
        return indicator
    wild = _read_numbered_tile(plain, position, "wild")
    if indicator and _wild_after(game, indicator) != wild:
        message = f"the indicator {tile_text(indicator)} makes {tile_text(_wild_after(game, indicator))} wild"
        raise error(f"{message}, and not {tile_text(wild)}", fix="give only one of the two", key="wild")
    return next(tile for tile in game.tileset.faces if _wild_after(game, tile) == wild)


def _read_numbered_tile(plain: Notation, position: Position, key: str) -> Tile:
    text = position[key].strip().removesuffix("*")
    try:
        is_false_joker = text.upper() == FALSE_JOKER
        if text and not is_false_joker:
            tile = plain.tile(text)
            if is_numbered(tile):
                return tile
    except RulekitError as failure:
        raise failure.within(f"in `{key}`").about(key) from None
    what = "the indicator" if key == "indicator" else "the wild tile"
    raise error(f"{what} must be a numbered tile", fix=f"write one, as in --{key} r4", key=key)


@frozen(kw_only=True)
class Indicator(BaseMechanic, Measures, Naming, Positions, Prose, Supplies):
    name = "indicator"
    precedence = 8
    needs = ("melds",)
    heading = "Setting up"
    declared_state = (_INDICATOR, _TWIN_WAS_DEALT)
    keys = {"wild": Key("The tile that is wild. It may be given in place of the indicator.", _PURPOSE)}
    results = ("wild",)
    result_labels = {"wild": "wild tile"}
    metrics = {"twin_dealt": Share("share of deals in which someone is dealt the indicator's twin")}
    variables = (
        Variable("seat", "twin", Type.TRUTH, "the player holds the indicator's twin", _holds_twin, reads_rack=True),
    )

    def supply(self, tileset: TileSet) -> TileSet:
        suits = listed((f"{name} ({LETTERS[each]})" for name, each in tileset.suit_by_name.items()), "and")
        tiles = f"the numbers 1 to {tileset.numbers} in {suits}, {tileset.copies} of each"
        false_jokers = counted(tileset.jokers, "false joker")
        return evolve(tileset, description=f"The tiles are {tiles}, and {false_jokers} ({FALSE_JOKER}).")

    def problems(self, game: Game) -> Iterator[Problem]:
        tileset = game.tileset
        settings = game.rules.settings
        here = self.places[self.name]
        if tileset.true_jokers != tileset.copies:
            message = f"each of the {tileset.copies} wild tiles needs one false joker, but there are {tileset.jokers}"
            place, *related = game.rules.latest_first(settings["tiles.jokers"].place, settings["tiles.copies"].place)
            yield Problem(message, place, f"set `tiles.jokers: {tileset.copies}`", (here, *related))
        for other in other_readers(self, game):
            message = f"`{self.name}` renames the tiles in each deal, and so cannot be used with `{other.name}`"
            yield Problem(message, here, "drop one of them", (other.places[other.name],))

    def set_up(self, game: Game, state: State) -> None:
        indicator = next(filter(is_numbered, reversed(state.pool)), None)
        if indicator is None:
            raise error("no tile is left to turn up as the indicator", self.places[self.name], "deal fewer tiles")
        # Tiles are drawn from the end of the pool, so the last copy is the one to remove.
        state.pool.reverse()
        state.pool.remove(indicator)
        state.pool.reverse()
        _INDICATOR.set(state, (indicator,))
        _TWIN_WAS_DEALT.set(state, any(indicator in rack for rack in state.racks))

    def names_in(self, game: Game, state: State) -> TileSet:
        if turned_up := _INDICATOR.get(state):
            return with_wild(_plain(game), _wild_after(game, turned_up[0]))
        return game.tileset

    def names_by(self, game: Game, position: Position) -> TileSet:
        if indicator := _indicator_in(game, position):
            return with_wild(_plain(game), _wild_after(game, indicator))
        asks_for_scores = not position.keys().isdisjoint(keys_for(Purpose.SCORES))
        if asks_for_scores and position.keys().isdisjoint(["after", *keys_for(Purpose.RACK_TILE)]):
            return game.tileset
        message = f"{game.rules.name} needs the indicator, because it says which tile is wild"
        raise error(message, fix='give it, as in --indicator r4, --wild r5 or "indicator": "r4"', key="indicator")

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        if indicator := _indicator_in(game, position):
            _INDICATOR.set(state, (indicator,))

    def make_up(self, game: Game, random: Random, position: Position) -> Position:
        """Return a random indicator, if possible one that changes the meaning of none of the position's tiles."""
        texts = [position.get(key, "") for key in ("table", "rack", "after", "others")]
        used = known_faces(tile for text in texts for tile in game.notation.tiles(text))
        free = [tile for tile in game.tileset.faces if tile not in used and _wild_after(game, tile) not in used]
        return {"indicator": tile_text(random.choice(free or game.tileset.faces))}

    def report(self, game: Game, before: State, after: State, position: ParsedPosition) -> Position:
        return {"wild": game.tileset.name(JOKER)} if position and _INDICATOR.get(before) else {}

    def measure(self, game: Game, state: State) -> dict[str, float]:
        return {"twin_dealt": _TWIN_WAS_DEALT.get(state)}

    def news(self, game: Game, before: State, after: State) -> Iterator[str]:
        if not _INDICATOR.get(before):
            yield from (line_text(game.pictured(after), line) for line in self.show(game, after))

    def show(self, game: Game, state: State) -> Iterator[Line]:
        for indicator in _INDICATOR.get(state):
            wild = _wild_after(game, indicator)
            # To the rules, the wild tile is a joker, and the false joker is the tile that it looks like.
            yield (
                "Indicator: ",
                (indicator,),
                ", so ",
                (JOKER,),
                " is wild and ",
                (wild,),
                f" is a plain {tile_text(wild)}",
            )

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say(
            "Turn up one numbered tile. This is the indicator, and nobody may draw it. The tiles of the same suit "
            f"with the next number are wild: they are the jokers of this deal. After {game.tileset.numbers}, the next "
            "number is 1."
        )
        yield self.say(
            f"A false joker ({FALSE_JOKER}) is not wild. It counts as an ordinary tile with the suit and number of "
            "the wild tile."
        )
