"""The shipped readings of the joker rules, from the most lenient to the strictest."""

READINGS = (
    "joker-free",
    "official",
    "classic",
    "joker-new-meld",
    "joker-two-from-rack",
    "pressman-2009",
    "joker-strict",
)
