"""The names of a style's weights. A name is a feature of a choice, perhaps with a stage of the deal before it."""

from rulekit.base.english import listed
from rulekit.base.errors import Place, error, nearest

WEIGHT = "weight."  # begins the name of a weight in a style file
EARLY, MIDDLE, LATE = STAGES = ("early", "middle", "late")
ACTION, TRIGGER, COUNTER = FAMILIES = ("action.", "trigger.", "counter.")  # prefixes, as in `action.draw`
FEATURES = ("tiles", "points", "jokers", "opening", "going-out", "taken", "discard-points", "discard-joker", "lead")

A_TILE = 10  # the weight that is worth as much as laying one tile
STRONG = 5000  # a weight that outweighs all advice
_LARGEST = 1_000_000

Weights = tuple[tuple[str, int], ...]


def split_stage(name: str) -> tuple[str, str]:
    """Return the stage of a weight, which is empty if it holds throughout the deal, and its feature."""
    stage, _, feature = name.partition(".")
    return (stage, feature) if stage in STAGES else ("", name)


def weights_at(weights: Weights, stage: str) -> dict[str, int]:
    """Return the weight of each feature in one stage. A weight for that stage replaces a general one."""
    by_stage = {split_stage(name): value for name, value in weights}
    found = {feature: value for (when, feature), value in by_stage.items() if not when}
    found |= {feature: value for (when, feature), value in by_stage.items() if when == stage}
    return {feature: value for feature, value in found.items() if value}


def check_weight(name: str, value: object, place: Place | None = None) -> None:
    """Raise an error unless a style can have this weight."""
    _, feature = split_stage(name)
    is_in_a_family = feature.startswith(FAMILIES) and feature not in FAMILIES
    if feature not in FEATURES and not is_in_a_family:
        near = nearest(feature, FEATURES)
        known = listed([*FEATURES, *(f"{family}NAME" for family in FAMILIES)])
        fix = f"did you mean `{near}`?" if near else f"write {known}"
        raise error(f"a style cannot weigh `{feature[:60]}`", place, fix)
    if not isinstance(value, int) or abs(value) > _LARGEST:
        fix = f"it takes a whole number from -{_LARGEST:,} to {_LARGEST:,}"
        raise error(f"the weight of `{name}` cannot be `{str(value)[:40]}`", place, fix)
