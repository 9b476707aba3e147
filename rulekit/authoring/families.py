"""The shipped variants, by family."""

from rulekit.language.citing import shipped

# A variant that `_FAMILIES` does not name belongs to this family.
_EDITIONS = "Rummikub: editions and house rules"
_FAMILIES = {
    "Rummikub: versions of the joker rules": (
        "joker-free", "official", "joker-new-meld", "joker-two-from-rack", "pressman-2009", "joker-strict",
        "joker-in-steps",
    ),
    "Rummikub: with discards": ("american", "international", "river-draw"),
    "Rummikub: other boxes": ("junior", "kids", "twist", "xp"),
    "Okey and Remi": ("okey", "okey-101", "remi"),
    "Card games": ("machiavelli", "vatikan"),
}  # fmt: skip


def family_of(name: str) -> str:
    return next((family for family, names in _FAMILIES.items() if name in names), _EDITIONS)


def by_family() -> dict[str, list[str]]:
    editions = [name for name in shipped() if family_of(name) == _EDITIONS]
    editions.sort(key=lambda name: name != "classic")  # classic comes first
    return {_EDITIONS: editions} | {family: list(names) for family, names in _FAMILIES.items()}
