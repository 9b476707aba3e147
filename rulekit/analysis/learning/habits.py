"""The space that is searched for styles. A habit is one change to a style, and most come from the variant's rules."""

from collections.abc import Iterator, Mapping, Sequence

from rulekit.bots.styles.features import features_of
from rulekit.bots.styles.style import Style
from rulekit.bots.styles.weights import COUNTER, EARLY, LATE, MIDDLE, STRONG, TRIGGER, WEIGHT, split_stage
from rulekit.engine import Game
from rulekit.rummy.opening import has_an_opening

Habit = Mapping[str, int | str | None]  # values, by their names in a style file

NEVER_OUT: Habit = {f"{WEIGHT}going-out": -STRONG}
_AFTER_OPENING: tuple[Habit, ...] = ({"hold": "most"}, {"hold": "everything"}, {"hold": "jokers"})
_BEFORE_OPENING: tuple[Habit, ...] = ({"open-round": 1000}, {"open-round": 4}, {"open-with": "fewest"})
# These say when a style stops holding tiles back: when an opponent is near going out, or the pool is nearly empty.
_ENDS: tuple[Habit, ...] = (
    {"danger": 2}, {"danger": 4}, {"danger": 8}, {"pool-end": 4}, {"pool-end": 12}, {"pool-end": 24},
)  # fmt: skip

# A mild weight tips the choice between similar moves. These features are also tried with one from the start.
_MILD = {"discard-points": 3, "lead": 2, COUNTER: 30, TRIGGER: 30}
_USUAL_MILD = 30
_POINTLESS = (("going-out", 1), ("lead", -1))  # every style goes out anyway, and none wants to fall behind
_KEEPS_TILES = (
    ("tiles", -1), ("points", -1), ("opening", -1), ("going-out", -1),
    ("action.play", -1), ("action.draw", 1), ("action.pass", 1),
)  # fmt: skip


def habits_in(game: Game) -> list[Habit]:
    """Return the habits that a style could have in a game, with the simplest first."""
    found = list(_AFTER_OPENING)
    if has_an_opening(game):
        found += _BEFORE_OPENING
    for feature in features_of(game):
        sizes = [STRONG]
        if _family(feature) in _MILD:
            sizes.append(_MILD[_family(feature)])
        for size in sizes:
            found += [{WEIGHT + feature: sign * size} for sign in (1, -1) if (feature, sign) not in _POINTLESS]
    return found


def groups_of(habits: Sequence[Habit]) -> list[list[Habit]]:
    """Return the habits that keep tiles, those that follow the score, and all the others.

    Each group races separately. The first two win in so many games that they would otherwise hide a habit which
    exploits one particular rule.
    """
    keeping = [habit for habit in habits if _keeps_tiles(habit)]
    scoring = [habit for habit in habits if f"{WEIGHT}lead" in habit]
    return [keeping, scoring, [habit for habit in habits if habit not in keeping and habit not in scoring]]


def _keeps_tiles(habit: Habit) -> bool:
    if habit in (*_AFTER_OPENING, *_BEFORE_OPENING):
        return True
    return any(habit == {WEIGHT + feature: sign * STRONG} for feature, sign in _KEEPS_TILES)


def refinements(style: Style) -> Iterator[Habit]:
    """Yield the changes that make a style's habits milder, or confine them to a stage of the deal."""
    if style.hold != "nothing" or style.open_round > 1:
        yield from _ENDS
    for name, weight in style.weights:
        stage, feature = split_stage(name)
        if stage:
            continue
        mild = _MILD.get(_family(feature), _USUAL_MILD)
        size = mild if abs(weight) == STRONG else 3 * abs(weight)
        yield {WEIGHT + feature: size if weight > 0 else -size}
        for only in (EARLY, MIDDLE):
            yield {WEIGHT + feature: None, f"{WEIGHT}{only}.{feature}": weight}
        yield {f"{WEIGHT}{LATE}.{feature}": 0}
        yield {f"{WEIGHT}{LATE}.{feature}": 0, "danger": 4}


def _family(feature: str) -> str:
    """Return a feature's name up to and including its first dot, or the whole name if it has none."""
    family, dot, _ = feature.partition(".")
    return family + dot
