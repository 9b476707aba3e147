"""The examples of a variant as cards for its printed rule sheet."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from rulekit import positions
from rulekit.base.english import as_sentence, counted
from rulekit.base.errors import RulekitError
from rulekit.documents.tree import Block, Card, Facts, Section, TileText
from rulekit.engine import Game, Key, ParsedPosition, Position, Purpose, Zone, keys_for
from rulekit.engine.keys import CORE_KEYS, installed_mechanics, mechanics_keys
from rulekit.engine.position import split_steps
from rulekit.language.syntax import Example
from rulekit.positions import examples
from rulekit.positions.answers import Verdict, described

_SHOWN_OTHERWISE = ("triggers", "messages", "counters-after")


def example_cards(game: Game, shown: Iterable[Example]) -> list[Block]:
    """Return a section of cards, or nothing if there are none. An example with an error is for `check` to report."""
    cards: list[Block] = []
    for example in shown:
        with suppress(RulekitError):
            cards.append(card_of(game, example))
    return [Section("Examples", cards, kind="cards")] if cards else []


def card_of(game: Game, example: Example) -> Card:
    """Return the card of an example. It shows the referee's verdict, whatever the example expects."""
    position, expected = examples.read(game, example)
    if "best" in expected and "expect" not in expected:
        play = positions.solve(game, position)
        is_legal = bool(play.tiles)
        mark = "Allowed" if is_legal else "No play"
        outcome = ""
        if is_legal:
            position = {**position, "after": play.after}
            outcome = f"The best play lays {counted(play.tiles, 'tile')}."
    else:
        verdict = positions.judge(game, position)
        is_legal = verdict.legal
        mark = "Allowed" if is_legal else "Not allowed"
        outcome = _outcome(game, verdict)
    has_a_turn = position.keys() - {"rack", *keys_for(Purpose.SCORES)}
    note = " ".join([*_circumstances(position), outcome])
    return Card(as_sentence(example.title), _tiles(game.parse(position)), note, mark if has_a_turn else "", is_legal)


def _pictured_keys() -> dict[str, str]:
    """Return the keys whose tiles a card shows as pictures, each with its label."""
    zones = [part for mechanic in installed_mechanics() for part in mechanic.declared_state if isinstance(part, Zone)]
    labelled = {zone.name: zone.key.label for zone in zones if isinstance(zone.key, Key) and zone.key.label}
    return {"table": "Table", **labelled, "rack": "Rack", "others": "Others", "via": "Step", "after": "After"}


def _tiles(position: ParsedPosition) -> Facts:
    game = position.game
    pictured = game.tileset.pictured
    rows = []
    for key, label in _pictured_keys().items():
        for step in split_steps(position.get(key, "")):
            written = game.notation.table(step)
            if written:
                rows.append((label, [TileText(" | ".join(map(pictured.text, written)))]))
    return Facts(rows)


def _circumstances(position: Position) -> Iterator[str]:
    if position.get("opened") is False:
        yield "The player has not yet laid their first melds."
    declared = CORE_KEYS | mechanics_keys()
    pictured = _pictured_keys()
    for name, value in position.items():
        if name not in pictured and name != "opened":
            key = declared[name]
            label = key.label if isinstance(key, Key) else ""
            yield f"{label or name.capitalize()}: {value.strip()}."


def _outcome(game: Game, verdict: Verdict) -> str:
    if not verdict:
        return as_sentence(verdict.why)
    results = {name: value for name, value in verdict.results.items() if value and name not in _SHOWN_OTHERWISE}
    if verdict.results.get("messages"):  # they say what the effects are, and in the author's words
        del results["effects"]
    return " ".join(map(as_sentence, [*verdict.results.get("messages", ()), *described(results, game)]))
