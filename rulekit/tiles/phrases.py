"""Makes tiles of words: `r4 5b`, `red 5 6 7`, `5 r b k`, `r1-5`, `J=r3`."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import attrgetter

from rulekit.base.errors import error
from rulekit.tiles.tile import JOKER, LETTERS, Meld, Tile, is_numbered, is_pinned, number, numbered, suit, tile_text
from rulekit.tiles.words import Lexer, Token, TokenKind

_COUNT_OF_JOKERS = re.compile(r"\b(?:\d+ ?jokers|\d+j\b|1 joker|1 wild)|\w+\*\d+")
_Term = list[Token]  # a suit, or a number with any that dashes join to it
_Clause = tuple[list[_Term], list[_Term]]  # suits and their numbers, in the order in which they are written


def read_phrase(vocabulary: Lexer, text: str) -> Meld:
    words = list(vocabulary.of(text))
    pieces = [word for word in words if word.part in (TokenKind.TILE, TokenKind.DASH, TokenKind.PIN)]
    terms = _terms(words)
    for clause in _one_to_one(terms) or _one_to_many(terms, text, vocabulary):
        # In `red-5` the dash is only a gap.
        within = range(clause[0][-1][-1].end, clause[1][0][0].begin)
        pieces = [each for each in pieces if not (each.part is TokenKind.DASH and each.begin in within)]
        pieces += _tiles(clause, text, vocabulary)
    pieces.sort(key=attrgetter("begin"))
    return tuple(_ranges(_pinned(pieces), text))


def _terms(words: list[Token]) -> list[_Term]:
    terms: list[_Term] = []
    for at, word in enumerate(words):
        if [each.part for each in words[max(0, at - 2) : at + 1]] == [
            TokenKind.NUMBER,
            TokenKind.DASH,
            TokenKind.NUMBER,
        ]:
            terms[-1].append(word)
        elif word.part in (TokenKind.SUIT, TokenKind.NUMBER):
            terms.append([word])
    return terms


def _one_to_one(terms: list[_Term]) -> list[_Clause]:
    """The clauses, if each number has a suit of its own, before it or after it."""
    pairs = list(zip(terms[::2], terms[1::2], strict=False))
    if len(terms) % 2 or any(first[0].part is second[0].part for first, second in pairs):
        return []
    return [([first], [second]) for first, second in pairs]


def _one_to_many(terms: list[_Term], text: str, vocabulary: Lexer) -> list[_Clause]:
    """The clauses, where one suit has several numbers or one number has several suits."""
    if not terms:
        return []
    rows = [list(row) for _, row in groupby(terms, lambda term: term[0].part)]
    letter = LETTERS[vocabulary.tileset.suits[0]]
    fix = f"give each tile its own, as in {letter}3 {letter}4 {letter}5"
    if count := _COUNT_OF_JOKERS.search(text):
        raise error(f"in `{count[0]}` the number could be a count or a tile", fix=f"write each joker as J, and {fix}")
    if len(rows) == 1:
        last = rows[-1][-1][0]
        lacking = "suit" if last.part is TokenKind.NUMBER else "number"
        word = text[last.begin : last.end][:40]
        raise error(f"`{word}` has no {lacking}", fix=fix, word=word)
    clauses = list(zip(rows[::2], rows[1::2], strict=False))
    is_crossed = any(len(first) > 1 and len(second) > 1 for first, second in clauses)
    # In `r5 6b 7` the 6 is not red.
    is_torn = any(one[1][-1][-1].end == other[0][0][0].begin for one, other in pairwise(clauses))
    if len(rows) % 2 or is_crossed or is_torn:
        raise error(f"it is not clear which suit goes with which number in `{text.strip()[:40]}`", fix=fix)
    return clauses


def _tiles(clause: _Clause, text: str, vocabulary: Lexer) -> Iterator[Token]:
    """Each lies where its number is written or, if suits share a number, its suit."""
    words = [word for terms in clause for term in terms for word in term]
    suits = [word for word in words if word.part is TokenKind.SUIT]
    numbers = [word for word in words if word.part is TokenKind.NUMBER]
    top, written = vocabulary.tileset.numbers, text[words[0].begin : words[-1].end][:40]
    if not all(1 <= each.value <= top for each in numbers):
        raise error(f"`{written}` is no tile: the numbers run from 1 to {top}", word=written)
    if len(suits) > 1 and len(numbers) > 1:
        raise error(f"`{written}` has several suits and several numbers", fix="write each suit with its numbers")
    for each_suit in suits:
        for each_number in numbers:
            place = each_suit if len(suits) > 1 else each_number
            yield place._replace(part=TokenKind.TILE, value=numbered(each_number.value, each_suit.value))


def _pinned(pieces: list[Token]) -> list[Token]:
    """Makes one joker of `J`, `=` and a tile."""
    found: list[Token] = []
    rest = iter(pieces)
    for piece in rest:
        if piece.part is not TokenKind.PIN:
            found.append(piece)
            continue
        face = next(rest, piece)
        if not found or found[-1].value != JOKER or not is_numbered(face.value):
            raise error("`=` stands between a joker and the tile that it stands for", fix="write J=r5")
        found[-1] = found[-1]._replace(value=JOKER | face.value)
    return found


def _ranges(pieces: list[Token], text: str) -> Iterator[Tile]:
    chains: list[list[Tile]] = []
    parts = [TokenKind.DASH, *(piece.part for piece in pieces), TokenKind.DASH]
    if pieces and (TokenKind.DASH, TokenKind.DASH) in pairwise(parts):
        raise error(f"a dash in `{text.strip()[:40]}` has no tile on one side", fix="write a run as in r1-5")
    for at, piece in enumerate(pieces):
        if at and pieces[at - 1].part is TokenKind.DASH:
            chains[-1].append(piece.value)
        elif piece.part is TokenKind.TILE:
            chains.append([piece.value])
    for chain in chains:
        yield from _chained(chain)


def _chained(tiles: list[Tile]) -> list[Tile]:
    """Two tiles of a suit, with a dash between, are the ends of a run. In a longer chain dashes are only gaps."""
    if len(tiles) == 2 and is_pinned(tiles[0]) and is_numbered(tiles[1]):
        raise error("a joker stands for one tile, not for a run", fix="write J=r5")
    steps = [(a, b) for a, b in pairwise(tiles) if is_numbered(a) and is_numbered(b)]
    leaps = [(a, b) for a, b in steps if suit(a) == suit(b) and abs(number(a) - number(b)) > 1]
    if leaps and len(tiles) == 2:
        first, last = map(number, tiles)
        step = 1 if first < last else -1
        return [numbered(each, suit(tiles[0])) for each in range(first, last + step, step)]
    if leaps and any(suit(a) != suit(b) for a, b in steps):
        written = "-".join(map(tile_text, leaps[0]))
        raise error(f"`{written}` could be a run or two tiles here", fix="keep the dash for runs, as in r1-5 b7")
    return tiles[:1] if len(tiles) == 2 and steps and tiles[0] == tiles[1] else tiles
