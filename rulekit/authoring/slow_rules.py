"""Warnings about lines that make a variant very slow to simulate.

Each names a combination under which bots were measured at about a hundredth of the speed of `classic`, or less.
docs/performance.md lists them.
"""

from collections.abc import Iterator

from rulekit.base.errors import Place, Problem, warning
from rulekit.engine import Game
from rulekit.language.citing import is_shipped
from rulekit.rummy.actions import Play
from rulekit.rummy.counters import counters_of
from rulekit.rummy.house_rules import conditions_of
from rulekit.rummy.melds import has_melds, shapes_of
from rulekit.rummy.teams import fewest_players
from rulekit.rummy.tiles import usual_deals
from rulekit.tiles.kinds.listed import ListedKind

_MANY_ROWS = 1000  # melds without jokers, of one added kind
_MANY_JOKERS = 8  # more can come only from wild numbers
_MOST_JOKERS_OF_A_FAST_GAME = 12
_MUCH_WORK = 100_000  # steps to evaluate one condition; three nested loops take about this many
_SLOW = "bots will be very slow, because"


def slow_rules(game: Game) -> Iterator[Problem]:
    for rule in conditions_of(game, "forbid", "on", "action", "end"):
        if rule.formula.work > _MUCH_WORK:
            yield warning(f"{_SLOW} this condition has many loops inside each other", rule.place, "use fewer loops")
    yield from _endless_actions(game)
    if has_melds(game):
        yield from _large_kinds(game)
        yield from _beside_special_jokers(game)
        yield from _beside_wild_numbers(game)


def _endless_actions(game: Game) -> Iterator[Problem]:
    """Yield a warning for each action on a tile that a player may repeat, with no counter to stop them."""
    for rule in conditions_of(game, "action"):
        names_a_tile = "TILE" in game.verbs[rule.name].usage.partition(":")[0]
        is_counted = not rule.formula.uses.isdisjoint([*counters_of(game), "drawn"])
        if game.verbs[rule.name].is_free and names_a_tile and not is_counted:
            message = f"{_SLOW} `{rule.name}` may be repeated with any tile, and no counter limits it"
            yield warning(message, rule.place, "let it cost something, as in `when coins > 0 then take 1 from coins`")


def _own_kinds(game: Game) -> Iterator[tuple[ListedKind, Place]]:
    """Yield each kind of meld that a `meld` statement adds, with its line."""
    places = {each.name: each.place for each in game.rules.statements if each.kind == "meld"}
    for kind in shapes_of(game).added:
        if isinstance(kind, ListedKind) and kind.name in places:
            yield kind, places[kind.name]


def _large_kinds(game: Game) -> Iterator[Problem]:
    for kind, place in _own_kinds(game):
        if len(kind.rows) > _MANY_ROWS:
            message = f"{_SLOW} `{kind.name}` can be made in {len(kind.rows):,} ways"
            yield warning(message, place, "narrow its tiles, numbers or suits")


def _limits_on(game: Game, *lists: str) -> dict[Place, str]:
    """Return the lines that limit a play by some of its lists of melds, if the table may be rearranged."""
    if game.rules["table.rearrange"] != "free":
        return {}
    rules = (rule for rule in conditions_of(game, "forbid") if rule.subject == Play.verb)
    return {rule.place: "a limit on the melds of a play" for rule in rules if not rule.formula.uses.isdisjoint(lists)}


def _beside_special_jokers(game: Game) -> Iterator[Problem]:
    if not any(game.tileset.stock[joker] for joker in game.tileset.special_jokers):
        return
    settings = game.rules.settings
    hard = _limits_on(game, "melds")
    if game.rules["table.rearrange"] == "extend":
        hard[settings["table.rearrange"].place] = "a table that only grows"
    yield from _combinations(game, "special jokers", settings["jokers.double"].place, hard)


def _beside_wild_numbers(game: Game) -> Iterator[Problem]:
    rules = game.rules
    jokers = max(game.in_deal(number).tileset.jokers for number in usual_deals(game, fewest_players(rules)))
    if jokers <= _MANY_JOKERS:
        return
    cause = rules.settings["tiles.wild"].place
    if jokers > _MOST_JOKERS_OF_A_FAST_GAME:
        yield warning(f"{_SLOW} {jokers} tiles are wild", cause, "make fewer tiles wild, or lower `tiles.jokers`")
    hard = {place: "another kind of meld" for _, place in _own_kinds(game)} | _limits_on(game, "touched", "melds")
    if rules.values.get("joker.reuse", "anywhere") != "anywhere":
        hard[rules.settings["joker.reuse"].place] = "a rule on where a freed joker goes"
    yield from _combinations(game, f"{jokers} wild tiles", cause, hard)


def _combinations(game: Game, jokers: str, cause: Place, hard: dict[Place, str]) -> Iterator[Problem]:
    """Yield a warning for each line that is quick with two plain jokers, but not with those that `cause` brings."""
    for line, what in hard.items():
        place, other = game.rules.latest_first(line, cause)
        if is_shipped(place.file):
            place, other = other, place
        fix = "simulate fewer deals, or drop one of the two"
        yield warning(f"{_SLOW} the game has both {jokers} and {what}", place, fix, (other,))
