"""Playing cards. Each is a numbered tile, from the ace as 1 to the king as 13, under another name."""

import re

from attrs import evolve

from rulekit.base.errors import RulekitError, error
from rulekit.tiles.tile import JOKER, Meld, Tile, is_numbered, number, numbered, suit
from rulekit.tiles.tileset import TileSet

SIGNS = {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣"}
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")

_RED = ("hearts", "diamonds")
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
_NUMBER_OF = {word.lower(): at for words in (RANKS, _RANK_WORDS) for at, word in enumerate(words, 1)} | {"t": 10}
_HOLLOW_SIGNS = str.maketrans("♤♡♢♧", "♠♥♦♣", "\ufe0e\ufe0f")  # a phone adds the last two to a sign
_RANK = "|".join(sorted(_NUMBER_OF, key=len, reverse=True))
_SUIT = r"spades?|hearts?|diamonds?|clubs?|[shdc♠♥♦♣]"
_PIECE = re.compile(
    rf"""(?P<joker>\*|jokers?\b|joll?y\b|wild\b)
    | (?P<rank>{_RANK})\s*(?:of\s+)?(?P<suit>{_SUIT})(?:(?<=[♠♥♦♣])|(?![a-z])|(?=[ajqkt][shdc]))
    | (?P<sign>[♠♥♦♣])(?P<later_rank>{_RANK})(?![a-z0-9])
    | (?P<first_rank>{_RANK})(?=\s*[-\u2010-\u2015])
    | (?P<dash>[-\u2010-\u2015]|to\b)
    | (?P<pin>=)
    | [\s,.'"\u2018\u2019\u201c\u201d] | and\b""",
    re.VERBOSE,
)
_HOW = "write its rank and then its suit, as in As, 10h, Jd or Qc, or * for a joker"


def as_cards(tileset: TileSet) -> TileSet:
    names, pictures = {JOKER: "*"}, {}
    for name, each in tileset.suit_by_name.items():
        for at, rank in enumerate(RANKS[: tileset.numbers], 1):
            names[numbered(at, each)] = f"{rank}{name[0]}"
            pictures[numbered(at, each)] = f"{rank}{SIGNS.get(name, name[0])}"
    colours = tuple((each, "r" if name in _RED else "k") for name, each in tileset.suit_by_name.items())
    named = evolve(tileset, names=tuple(names.items()), pictures=tuple(pictures.items()), suit_colours=colours)
    return evolve(named, reader=_read, piece="card")


def _read(tileset: TileSet, text: str) -> Meld:
    cards: list[Tile] = []
    link = ""  # a dash or `=` that waits for its second card
    open_rank = 0  # as in `2-5s`, where the suit comes later
    for piece in _pieces(text.translate(_HOLLOW_SIGNS)):
        if piece["first_rank"] and not link:
            open_rank = _NUMBER_OF[piece["first_rank"]]
        elif piece["dash"] or piece["pin"]:
            if link or not (cards or open_rank):
                raise _unlinked(text)
            link = piece[0]
        elif piece["joker"] or piece["rank"] or piece["sign"]:
            card = _card(tileset, piece)
            if open_rank:
                cards.append(numbered(open_rank, suit(card)))
            cards += _linked(tileset, cards.pop(), link, card) if link else [card]
            link, open_rank = "", 0
        elif piece["first_rank"]:
            raise _unlinked(text)
    if link:
        raise _unlinked(text)
    return tuple(cards)


def _pieces(text: str) -> list[re.Match[str]]:
    pieces, at = [], 0
    while at < len(text):
        if not (piece := _PIECE.match(text, at)):
            word = text[at:].split()[0].rstrip(",")[:40]
            what = "is a tile, but this game is played with cards" if _is_tile(word) else "is no card"
            raise error(f"`{word}` {what}", fix=_HOW, word=word)
        pieces.append(piece)
        at = piece.end()
    return pieces


def _is_tile(word: str) -> bool:
    return bool(re.fullmatch(r"[rbkoy]\d+(-\d+)?|\d+[rbkoy]", word))


def _card(tileset: TileSet, piece: re.Match[str]) -> Tile:
    if piece["joker"]:
        return JOKER
    rank = _NUMBER_OF[piece["rank"] or piece["later_rank"]]
    mark = (piece["suit"] or piece["sign"])[0]
    suits = [each for name, each in tileset.suit_by_name.items() if mark in (name[0], SIGNS.get(name))]
    if not suits or rank > tileset.numbers:
        raise error(f"this game has no card `{piece[0]}`", word=piece[0])
    return numbered(rank, suits[0])


def _linked(tileset: TileSet, first: Tile, link: str, last: Tile) -> list[Tile]:
    """A joker that stands for a card, or the run between two cards. Any other dash is only a gap."""
    if link == "=":
        if first != JOKER or not is_numbered(last):
            raise error("`=` stands between a joker and the card that it stands for", fix="write *=5s")
        return [JOKER | last]
    if not (is_numbered(first) and is_numbered(last)) or suit(first) != suit(last) or first == last:
        return [first, last]
    low, high = number(first), number(last)
    if high == 1 and low > len(RANKS) // 2:
        numbers = [*range(low, tileset.numbers + 1), 1]
    else:
        step = 1 if low < high else -1
        numbers = [*range(low, high + step, step)]
    return [numbered(each, suit(first)) for each in numbers]


def _unlinked(text: str) -> RulekitError:
    return error(f"a dash or `=` in `{text.strip()[:40]}` has no card on one side", fix="write a run as in 2s-5s")
