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
_NUMBER_OF = {word.lower(): at for words in (RANKS, _RANK_WORDS) for at, word in enumerate(words, 1)}
_NUMBER_OF["t"] = 10
_HOLLOW_SIGNS = str.maketrans("♤♡♢♧", "♠♥♦♣", "\ufe0e\ufe0f")  # a phone adds the last two to a sign
_RANK = "|".join(sorted(_NUMBER_OF, key=len, reverse=True))
_SUIT = r"spades?|hearts?|diamonds?|clubs?|[shdc♠♥♦♣]"
_TOKEN = re.compile(
    rf"""(?P<joker>\*|jokers?\b|joll?y\b|wild\b)
    | (?P<rank>{_RANK})\s*(?:of\s+)?(?P<suit>{_SUIT})(?:(?<=[♠♥♦♣])|(?![a-z])|(?=[ajqkt][shdc]))
    | (?P<sign>[♠♥♦♣])(?P<later_rank>{_RANK})(?![a-z0-9])
    | (?P<first_rank>{_RANK})(?=\s*[-\u2010-\u2015])
    | (?P<dash>[-\u2010-\u2015]|to\b)
    | (?P<pin>=)
    | [\s,.'"\u2018\u2019\u201c\u201d] | and\b""",
    re.VERBOSE,
)
_HOW_TO_WRITE_A_CARD = "write its rank and then its suit, as in As, 10h, Jd or Qc, or * for a joker"


def as_cards(tileset: TileSet) -> TileSet:
    """Return a tile set whose tiles are named, drawn and typed as playing cards."""
    names = {JOKER: "*"}
    pictures = {}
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
    pending_rank = 0  # as in `2-5s`, where the suit comes later
    for token in _tokens(text.translate(_HOLLOW_SIGNS)):
        if token["first_rank"] and not link:
            pending_rank = _NUMBER_OF[token["first_rank"]]
        elif token["dash"] or token["pin"]:
            if link or not (cards or pending_rank):
                raise _dangling_link_error(text)
            link = token[0]
        elif token["joker"] or token["rank"] or token["sign"]:
            card = _card(tileset, token)
            if pending_rank and token["joker"]:  # the first card would need the joker's suit, and it has none
                raise _dangling_link_error(text)
            if pending_rank:
                cards.append(numbered(pending_rank, suit(card)))
            if link:
                previous = cards.pop()
                cards += _linked(tileset, previous, link, card)
            else:
                cards.append(card)
            link = ""
            pending_rank = 0
        elif token["first_rank"]:
            raise _dangling_link_error(text)
    if link:
        raise _dangling_link_error(text)
    return tuple(cards)


def _tokens(text: str) -> list[re.Match[str]]:
    tokens = []
    at = 0
    while at < len(text):
        token = _TOKEN.match(text, at)
        if not token:
            word = text[at:].split()[0].rstrip(",")[:40]
            what = "is a tile, but this game is played with cards" if _looks_like_a_tile(word) else "is not a card"
            raise error(f"`{word}` {what}", fix=_HOW_TO_WRITE_A_CARD, word=word)
        tokens.append(token)
        at = token.end()
    return tokens


def _looks_like_a_tile(word: str) -> bool:
    return bool(re.fullmatch(r"[rbkoy]\d+(-\d+)?|\d+[rbkoy]", word))


def _card(tileset: TileSet, token: re.Match[str]) -> Tile:
    if token["joker"]:
        return JOKER
    rank = _NUMBER_OF[token["rank"] or token["later_rank"]]
    mark = (token["suit"] or token["sign"])[0]
    suits = [each for name, each in tileset.suit_by_name.items() if mark in (name[0], SIGNS.get(name))]
    if not suits or rank > tileset.numbers:
        raise error(f"this game has no card `{token[0]}`", word=token[0])
    return numbered(rank, suits[0])


def _linked(tileset: TileSet, first: Tile, link: str, last: Tile) -> list[Tile]:
    """Return what two cards mean with `=` or a dash between them: a pinned joker, a run, or just the two cards."""
    if link == "=":
        if first != JOKER or not is_numbered(last):
            raise error("`=` stands between a joker and the card that it stands for", fix="write *=5s")
        return [JOKER | last]
    if not (is_numbered(first) and is_numbered(last)) or suit(first) != suit(last) or first == last:
        return [first, last]
    low, high = number(first), number(last)
    if high == 1 and low > len(RANKS) // 2:  # as in `Q-A`, where the ace follows the king
        numbers = [*range(low, tileset.numbers + 1), 1]
    else:
        step = 1 if low < high else -1
        numbers = [*range(low, high + step, step)]
    return [numbered(each, suit(first)) for each in numbers]


def _dangling_link_error(text: str) -> RulekitError:
    return error(f"a dash or `=` in `{text.strip()[:40]}` has no card on one side", fix="write a run as in 2s-5s")
