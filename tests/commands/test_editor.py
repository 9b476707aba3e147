"""These tests talk to the language server through pygls's client, over standard input and output."""

import asyncio
import json
from pathlib import Path

from lsprotocol import types as lsp
from project import ROOT, RULEKIT
from pygls.lsp.client import LanguageClient

TEXT = "variant home extends opening-50\njoker {\n  release: rak\n}\nopening.points: 40\njoker.re"


async def converse():
    client, published = LanguageClient("tests", "1"), asyncio.Queue()
    client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params.diagnostics))
    await client.start_io(*RULEKIT, "lsp")
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    uri = Path("unsaved.rules").resolve().as_uri()

    def at(line, column):
        return {"text_document": lsp.TextDocumentIdentifier(uri), "position": lsp.Position(line, column)}

    async def completions(line, column):
        return [
            item.label for item in await client.text_document_completion_async(lsp.CompletionParams(**at(line, column)))
        ]

    client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "rulekit", 1, TEXT)))
    misspelt, unfinished = await published.get()
    assert (misspelt.range.start, misspelt.range.end) == (lsp.Position(2, 11), lsp.Position(2, 14))
    assert "did you mean `rack`" in misspelt.message
    assert unfinished.range.start.line == 5

    assert await completions(2, 11) == ["any", "rack-or-table", "rack", "never"]
    assert "locked" in await completions(2, 2)
    assert "joker.reuse" in await completions(5, 8)
    assert "river-draw" in await completions(0, 21)

    hover = await client.text_document_hover_async(lsp.HoverParams(**at(4, 3)))
    assert "Inherited: 50, from " in hover.contents.value
    assert hover.contents.value.endswith("opening-50.rules:5.")
    parent = await client.text_document_definition_async(lsp.DefinitionParams(**at(0, 25)))
    assert parent.uri.endswith("/opening-50.rules")

    change = lsp.TextDocumentContentChangeWholeDocument("extends classic\ndeal: 12")
    client.text_document_did_change(
        lsp.DidChangeTextDocumentParams(lsp.VersionedTextDocumentIdentifier(2, uri), [change])
    )
    assert not await published.get()

    change = lsp.TextDocumentContentChangeWholeDocument("extends classic\nmeld pair { suits: same; }\ndrop g")
    client.text_document_did_change(
        lsp.DidChangeTextDocumentParams(lsp.VersionedTextDocumentIdentifier(3, uri), [change])
    )
    assert await completions(1, 19) == ["same", "different", "alternating", "any"]
    assert await completions(1, 25) == ["tiles", "numbers", "suits"]
    assert "group" in await completions(2, 6)

    change = lsp.TextDocumentContentChangeWholeDocument("extends classic\ncounter waits\non draw then add 1 to waits")
    client.text_document_did_change(
        lsp.DidChangeTextDocumentParams(lsp.VersionedTextDocumentIdentifier(4, uri), [change])
    )
    assert "turn-end" in await completions(2, 3)
    assert "skip" in await completions(2, 13)
    assert "waits" in await completions(2, 22)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()


def test_diagnostics_completion_hover_and_going_to_the_parent():
    asyncio.run(asyncio.wait_for(converse(), 30))


async def open_and_close():
    client, published = LanguageClient("tests", "1"), {}
    client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda each: published.update({each.uri: each.diagnostics}))
    await client.start_io(*RULEKIT, "lsp")
    general = lsp.GeneralClientCapabilities(position_encodings=[lsp.PositionEncodingKind.Utf8])
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities(general=general)))
    Path("base.rules").write_text("extends classic")
    base, child = (Path(name).resolve().as_uri() for name in ("base.rules", "règles.rules"))

    async def completed(uri, column):
        at = lsp.CompletionParams(lsp.TextDocumentIdentifier(uri), lsp.Position(0, column))
        return await client.text_document_completion_async(at)

    async def opened(uri, text):
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "rulekit", 1, text)))
        await completed(uri, 0)  # The server sends the diagnostics before it answers this request.

    await opened(child, "extends base")
    await opened(base.replace("file:", "git:") + "?HEAD", "extends classic\ndeal: x")
    await opened("untitled:Untitled-1", "variant été extends règ")
    assert [len(each) for each in published.values()] == [0, 1, 1]
    span = (await completed("untitled:Untitled-1", 26))[0].text_edit.range
    assert (span.start.character, span.end.character) == (22, 26)

    await opened(base, "extends classic\ndeal: x")
    assert len(published[child]) == 1
    client.text_document_did_close(lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(base)))
    await completed(child, 0)
    assert not published[child]
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()


def test_columns_are_the_clients_and_only_open_files_stand_for_those_on_disk():
    asyncio.run(asyncio.wait_for(open_and_close(), 30))


def test_the_extension_has_what_vs_code_needs():
    assert json.loads((ROOT / "editors/package.json").read_text()).keys() >= {"name", "publisher", "version", "engines"}
