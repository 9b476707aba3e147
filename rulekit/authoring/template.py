"""The file that `rulekit new` writes."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import cast

from rulekit.engine import Game, Naming, Positions
from rulekit.engine.game import overrides
from rulekit.language.resolve import COMMAND_LINE
from rulekit.language.values import as_text
from rulekit.language.writing import variant_text
from rulekit.loading import game_of, load
from rulekit.positions.answers import judge
from rulekit.positions.describing import as_example
from rulekit.rummy.melds import has_melds

_OFTEN_CHANGED = (
    "players", "deal", "opening.points", "run.wrap", "joker.release", "joker.reuse", "joker.penalty", "match.target",
    "board.set-min", "surprises.steal",
)  # fmt: skip


def template(path: Path, parent: str, settings: tuple[str, ...]) -> str:
    rules = load(parent, settings)
    game = game_of(rules)
    comment = "Say only what differs from the parent. Lines that begin with # are comments."
    paragraphs = ["\n".join(lines(game)) for lines in (_settings, _house_rules, _example)]
    return variant_text(rules, path, f"How we play: {path.stem}", comments=[comment], paragraphs=paragraphs)


def _settings(game: Game) -> Iterator[str]:
    rules = game.rules
    yield "# Settings, with the values that you inherit. `rulekit explain --reference` lists them all."
    declared = {each.name: each for mechanic in rules.mechanics for each in mechanic.settings().values()}
    for name in _OFTEN_CHANGED:
        if name in declared and rules.settings[name].place.file != COMMAND_LINE:
            line = f"# {name}: {as_text(rules[name])}"
            yield f"{line:34}# {declared[name].kind}"


def _house_rules(game: Game) -> Iterator[str]:
    if game.understands("forbid"):
        yield "# Rules of your own."
        yield '# forbid play when tiles > 6 "Lay six tiles at most"'
        if has_melds(game):
            yield '# forbid meld when jokers > 1 "A meld holds one joker at most"'


def _example(game: Game) -> Iterator[str]:
    suit = game.tileset.faces[:: len(game.tileset.suits)]
    length = game.rules["run.min"] if has_melds(game) else 3
    run = game.tileset.text(suit[:length])
    position = {"rack": run, "after": run}
    for mechanic in game.mechanics:
        if overrides(mechanic, Naming.names_by):  # no tile can be read without its keys
            position |= cast(Positions, mechanic).make_up(game, Random(0), position)
    expect = "legal" if judge(game.parse(position)).legal else "illegal"
    yield "# `rulekit test` runs the examples. Other keys: `table`, `opened: no`, and `best` for the most tiles."
    yield as_example(position, "laying the lowest tiles of a suit", expect=expect)
