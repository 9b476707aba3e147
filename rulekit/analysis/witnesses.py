"""Where two variants differ: a seeded search for turns on which they disagree."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, cycle, islice
from random import Random
from typing import Any

from attrs import frozen

from rulekit.base.errors import RulekitError
from rulekit.documents.html import position_html
from rulekit.engine import Game
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.positions.answers import Verdict, judge
from rulekit.positions.describing import as_example
from rulekit.positions.keys import keys_of
from rulekit.positions.samples import MadeUpTurn, dealt_turns, small_ending, small_turn
from rulekit.positions.shrinking import size_of, smaller_than
from rulekit.rummy.effects import TRIGGER_RESULTS, known_effects
from rulekit.rummy.melds import has_melds
from rulekit.tiles.tile import JOKER

_SMALL_TURNS, _OPENINGS, _ENDINGS, _DEALT_TURNS = 8000, 4000, 600, 400
_MOST_TILES = 24
_SHRUNK = 12  # finds that are shrunk, for each kind of disagreement
_SCORING = "scoring"


@frozen
class Witness:
    """A position, and each variant's verdict on it."""

    position: Mapping[str, Any]
    verdicts: Mapping[str, Verdict]
    home: str  # the variant that `example` is for

    @property
    def example(self) -> str:
        """Ready to paste into the variant `home`."""
        verdict, other = self.verdicts[self.home], next(label for label in self.verdicts if label != self.home)
        if not verdict:
            return as_example(self.position, f"legal in {other}, but not here", expect=f"illegal {verdict.rule}")
        title = f"scored otherwise in {other}" if self.verdicts[other] else f"legal here, but not in {other}"
        results = {name: value for name, value in verdict.results.items() if name not in TRIGGER_RESULTS}
        if verdict.results.get("effects"):
            results["effects"] = verdict.results["effects"]
        return as_example(self.position, title, expect="legal", **results)

    def row(self) -> dict[str, Any]:
        legal = {name: verdict.legal for name, verdict in self.verdicts.items()}
        verdicts = {name: verdict.row() for name, verdict in self.verdicts.items()}
        return {"opened": True, **self.position, "legal": legal, "verdicts": verdicts, "example": self.example}

    def _repr_html_(self) -> str:
        return position_html(self.position)


@frozen
class Diff:
    """`witnesses` has one for each direction, smallest first. `scoring` is a legal turn with other scores or effects.

    Finding none does not show that the variants are the same: `tried` says how many turns both could judge.
    """

    variants: Mapping[str, Rules]
    settings: Mapping[str, Mapping[str, Any]]
    witnesses: tuple[Witness, ...]
    scoring: Witness | None
    tried: int

    def rows(self) -> list[dict[str, Any]]:
        """One for each setting or rule that differs."""
        return [{"setting": name, **values} for name, values in self.settings.items()]

    def as_json(self) -> dict[str, Any]:
        witnesses = [witness.row() for witness in self.witnesses]
        return {
            "settings": self.settings,
            "witness": witnesses[0] if witnesses else None,
            "witnesses": witnesses,
            "scoring": self.scoring.row() if self.scoring else None,
            "tried": self.tried,
        }


def diff(variants: Mapping[str, Rules]) -> Diff:
    games = {label: game_of(rules) for label, rules in variants.items()}
    settings, found = _settings(variants), dict[str, MadeUpTurn]()
    finds = Counter[str]()
    tried, is_beating = 0, cycle([True, False])

    def most() -> int:
        """Once a witness is found, half of the tries go to beating it."""
        sizes = [size_of(each)[0] - 1 for kind, each in found.items() if kind != _SCORING]
        return _MOST_TILES if not sizes or not next(is_beating) else max(sizes)

    def samples() -> Iterator[MadeUpTurn]:
        random = Random(0)
        yield from _made_up(list(games.values()), random, most)
        # Whole deals are slow and need the solver. Where only settings differ, a small turn has said enough.
        if not found or _statements_apart(*variants.values()):
            yield from _dealt(list(games.values()), random)

    for sample in samples():
        kind = _disagreement(games, sample)
        if kind is not None:
            tried += 1
        if kind and (finds[kind] < _SHRUNK or size_of(sample) < size_of(found[kind])):
            finds[kind] += 1
            small = _shrunk(games, sample, kind)
            found[kind] = min(found.get(kind, small), small, key=size_of)
    witnesses = {
        kind: _witness(games, sample) for kind, sample in sorted(found.items(), key=lambda each: size_of(each[1]))
    }
    scoring = witnesses.pop(_SCORING, None)
    return Diff(variants, settings, tuple(witnesses.values()), scoring, tried)


def _witness(games: Mapping[str, Game], sample: MadeUpTurn) -> Witness:
    """Its home is a variant that knows all its keys: one that refuses it if possible, and else the last."""
    verdicts = {label: judge(game.parse(sample), "little") for label, game in games.items()}

    def fitness(label: str) -> tuple[bool, bool, bool]:
        return sample.keys() <= set(keys_of(games[label])), not verdicts[label], bool(_effects(verdicts[label]))

    return Witness(sample, verdicts, sorted(games, key=fitness)[-1])


def _settings(variants: Mapping[str, Rules]) -> dict[str, dict[str, Any]]:
    said = {
        label: {**rules.values, **{each.text: True for each in rules.statements if each.kind != "setting"}}
        for label, rules in variants.items()
    }
    rows = {name: {label: each.get(name) for label, each in said.items()} for name in chain(*said.values())}
    return {name: row for name, row in rows.items() if len(set(map(str, row.values()))) > 1}


def _statements_apart(one: Rules, other: Rules) -> set[str]:
    """Those that are no settings, and that only one of the two has."""
    first, second = ({each.text for each in rules.statements if each.kind != "setting"} for rules in (one, other))
    return first ^ second


def _with_melds(games: list[Game]) -> list[Game]:
    return [game for game in games if has_melds(game)]


def _made_up(games: list[Game], random: Random, most: Callable[[], int]) -> Iterator[MadeUpTurn]:
    with_melds = _with_melds(games)
    for attempt in range(_SMALL_TURNS if with_melds else 0):
        if sample := small_turn(with_melds[attempt // 7 % len(with_melds)], random, most()):
            yield sample
    for game in with_melds:
        yield from filter(None, (small_turn(game, random, most(), melds=0) for _ in range(_OPENINGS // 2)))
        yield from (small_ending(game, random) for _ in range(_ENDINGS // 2))


def _dealt(games: list[Game], random: Random) -> Iterator[MadeUpTurn]:
    for game in games:
        deals = (dealt_turns(game, random) for _ in range(_DEALT_TURNS))
        yield from islice(chain.from_iterable(deals), _DEALT_TURNS // 2 * (1 if _with_melds(games) else 5))


def _disagreement(games: Mapping[str, Game], sample: MadeUpTurn) -> str | None:
    """Who allows the turn alone, or that it is scored differently; empty if they agree, None if one cannot judge."""
    try:
        first, second = (judge(game.parse(sample), "little") for game in games.values())
    except RulekitError:
        return None
    if first.legal != second.legal:
        return None if _is_read_apart(sample, *games.values()) else "first" if first.legal else "second"
    shared = first.results.keys() & second.results.keys() if first.legal else ()
    if any(first.results[name] != second.results[name] for name in shared if name not in TRIGGER_RESULTS):
        return _SCORING
    return _SCORING if _effects(first) != _effects(second) else ""


def _effects(verdict: Verdict) -> list[str]:
    """Those that a player would notice."""
    counting = [verb for verb, effect in known_effects().items() if effect.only_counts]
    return sorted(each for each in verdict.results.get("effects", ()) if each.split()[0] not in counting)


def _is_read_apart(sample: MadeUpTurn, game: Game, other: Game) -> bool:
    """Whether the two give a joker different values, and so have judged different turns."""
    game, other = game.named_by(sample), other.named_by(sample)
    texts = [text for key in ("table", "after") if game.tileset.name(JOKER) in (text := sample.get(key, ""))]
    return game.shares("table", other) and any(game.read_table(text) != other.read_table(text) for text in texts)


def _shrunk(games: Mapping[str, Game], sample: MadeUpTurn, kind: str) -> MadeUpTurn:
    """Hypothesis shrinks choices, not tiles, and its result can change between versions. This shrinks the position."""
    for smaller in smaller_than(sample):
        if smaller["rack"] and size_of(smaller) < size_of(sample) and _disagreement(games, smaller) == kind:
            return _shrunk(games, smaller, kind)
    game = next(iter(games.values())).named_by(sample)
    in_order = sample | {
        key: game.table_text(game.read_table(sample[key])) for key in sample.keys() & {"table", "after"}
    }
    return in_order if _disagreement(games, in_order) == kind else sample
