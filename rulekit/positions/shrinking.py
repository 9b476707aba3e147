"""Positions a little smaller than a given one."""

import re
from collections.abc import Iterator

from rulekit.engine import Purpose, keys_for
from rulekit.positions.samples import MadeUpTurn
from rulekit.tiles.tile import without

_JOKER = re.compile(r"J(?![shdc])|\*")  # not a jack


def _tile_keys() -> tuple[str, ...]:
    """Return the keys whose tiles count towards the size of a position."""
    return "table", "rack", *keys_for(Purpose.SUPPLY), "others"


def size_of(sample: MadeUpTurn) -> tuple[int, ...]:
    """Return a sort key: the number of tiles, then of keys, jokers and pins, then the sum of the tiles' numbers."""
    text = " ".join(str(sample.get(key, "")) for key in _tile_keys())
    tiles = text.replace("|", "").split()
    whole = f"{text} {sample.get('after', '')}"
    oddities = len(sample) + len(_JOKER.findall(whole)) + whole.count("=")
    if sample.get("opened") is False:
        oddities += 1
    return len(tiles), oddities, sum(map(int, re.findall(r"\d+", text)))


def smaller_than(sample: MadeUpTurn) -> Iterator[MadeUpTurn]:
    """Yield simpler forms of a position: with fewer tiles, with fewer keys, or with lower numbers."""
    parts = {
        key: [meld.split() for meld in sample[key].split("|")] for key in (*_tile_keys(), "after") if key in sample
    }

    def removing(tiles: list[str], *keys: str) -> Iterator[MadeUpTurn]:
        """Yield each way to remove some tiles under all the keys. Under each key they must lie in one meld."""
        if not keys:
            yield sample
            return
        for at, meld in enumerate(parts.get(keys[0], ())):
            if not without(tiles, meld):
                melds = [without(each, tiles) if place == at else each for place, each in enumerate(parts[keys[0]])]
                text = " | ".join(" ".join(each) for each in melds if each)
                yield from ({**rest, keys[0]: text} for rest in removing(tiles, *keys[1:]))

    for meld in parts["table"] + parts.get("after", []):
        for tiles in (meld, *([tile] for tile in meld)):
            yield from removing(tiles, "table", "after")
            yield from removing(tiles, "rack", "after")
            yield from removing(tiles, "table")
    for key in without(_tile_keys(), ["table"]):
        yield from (each for meld in parts.get(key, ()) for tile in meld for each in removing([tile], key))
    for key in [key for key in sample if key not in ("table", "rack", "opened")]:
        yield {name: value for name, value in sample.items() if name != key}
    yield {**sample, "opened": True}
    lowered = {
        key: re.sub(r"(?<=[a-z])\d+", lambda number: str(int(number[0]) - 1), value)
        for key, value in sample.items()
        if type(value) is str
    }
    yield sample | lowered
