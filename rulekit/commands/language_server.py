"""A language server for variant files: diagnostics, completion, hover, and going to a parent."""

import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.workspace import TextDocument

from rulekit.base.errors import Place, Problem, RulekitError
from rulekit.language.citing import SUFFIX, cited, path_of, shipped
from rulekit.language.expressions import FUNCTIONS
from rulekit.language.grammar import usages
from rulekit.language.inheritance import Bindings
from rulekit.language.registry import installed, known_settings
from rulekit.language.resolve import Resolver, locate
from rulekit.language.source import Source
from rulekit.language.syntax import canonical
from rulekit.language.values import Amount, Expression
from rulekit.mechanics.counters import Counters
from rulekit.mechanics.meld_kinds import FIELDS
from rulekit.mechanics.triggers.trigger import known_effects, known_events
from rulekit.questions.positions import CORE_KEYS, mechanics_keys
from rulekit.testing.checking import check

server = LanguageServer("rulekit", version("rummikub-rulekit"))

_WORD = re.compile(r'"[^"]*"|[\w.-]+')
_BRACE = re.compile(r'"[^"\n]*"(?!\s*\{)|(?:([\w.-]+)(?:(?<=\b(?i:meld)) +[\w-]+)?[\s:=]*|("[^"\n]*")\s*)?\{|\}')
_EXAMPLE, _MELD = "example.", "meld."
_Event = lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams | lsp.DidCloseTextDocumentParams


def _path(document: TextDocument) -> Path:
    """An `untitled:` or `git:` document is no file, so it gets a name that no file has, beside any that it shows."""
    if document.uri.startswith("file:"):
        return Path(document.path)
    return Path(f"{document.path} ({document.uri.partition(':')[0]})").absolute()


def _unsaved(document: TextDocument) -> dict[Path, str]:
    texts = {_path(each): each.source for each in server.workspace.text_documents.values()}
    return texts | {_path(document): document.source}


def _range(document: TextDocument, place: Place) -> lsp.Range:
    ends = (lsp.Position(place.line - 1, place.column - 1 + shift) for shift in (0, place.width))
    return document.position_codec.range_to_client_units(document.lines, lsp.Range(*ends))


def _location(place: Place) -> lsp.Location:
    at = lsp.Position(place.line - 1, server.workspace.position_codec.client_num_units(place.text[: place.column - 1]))
    return lsp.Location(path_of(place.file).resolve().as_uri(), lsp.Range(at, at))


def _diagnostic(document: TextDocument, problem: Problem) -> lsp.Diagnostic:
    """A problem that lies in another file is shown on this one's `extends`."""
    places = [place for place in (problem.place, *problem.related) if place]
    here = next((place for place in places if place.file == cited(_path(document))), None)
    row = next((at for at, line in enumerate(document.lines, 1) if re.match(r"[^#]*\bextends\b", line, re.I)), 1)
    return lsp.Diagnostic(
        _range(document, here or Place("", row, 1, len("".join(document.lines[row - 1 : row]).rstrip()))),
        str(problem.row()["message"]),
        lsp.DiagnosticSeverity.Error if problem.severity == "error" else lsp.DiagnosticSeverity.Warning,
        source="rulekit",
        related_information=[
            lsp.DiagnosticRelatedInformation(_location(place), place.text.strip())
            for place in places
            if place is not here
        ],
    )


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def publish(params: _Event) -> None:
    """Every open file is checked again, for the one that changed may be its parent."""
    for document in server.workspace.text_documents.values():
        try:
            problems = check(str(_path(document)), unsaved=_unsaved(document))
        except RulekitError as failure:
            problems = list(failure.problems)
        found = [_diagnostic(document, problem) for problem in problems]
        server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(document.uri, found, document.version))


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def forget(params: lsp.DidCloseTextDocumentParams) -> None:
    """What is on disk counts again, for any open file that extends this one."""
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(params.text_document.uri, []))
    publish(params)


class _Cursor:
    """What lies at and before a position."""

    def __init__(self, uri: str, position: lsp.Position) -> None:
        document = server.workspace.get_text_document(uri)
        at = document.position_codec.position_from_client_units(document.lines, position)
        lines = [*Source(document.source, "").code.split("\n"), *[""] * (at.line + 1)]
        self.document, self.path = document, _path(document)
        self.before = lines[position.line][: at.character]
        words = _WORD.finditer(lines[position.line])
        self.word = next((word[0].strip('"') for word in words if word.start() <= at.character <= word.end()), "")
        blocks: list[str] = []
        for brace in _BRACE.finditer("\n".join([*lines[: position.line], self.before])):
            if brace[0].endswith("{"):
                blocks.append(f"{canonical(brace[1] or '')}." if not brace[2] else _EXAMPLE)
            elif brace[0] == "}":
                del blocks[-1:]
        self.block = "".join(blocks)

    @property
    def names_parent(self) -> bool:
        return bool(re.search(r"\bextends\s", self.before, re.I))

    def counters(self) -> dict[str, str]:
        """Those of this file and its parents, each with its statement."""
        try:
            bindings = Resolver(_unsaved(self.document)).resolve(str(self.path)).bindings
        except RulekitError:
            return {}
        statements = [each.statement for each in bindings.values() if each.statement.kind in Counters.statements]
        return {each.parts[0].word: each.text for each in statements}

    def inherited(self) -> Bindings:
        try:
            return Resolver(_unsaved(self.document)).resolve(str(self.path)).inherited
        except RulekitError:
            return {}


def _variables() -> dict[str, str]:
    found = [each for mechanic in installed().values() for each in mechanic.variables_with((), ())]
    return {
        one.name: "; ".join(dict.fromkeys(f"{v.scope}: {v.doc}" for v in found if v.name == one.name)) for one in found
    }


def _offers(cursor: _Cursor) -> Iterator[tuple[str, str]]:
    line = re.split(r"[{;]", cursor.before)[-1].lstrip()
    setting = re.match(r"([\w.-]+)\s*[:=]", line)
    known = known_settings().get(cursor.block + canonical(setting[1])) if setting else None
    if cursor.block == _EXAMPLE:
        keys = {
            **CORE_KEYS,
            **mechanics_keys(),
            "expect": "legal, or illegal and a rule",
            "best": "The most tiles laid.",
            "effects": "What the triggers do, as in `score -10, skip`, or none.",
            "triggers": "The named triggers that fire.",
            "counters-after": "The counters as the turn leaves them.",
        }
        if not setting:
            yield from keys.items()
        elif line.startswith("expect"):
            yield from [("legal", ""), ("illegal", "")]
    elif cursor.block == _MELD:
        words = FIELDS.get(canonical(setting[1]), ()) if setting else FIELDS
        yield from ((word, "") for word in words)
    elif cursor.names_parent:
        yield from ((name, "a shipped variant") for name in shipped())
        yield from (
            (f'"{each.name}"', "a file") for each in cursor.path.parent.glob(f"*{SUFFIX}") if each != cursor.path
        )
    elif known and not isinstance(known[0].kind, Expression | Amount):
        yield from ((word, known[0].doc) for word in known[0].kind.words)
    elif re.match(r"(use|drop)\s", line, re.I):
        yield from ((name, "a mechanic") for name in installed())
        if line.lower().startswith("drop"):
            yield from ((name, f"a rule of `{each.name}`") for each in installed().values() for name in each.droppable)
    elif re.match(r"forbid\s+([\w-]+:\s*)?[\w-]*$", line, re.I):
        yield from ((name, "") for name in ("meld", "play", "opening", "draw", "pass"))
    elif re.match(r"on\s+([\w-]+:\s*)?[\w-]*$", line, re.I):
        yield from ((name, "an event") for name in known_events(installed().values()))
    elif re.match(r"on\s.*(\bthen\s|\bthen\s[^(]*,)\s*[\w-]*$", line, re.I):
        yield from ((verb, f"an effect, as in {each.usage}") for verb, each in known_effects().items())
    elif re.match(r"on\s.*\bthen\s[^(]*\bfor\s+\w*$", line, re.I):
        yield from [("next", "the next player"), ("others", "every other player")]
    elif re.search(r"[\s:=]", line):
        if known:
            yield from ((word, known[0].doc) for word in known[0].kind.words)
        yield from (*_variables().items(), *cursor.counters().items(), *((name, "a function") for name in FUNCTIONS))
    else:
        for name, (each, _) in known_settings().items():
            if name.startswith(cursor.block):
                yield name.removeprefix(cursor.block), f"{each.doc} It takes {each.kind}."
        yield from () if cursor.block else usages().items()


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=[".", ":", " "]))
def complete(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    cursor = _Cursor(params.text_document.uri, params.position)
    typed = re.split(r'[^\w."-]', cursor.before)[-1]  # an editor's own idea of a word stops at a dot
    begin = params.position.character - cursor.document.position_codec.client_num_units(typed)
    span = lsp.Range(lsp.Position(params.position.line, max(0, begin)), params.position)
    return [lsp.CompletionItem(word, detail=doc, text_edit=lsp.TextEdit(span, word)) for word, doc in _offers(cursor)]


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(params: lsp.HoverParams) -> lsp.Hover | None:
    cursor = _Cursor(params.text_document.uri, params.position)
    word = canonical(cursor.word)
    on_value = re.search(r"([\w.-]+)\s*[:=][^;{]*$", cursor.before)
    names = [cursor.block + word, word, *([cursor.block + canonical(on_value[1])] if on_value else ())]
    text = cursor.counters().get(word) or _variables().get(word) or usages().get(word)
    if word in known_effects() and re.match(r"\s*on\s.*\bthen\s", cursor.before, re.I):
        text = f"An effect, as in {known_effects()[word].usage}"
    name = next((name for name in names[: 1 if text else 3] if name in known_settings()), None)
    if name:
        setting, inherited = known_settings()[name][0], cursor.inherited().get(("setting", name))
        text = f"{name}: {setting.doc}\n\nIt takes {setting.kind}."
        if inherited:
            text += f"\n\nInherited: {inherited.statement.parts[0]}, from {inherited.statement.place}."
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, text)) if text else None


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def go_to_parent(params: lsp.DefinitionParams) -> lsp.Location | None:
    """From a parent's name to its file, and from a setting or a rule's name to the line that it overrides."""
    cursor = _Cursor(params.text_document.uri, params.position)
    if cursor.names_parent:
        try:
            return _location(Place(str(locate(cursor.word, cursor.path.parent)), 1))
        except RulekitError:
            return None
    name = cursor.block + canonical(cursor.word)
    return next((_location(b.statement.place) for b in cursor.inherited().values() if b.statement.name == name), None)
