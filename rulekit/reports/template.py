"""The file that `rulekit new` writes."""

import os
import re
from pathlib import Path
from random import Random
from typing import cast

from rulekit.base.errors import error
from rulekit.base.files import safe
from rulekit.engine import Naming, Positions
from rulekit.engine.game import overrides
from rulekit.games.loading import game_of, load
from rulekit.language.citing import is_shipped
from rulekit.language.resolve import COMMAND_LINE
from rulekit.language.rules import Rules
from rulekit.language.syntax import Statement, quoted
from rulekit.language.values import as_text
from rulekit.mechanics.forbids import Forbids
from rulekit.questions.answers import judge
from rulekit.questions.positions import as_example

_OFTEN_CHANGED = (
    "players", "deal", "opening.points", "run.wrap", "joker.release", "joker.reuse", "joker.penalty", "match.target",
    "board.set-min", "surprises.steal",
)  # fmt: skip


def first_line(parent: Rules, path: Path) -> str:
    """That of a file at `path` which extends some rules."""
    if any(safe(file) != file for file in parent.files):
        raise error("the parent's file name has a control character, so no file can name it", fix="rename the parent")
    parents = [Path(f).stem if is_shipped(f) else quoted(os.path.relpath(f, path.parent)) for f in parent.files]
    name = path.stem if re.fullmatch(r"[^\W\d]\w*(-\w+)*", path.stem) else quoted(path.stem)
    return f"variant {name} extends {', '.join(parents)}"


def set_lines(rules: Rules) -> list[Statement]:
    """What `--set` gave, which a file that extends these rules must say itself."""
    return [each for each in rules.statements if each.place.file == COMMAND_LINE]


def template(path: Path, parent: str, settings: tuple[str, ...]) -> str:
    rules = load(parent, settings)
    game = game_of(rules)
    lines = [
        "# Say only what differs from the parent. Lines that begin with # are comments.",
        first_line(rules, path),
        f"title {quoted(f'How we play: {path.stem}')}",
        "",
        *(f"{each.text}\n" for each in set_lines(rules)),
        "# Settings, with the values that you inherit. `rulekit explain --reference` lists them all.",
    ]
    declared = {each.name: each for mechanic in rules.mechanics for each in mechanic.settings().values()}
    for setting in (declared[each] for each in _OFTEN_CHANGED if each in declared):
        if rules.settings[setting.name].place.file != COMMAND_LINE:
            lines.append(f"{f'# {setting.name}: {as_text(rules[setting.name])}':34}# {setting.kind}")
    if game.has(Forbids):
        lines += ["", "# Rules of your own.", '# forbid play when tiles > 6 "Lay six tiles at most"']
        if "run.min" in declared:
            lines.append('# forbid meld when jokers > 1 "A meld holds one joker at most"')
    suit = game.tileset.faces[:: len(game.tileset.suits)]
    run = game.tileset.text(suit[: rules["run.min"] if "run.min" in declared else 3])
    position = {"rack": run, "after": run}
    for mechanic in game.mechanics:
        if overrides(mechanic, Naming.names_by):  # no tile can be read without its keys
            position |= cast(Positions, mechanic).make_up(game, Random(0), position)
    expect = "legal" if judge(game, position).legal else "illegal"
    lines += [
        "",
        "# `rulekit test` runs the examples. Other keys: `table`, `opened: no`, and `best` for the most tiles.",
    ]
    return "\n".join([*lines, as_example(position, "laying the lowest tiles of a suit", expect=expect), ""])
