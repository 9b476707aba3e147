"""Parses tokens into tiles, for phrases such as `r4 5b`, `red 5 6 7`, `5 r b k`, `r1-5` and `J=r3`."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import attrgetter

from rulekit.base.errors import error
from rulekit.tiles.lexer import Lexer, Token, TokenKind
from rulekit.tiles.tile import JOKER, LETTERS, Meld, Tile, is_numbered, is_pinned, number, numbered, suit, tile_text

_COUNT_OF_JOKERS = re.compile(r"\b(?:\d+ ?jokers|\d+j\b|1 joker|1 wild)|\w+\*\d+")
_Term = list[Token]  # a suit, or a number with any that dashes join to it
_Clause = tuple[list[_Term], list[_Term]]  # suits and their numbers, in the order in which they are written


def read_phrase(lexer: Lexer, text: str) -> Meld:
    """Return the tiles that the text of one meld names, in the order in which they are written."""
    tokens = list(lexer.tokens(text))
    terms = _terms(tokens)
    # The suits and numbers are taken out, and come back as whole tiles.
    tokens = [token for token in tokens if token.kind in (TokenKind.TILE, TokenKind.DASH, TokenKind.PIN)]
    for clause in _one_to_one(terms) or _one_to_many(terms, text, lexer):
        # In `red-5` the dash is only a gap.
        gap = range(_end(clause[0]), _begin(clause[1]))
        tokens = [token for token in tokens if not (token.kind is TokenKind.DASH and token.begin in gap)]
        tokens += _tiles(clause, text, lexer)
    tokens.sort(key=attrgetter("begin"))
    return tuple(_expand_ranges(_pin_jokers(tokens), text))


def _begin(terms: list[_Term]) -> int:
    return terms[0][0].begin


def _end(terms: list[_Term]) -> int:
    return terms[-1][-1].end


def _terms(tokens: list[Token]) -> list[_Term]:
    """Return the suits and the numbers among some tokens. Numbers with dashes between them make one term."""
    terms: list[_Term] = []
    for at, token in enumerate(tokens):
        last_three = [each.kind for each in tokens[max(0, at - 2) : at + 1]]
        if last_three == [TokenKind.NUMBER, TokenKind.DASH, TokenKind.NUMBER]:
            terms[-1].append(token)
        elif token.kind in (TokenKind.SUIT, TokenKind.NUMBER):
            terms.append([token])
    return terms


def _one_to_one(terms: list[_Term]) -> list[_Clause]:
    """Return the clauses if each number has a suit of its own, before it or after it. Otherwise return none."""
    pairs = list(zip(terms[::2], terms[1::2], strict=False))
    if len(terms) % 2 or any(first[0].kind is second[0].kind for first, second in pairs):
        return []
    return [([first], [second]) for first, second in pairs]


def _one_to_many(terms: list[_Term], text: str, lexer: Lexer) -> list[_Clause]:
    """Return the clauses of a phrase in which one suit has several numbers, or one number has several suits."""
    if not terms:
        return []
    stretches = [list(stretch) for _, stretch in groupby(terms, lambda term: term[0].kind)]
    letter = LETTERS[lexer.tileset.suits[0]]
    fix = f"give each tile a suit and a number, as in {letter}3 {letter}4 {letter}5"
    if count := _COUNT_OF_JOKERS.search(text):
        raise error(f"in `{count[0]}` the number could be a count or a tile", fix=f"write each joker as J, and {fix}")
    if len(stretches) == 1:
        last = stretches[-1][-1][0]
        lacking = "suit" if last.kind is TokenKind.NUMBER else "number"
        word = text[last.begin : last.end][:40]
        raise error(f"`{word}` has no {lacking}", fix=fix, word=word)
    clauses = list(zip(stretches[::2], stretches[1::2], strict=False))
    is_many_to_many = any(len(first) > 1 and len(second) > 1 for first, second in clauses)
    # In `r5 6b 7` the 6 is not red.
    splits_a_tile = any(_end(one[1]) == _begin(other[0]) for one, other in pairwise(clauses))
    if len(stretches) % 2 or is_many_to_many or splits_a_tile:
        raise error(f"it is not clear which suit goes with which number in `{text.strip()[:40]}`", fix=fix)
    return clauses


def _tiles(clause: _Clause, text: str, lexer: Lexer) -> Iterator[Token]:
    """Yield a token for each tile of a clause, placed at its number or, if suits share a number, at its suit."""
    tokens = [token for terms in clause for term in terms for token in term]
    suits = [token for token in tokens if token.kind is TokenKind.SUIT]
    numbers = [token for token in tokens if token.kind is TokenKind.NUMBER]
    top = lexer.tileset.numbers
    written = text[tokens[0].begin : tokens[-1].end][:40]
    if not all(1 <= each.value <= top for each in numbers):
        raise error(f"`{written}` is not a tile: the numbers run from 1 to {top}", word=written)
    if len(suits) > 1 and len(numbers) > 1:
        raise error(f"`{written}` has several suits and several numbers", fix="write each suit with its numbers")
    for each_suit in suits:
        for each_number in numbers:
            place = each_suit if len(suits) > 1 else each_number
            yield place._replace(kind=TokenKind.TILE, value=numbered(each_number.value, each_suit.value))


def _pin_jokers(tokens: list[Token]) -> list[Token]:
    """Return the tokens with each `J`, `=` and tile merged into one pinned joker."""
    found: list[Token] = []
    rest = iter(tokens)
    for token in rest:
        if token.kind is not TokenKind.PIN:
            found.append(token)
            continue
        face = next(rest, token)
        if not found or found[-1].value != JOKER or not is_numbered(face.value):
            raise error("`=` stands between a joker and the tile that it stands for", fix="write J=r5")
        found[-1] = found[-1]._replace(value=JOKER | face.value)
    return found


def _expand_ranges(tokens: list[Token], text: str) -> Iterator[Tile]:
    """Yield the tiles of some tokens, with each range such as `r1-5` written out."""
    chains: list[list[Tile]] = []
    # With a dash added at each end, two dashes in a row show every dash that lacks a tile on one side.
    kinds = [TokenKind.DASH, *(token.kind for token in tokens), TokenKind.DASH]
    if tokens and (TokenKind.DASH, TokenKind.DASH) in pairwise(kinds):
        raise error(f"a dash in `{text.strip()[:40]}` has no tile on one side", fix="write a run as in r1-5")
    for at, token in enumerate(tokens):
        if at > 0 and tokens[at - 1].kind is TokenKind.DASH:
            chains[-1].append(token.value)
        elif token.kind is TokenKind.TILE:
            chains.append([token.value])
    for chain in chains:
        yield from _expand_chain(chain)


def _expand_chain(tiles: list[Tile]) -> list[Tile]:
    """Return the tiles that a chain of tiles with dashes between them means.

    Two tiles of one suit are the ends of a run. In a longer chain, the dashes are only gaps.
    """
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
    if len(tiles) == 2 and steps and tiles[0] == tiles[1]:  # as in `r5-5`
        return tiles[:1]
    return tiles
