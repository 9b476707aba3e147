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

# How many turns of each sort are tried.
_SMALL_TURNS = 8000
_OPENINGS = 4000
_ENDINGS = 600
_DEALT_TURNS = 400

_IN_A_ROW = 7  # small turns that are made up for one game, before the other game takes over
_MOST_TILES = 24  # in a made-up turn
_ALWAYS_SHRUNK = 12  # turns of each kind of disagreement; a later turn is shrunk only if it is the smallest so far

# What comparing two verdicts can show. All but the first are kinds of disagreement.
_AGREED = "agreed"
_ONLY_FIRST_ALLOWS = "only the first allows it"
_ONLY_SECOND_ALLOWS = "only the second allows it"
_SCORING = "scoring"


@frozen
class Witness:
    """A position on which two variants disagree, and each variant's verdict on it."""

    position: Mapping[str, Any]
    verdicts: Mapping[str, Verdict]
    home: str  # the variant that `example` is for

    @property
    def example(self) -> str:
        """Return the position as an example that is ready to paste into the variant `home`."""
        verdict = self.verdicts[self.home]
        other = next(label for label in self.verdicts if label != self.home)
        if not verdict:
            return as_example(self.position, f"legal in {other}, but not here", expect=f"illegal {verdict.rule}")
        title = f"scored differently in {other}" if self.verdicts[other] else f"legal here, but not in {other}"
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
    """The differences that were found between two variants.

    `witnesses` holds turns that only one variant allows: at most one for each variant, smallest first. `scoring` is a
    turn that both allow, but with different scores or effects. Finding none does not show that the variants are the
    same: `tried` says how many turns both could judge.
    """

    variants: Mapping[str, Rules]
    settings: Mapping[str, Mapping[str, Any]]
    witnesses: tuple[Witness, ...]
    scoring: Witness | None
    tried: int

    def rows(self) -> list[dict[str, Any]]:
        """Return one row for each setting or rule that differs."""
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
    """Return the settings in which two variants differ, and the smallest turns found on which they disagree."""
    games = {label: game_of(rules) for label, rules in variants.items()}
    settings = _differing_settings(variants)
    search = _WitnessSearch(games)
    random = Random(0)
    for sample in _made_up_turns(list(games.values()), random, search.next_tile_limit):
        search.try_turn(sample)
    # Whole deals are slow and need the solver. They are skipped if only settings differ and a turn shows it already.
    if not search.smallest or _differ_beyond_settings(*variants.values()):
        for sample in _turns_from_deals(list(games.values()), random):
            search.try_turn(sample)
    smallest_first = sorted(search.smallest.items(), key=lambda each: size_of(each[1]))
    witnesses = {kind: _witness(games, sample) for kind, sample in smallest_first}
    scoring = witnesses.pop(_SCORING, None)
    return Diff(variants, settings, tuple(witnesses.values()), scoring, search.tried)


class _WitnessSearch:
    """Tries turns in two games, and keeps the smallest turn for each kind of disagreement."""

    def __init__(self, games: Mapping[str, Game]) -> None:
        self.smallest: dict[str, MadeUpTurn] = {}
        self.tried = 0  # turns that both games could judge
        self._games = games
        self._times_shrunk = Counter[str]()
        self._aims_smaller = cycle([True, False])

    def try_turn(self, sample: MadeUpTurn) -> None:
        kind = _compare_verdicts(self._games, sample)
        if kind is None:
            return
        self.tried += 1
        if kind == _AGREED:
            return
        if self._times_shrunk[kind] < _ALWAYS_SHRUNK or size_of(sample) < size_of(self.smallest[kind]):
            self._times_shrunk[kind] += 1
            shrunk = _shrunk(self._games, sample, kind)
            self.smallest[kind] = min(self.smallest.get(kind, shrunk), shrunk, key=size_of)

    def next_tile_limit(self) -> int:
        """Return the most tiles for the next turn. Once there is a witness, every second turn aims at a smaller one."""
        tile_counts = [size_of(sample)[0] for kind, sample in self.smallest.items() if kind != _SCORING]
        if not tile_counts:
            return _MOST_TILES
        if next(self._aims_smaller):
            return max(tile_counts) - 1
        return _MOST_TILES


def _witness(games: Mapping[str, Game], sample: MadeUpTurn) -> Witness:
    """Return a turn with both verdicts, and with the variant that suits it best as its home."""
    verdicts = {label: judge(game.parse(sample), "little") for label, game in games.items()}

    def suitability(label: str) -> tuple[bool, bool, bool]:
        knows_all_keys = sample.keys() <= set(keys_of(games[label]))
        refuses_it = not verdicts[label]
        has_effects = bool(_effects(verdicts[label]))
        return knows_all_keys, refuses_it, has_effects

    home = sorted(games, key=suitability)[-1]  # the last variant wins a tie
    return Witness(sample, verdicts, home)


def _differing_settings(variants: Mapping[str, Rules]) -> dict[str, dict[str, Any]]:
    """Return each variant's value of each setting that differs.

    Any other statement is listed under its text. Its value is True in a variant that has it, and None in the others.
    """
    values = {}
    for label, rules in variants.items():
        values[label] = {**rules.values, **dict.fromkeys(_other_statements(rules), True)}
    differing = {}
    for name in chain(*values.values()):
        row = {label: each.get(name) for label, each in values.items()}
        if len({str(value) for value in row.values()}) > 1:
            differing[name] = row
    return differing


def _differ_beyond_settings(one: Rules, other: Rules) -> bool:
    return set(_other_statements(one)) != set(_other_statements(other))


def _other_statements(rules: Rules) -> list[str]:
    """Return the text of each statement that is not a setting."""
    return [each.text for each in rules.statements if each.kind != "setting"]


def _made_up_turns(games: list[Game], random: Random, tile_limit: Callable[[], int]) -> Iterator[MadeUpTurn]:
    """Yield small turns, then turns on an empty table and turns that end a deal, for the games that have melds."""
    with_melds = [game for game in games if has_melds(game)]
    if not with_melds:
        return
    for attempt in range(_SMALL_TURNS):
        game = with_melds[attempt // _IN_A_ROW % len(with_melds)]
        if sample := small_turn(game, random, tile_limit()):
            yield sample
    for game in with_melds:
        for _ in range(_OPENINGS // 2):
            if sample := small_turn(game, random, tile_limit(), melds=0):
                yield sample
        for _ in range(_ENDINGS // 2):
            yield small_ending(game, random)


def _turns_from_deals(games: list[Game], random: Random) -> Iterator[MadeUpTurn]:
    """Yield the turns of whole deals, from each game."""
    for_each_game = _DEALT_TURNS // 2
    if not any(map(has_melds, games)):
        for_each_game *= 5  # no turns could be made up, so these are the only ones
    for game in games:
        deals = (dealt_turns(game, random) for _ in range(_DEALT_TURNS))
        yield from islice(chain.from_iterable(deals), for_each_game)


def _compare_verdicts(games: Mapping[str, Game], sample: MadeUpTurn) -> str | None:
    """Return the kind of disagreement on a turn, or `_AGREED`. Return None if the games cannot both judge that turn."""
    try:
        first, second = (judge(game.parse(sample), "little") for game in games.values())
    except RulekitError:
        return None
    if first.legal == second.legal:
        return _SCORING if _are_scored_differently(first, second) else _AGREED
    if _read_jokers_differently(sample, *games.values()):
        return None
    return _ONLY_FIRST_ALLOWS if first.legal else _ONLY_SECOND_ALLOWS


def _are_scored_differently(first: Verdict, second: Verdict) -> bool:
    if first.legal:
        shared = first.results.keys() & second.results.keys()
        if any(first.results[name] != second.results[name] for name in shared if name not in TRIGGER_RESULTS):
            return True
    return _effects(first) != _effects(second)


def _effects(verdict: Verdict) -> list[str]:
    """Return the effects of a turn that a player would notice."""
    counting = [verb for verb, effect in known_effects().items() if effect.only_counts]
    return sorted(each for each in verdict.results.get("effects", ()) if each.split()[0] not in counting)


def _read_jokers_differently(sample: MadeUpTurn, game: Game, other: Game) -> bool:
    """Return whether the two games give a joker different values, and so have judged different turns."""
    game, other = game.named_by(sample), other.named_by(sample)
    tables = sample.get("table", ""), sample.get("after", "")
    texts = [text for text in tables if game.tileset.name(JOKER) in text]
    return game.shares("table", other) and any(game.read_table(text) != other.read_table(text) for text in texts)


def _shrunk(games: Mapping[str, Game], sample: MadeUpTurn, kind: str) -> MadeUpTurn:
    """Return the turn, made as small as it can be while it shows the same kind of disagreement.

    Hypothesis is not used, because it shrinks choices and not tiles, and its result can change between versions.
    """
    for smaller in smaller_than(sample):
        if smaller["rack"] and size_of(smaller) < size_of(sample) and _compare_verdicts(games, smaller) == kind:
            return _shrunk(games, smaller, kind)
    game = next(iter(games.values())).named_by(sample)
    in_order = sample | {
        key: game.table_text(game.read_table(sample[key])) for key in sample.keys() & {"table", "after"}
    }
    return in_order if _compare_verdicts(games, in_order) == kind else sample
