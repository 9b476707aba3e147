"""Shrinks a position, so that a failure or a difference can be shown in its simplest form."""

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
    complexity = len(sample) + len(_JOKER.findall(whole)) + whole.count("=")
    if sample.get("opened") is False:
        complexity += 1
    sum_of_numbers = sum(map(int, re.findall(r"\d+", text)))
    return len(tiles), complexity, sum_of_numbers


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
        key, *other_keys = keys
        for at, meld in enumerate(parts.get(key, ())):
            if without(tiles, meld):  # this meld lacks some of the tiles
                continue
            melds = list(parts[key])
            melds[at] = without(meld, tiles)
            text = " | ".join(" ".join(each) for each in melds if each)
            for smaller in removing(tiles, *other_keys):
                yield {**smaller, key: text}

    for meld in parts["table"] + parts.get("after", []):
        single_tiles = [[tile] for tile in meld]
        for tiles in (meld, *single_tiles):
            yield from removing(tiles, "table", "after")
            yield from removing(tiles, "rack", "after")
            yield from removing(tiles, "table")
    for key in without(_tile_keys(), ["table"]):
        for meld in parts.get(key, ()):
            for tile in meld:
                yield from removing([tile], key)
    for key in [key for key in sample if key not in ("table", "rack", "opened")]:
        yield {name: value for name, value in sample.items() if name != key}
    yield {**sample, "opened": True}
    lowered = {
        key: re.sub(r"(?<=[a-z])\d+", lambda number: str(int(number[0]) - 1), value)
        for key, value in sample.items()
        if type(value) is str
    }
    yield sample | lowered
