"""A style as advice to a person."""

from collections.abc import Iterator

from rulekit.base.english import counted, listed
from rulekit.bots.styles.holding import HoldingBack
from rulekit.bots.styles.weights import ACTION, COUNTER, EARLY, LATE, MIDDLE, TRIGGER, Weights, split_stage

_NEVER = 100  # no deal reaches this round
_ALWAYS = 1000  # a weight of this size is worded as a rule, and a smaller one as a preference

_HOLDS = {
    "jokers": "after you open, keep your jokers until you can go out",
    "most": "after you open, lay as few tiles as you can in each turn",
    "everything": "after you open, lay nothing until you can go out",
}
# For each feature, the words for a weight that is very high, high, low and very low.
_WEIGHTS = {
    "tiles": (
        "lay as many tiles as you can, whatever it costs",
        "prefer to lay more tiles",
        "prefer to lay fewer tiles",
        "lay as little as the rules allow",
    ),
    "points": (
        "lay as many points as you can",
        "prefer to lay high tiles",
        "prefer to keep high tiles",
        "lay as few points as the rules allow",
    ),
    "jokers": (
        "lay jokers whenever you can",
        "prefer to lay jokers",
        "lay a joker only in a large play",
        "keep your jokers",
    ),
    "opening": (
        "open as soon as you can",
        "prefer to open early",
        "open only with a large play",
        "do not open until you can go out",
    ),
    "going-out": (
        "go out as soon as you can",
        "go out as soon as you can",
        "be slow to go out",
        "do not go out unless you must",
    ),
    "taken": (
        "take as many discards as you can",
        "prefer to take discards",
        "take discards only for a large gain",
        "never take a discard",
    ),
    "discard-points": (
        "discard your highest tile",
        "prefer to discard high tiles",
        "prefer to discard low tiles",
        "discard your lowest tile",
    ),
    "discard-joker": (
        "discard your jokers",
        "be ready to discard a joker",
        "prefer not to discard a joker",
        "never discard a joker",
    ),
    "lead": (
        "do whatever would score best if the deal ended now",
        "prefer what would score well if the deal ended now",
        "prefer what would score badly if the deal ended now",
        "do whatever would score worst if the deal ended now",
    ),
    ACTION: ("choose `{}` whenever you can", "prefer `{}`", "prefer not to choose `{}`", "avoid `{}` whenever you can"),
    TRIGGER: (
        "set off the rule `{}` whenever you can",
        "prefer to set off the rule `{}`",
        "prefer not to set off the rule `{}`",
        "avoid the rule `{}` whenever you can",
    ),
    COUNTER: (
        "raise the count of `{}` whenever you can",
        "prefer to raise the count of `{}`",
        "prefer to keep the count of `{}` low",
        "keep the count of `{}` as low as you can",
    ),
}


def advice(holding: HoldingBack, weights: Weights) -> str:
    """Return the habits of a style as one sentence, without its capital letter and full stop."""
    late = _late(holding)
    clauses = list(_held(holding))
    if clauses:
        clauses.append(f"but hold nothing back once {late}")
    stages = {"": "", EARLY: "before you open, ", MIDDLE: "after you open, ", LATE: f"once {late}, "}
    for when, lead in stages.items():
        for name, weight in weights:
            stage, feature = split_stage(name)
            if stage == when and (weight or stage):
                clauses.append(lead + _weight_in_words(feature, weight))
    return "; ".join(clauses) or "lay all that you can"


def _held(holding: HoldingBack) -> Iterator[str]:
    if holding.open_round >= _NEVER:
        yield "do not open until you can go out"
    elif holding.open_round > 1:
        yield f"do not open before round {holding.open_round}"
    if holding.open_with == "fewest":
        yield "open with as few tiles as you can"
    if holding.hold in _HOLDS:
        yield _HOLDS[holding.hold]


def _late(holding: HoldingBack) -> str:
    """Return the words for the moment at which a style stops holding tiles back."""
    signs = []
    if holding.danger:
        signs.append(f"another rack is down to {counted(holding.danger, 'tile')}")
    if holding.pool_end:
        signs.append(f"the pool is down to {counted(holding.pool_end, 'tile')}")
    else:
        signs.append("the pool is empty")
    return listed(signs)


def _weight_in_words(feature: str, weight: int) -> str:
    if not weight:
        return f"ignore `{feature}`"
    family, dot, name = feature.partition(".")
    very_high, high, low, very_low = _WEIGHTS[family + dot]
    if abs(weight) >= _ALWAYS:
        words = very_high if weight > 0 else very_low
    else:
        words = high if weight > 0 else low
    return words.format(name)
