"""The file that `rulekit new` writes."""

import re
from collections.abc import Iterator
from pathlib import Path

from rulekit.base.errors import error
from rulekit.engine import Game
from rulekit.language.citing import SUFFIX, shipped
from rulekit.language.resolve import COMMAND_LINE
from rulekit.language.syntax import canonical
from rulekit.language.values import as_text
from rulekit.language.writing import variant_text
from rulekit.loading import game_of, load
from rulekit.positions.answers import judge
from rulekit.positions.describing import as_example
from rulekit.positions.drafts import naming_keys
from rulekit.rummy.melds import has_melds

_OFTEN_CHANGED = (
    "players", "deal", "opening.points", "run.wrap", "joker.release", "joker.reuse", "joker.penalty", "match.target",
    "board.set-min", "surprises.steal",
)  # fmt: skip


def new_file_name(name: str) -> str:
    """Return the name of the file for a new variant, or raise an error if a variant cannot have that name."""
    path = Path(name if name.lower().endswith(SUFFIX) else name + SUFFIX)
    if not re.search(r"\w", path.name.removesuffix(SUFFIX)) or re.search(r"[+\x00-\x1f]", path.name):
        raise error(f"`{name}` cannot name a variant", fix="use letters, digits and hyphens, as in `kitchen`")
    if canonical(path.stem) in shipped():
        fix = f"write `rulekit new my-{path.stem} --extends {path.stem}`"
        raise error(f"`{path.stem}` is a shipped variant, so yours needs another name", fix=fix)
    return str(path)


def template(path: Path, parent: str, settings: tuple[str, ...]) -> str:
    rules = load(parent, settings)
    game = game_of(rules)
    comment = "Say only what differs from the parent. Lines that begin with # are comments."
    paragraphs = ["\n".join(lines) for lines in (_settings(game), _house_rules(game), _example(game))]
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
    position |= naming_keys(game, position)
    expect = "legal" if judge(game.parse(position)).legal else "illegal"
    yield "# `rulekit test` runs the examples. Other keys: `table`, `opened: no`, and `best` for the most tiles."
    yield as_example(position, "laying the lowest tiles of a suit", expect=expect)
