"""A language server for variant files: diagnostics, completion, hover, and going to a parent."""

import re
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.workspace import TextDocument

from rulekit.authoring.checking import check
from rulekit.authoring.completion import Cursor, completions, explanation, origin
from rulekit.base.errors import Place, Problem, RulekitError
from rulekit.language.citing import cited, path_of

server = LanguageServer("rulekit", version("rummikub-rulekit"))

_Event = lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams | lsp.DidCloseTextDocumentParams


def _path(document: TextDocument) -> Path:
    """Return a document's path. An `untitled:` or `git:` document gets a made-up name that no file has.

    The name is in the folder of the file that the document shows, if it shows one.
    """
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


def _extends_line(document: TextDocument) -> Place:
    """Return the line with `extends`, or else the first line."""
    row = next((at for at, line in enumerate(document.lines, 1) if re.match(r"[^#]*\bextends\b", line, re.I)), 1)
    text = "".join(document.lines[row - 1 : row])  # an empty document has no line
    return Place("", row, 1, len(text.rstrip()))


def _diagnostic(document: TextDocument, problem: Problem) -> lsp.Diagnostic:
    """Return a problem as an LSP diagnostic. One that lies in another file is shown on this file's `extends`."""
    places = [place for place in (problem.place, *problem.related) if place]
    here = next((place for place in places if place.file == cited(_path(document))), None)
    return lsp.Diagnostic(
        _range(document, here or _extends_line(document)),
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
    """Check every open file again, because the one that changed may be the parent of another."""
    for document in server.workspace.text_documents.values():
        try:
            problems = check(str(_path(document)), unsaved=_unsaved(document))
        except RulekitError as failure:
            problems = list(failure.problems)
        found = [_diagnostic(document, problem) for problem in problems]
        server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(document.uri, found, document.version))


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def forget(params: lsp.DidCloseTextDocumentParams) -> None:
    """Clear a closed file's diagnostics, and check the open files against its text on disk."""
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(params.text_document.uri, []))
    publish(params)


def _cursor(uri: str, position: lsp.Position) -> Cursor:
    document = server.workspace.get_text_document(uri)
    at = document.position_codec.position_from_client_units(document.lines, position)
    return Cursor(_path(document), _unsaved(document), position.line, at.character)


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=[".", ":", " "]))
def complete(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    cursor = _cursor(params.text_document.uri, params.position)
    typed = re.split(r'[^\w."-]', cursor.before)[-1]  # an editor's own idea of a word stops at a dot
    begin = params.position.character - server.workspace.position_codec.client_num_units(typed)
    span = lsp.Range(lsp.Position(params.position.line, max(0, begin)), params.position)
    return [
        lsp.CompletionItem(word, detail=doc, text_edit=lsp.TextEdit(span, word)) for word, doc in completions(cursor)
    ]


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(params: lsp.HoverParams) -> lsp.Hover | None:
    text = explanation(_cursor(params.text_document.uri, params.position))
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, text)) if text else None


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def go_to_parent(params: lsp.DefinitionParams) -> lsp.Location | None:
    place = origin(_cursor(params.text_document.uri, params.position))
    return _location(place) if place else None
