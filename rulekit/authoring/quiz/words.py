"""The joker settings in a player's words."""

from rulekit.authoring.quiz.ways import Way

_SENTENCES: dict[str, dict[object, str]] = {
    "joker.release": {
        "any": "You may move a joker like any other tile, without replacing it.",
        "rack-or-table": "To free a joker, you replace it with its tile, from your rack or from the table.",
        "rack": "To free a joker, you replace it with its tile, which must come from your rack.",
        "never": "A joker on the table can never be freed.",
    },
    "joker.group-of-three": {
        "either": "In a group of three, either missing colour can replace the joker.",
        "both": "In a group of three, you need both missing colours to replace the joker.",
    },
    "joker.reuse": {
        "anywhere": "A freed joker may go into any meld.",
        "new-meld": "A freed joker must go into a new meld.",
        "two-from-rack": "A freed joker must go into a new meld, with at least two tiles from your rack.",
    },
    "joker.locked": {
        False: "You may split a meld that has a joker in it, or take tiles from it.",
        True: "While a joker stays in a meld, you may add to that meld, but not split it or take tiles from it.",
    },
    "joker.slide": {
        False: "A joker that comes to stand for another tile counts as freed, even if it stays in its meld.",
        True: "A joker that stays in its meld may come to stand for another tile, without being replaced.",
    },
    "joker.keep": {
        False: "You may not take a freed joker to your rack.",
        True: "If you replace a joker with a tile from your rack, you may take the joker to your rack.",
    },
    "joker.judged": {
        "turn": "The joker rules apply to your turn as a whole, and not to each move in it.",
        "steps": "You may play your turn in several moves, and the joker rules apply to each move separately.",
    },
}


def main_rules(way: Way) -> list[str]:
    """Return the sentences that say how a joker is freed, and where it may then go."""
    return _sentences(way, ["joker.release", "joker.reuse"])


def differences(way: Way, other: Way) -> list[str]:
    """Return a sentence for each rule of `way` that `other` does not share."""
    return _sentences(way, list(way.apart_from(other)))


def _sentences(way: Way, names: list[str]) -> list[str]:
    return [_SENTENCES[name][way.settings[name]] for name in names if name not in _without_effect(way)]


def _without_effect(way: Way) -> list[str]:
    if way.reading.release == "never":
        return ["joker.group-of-three", "joker.reuse", "joker.keep"]
    if way.reading.release == "any" and not way.reading.keep:
        return ["joker.group-of-three"]
    return []
