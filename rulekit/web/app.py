"""The routes of the app."""

import json
import mimetypes
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import cattrs
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from rulekit.base.errors import RulekitError, error
from rulekit.web.drawing import message_of
from rulekit.web.games.stream import events
from rulekit.web.screens import afterwards, editing, files, judge, new_game, play, questions, rules, simulate
from rulekit.web.site import Json, WebSite

T = TypeVar("T")
Handler = Callable[[WebSite, Any], Json]

_STATIC = Path(__file__).parent / "static"
_UNREADABLE = (ValueError, TypeError, RecursionError, ClientDisconnect, cattrs.BaseValidationError)
_CANNOT_READ = "The server cannot read this request. Reload the page, and try again."
_PAGES = ("/", "/rules", "/judge", "/simulate", "/play")
_HANDLERS: dict[str, Handler] = {
    "start": files.start,
    "files/open": files.open_file,
    "files/new": files.new_file,
    "files/save": files.save,
    "rules/check": rules.check,
    "rules/describe": rules.describe,
    "rules/complete": rules.complete,
    "edit/setting": editing.set_setting,
    "edit/recipe": editing.add_recipe,
    "edit/remove-recipe": editing.remove_recipe,
    "edit/example": editing.add_example,
    "edit/remove-example": editing.remove_example,
    "questions/next": questions.next_question,
    "questions/apply": questions.apply_answers,
    "judge/show": judge.show,
    "judge/best": judge.best_play,
    "runs/start": simulate.start_run,
    "runs/list": simulate.list_runs,
    "runs/result": simulate.result_of,
    "runs/cancel": simulate.cancel,
    "runs/forget": simulate.forget,
    "games/options": new_game.options,
    "games/new": new_game.new_game,
    "games/saved": new_game.saved_games,
    "games/invitations": new_game.invitations,
    "games/hand-over": new_game.hand_over,
    "games/command": play.command,
    "games/hint": play.hint,
    "games/sheet": play.rule_sheet,
    "games/turns": afterwards.turns,
    "games/turn": afterwards.past_turn,
}

mimetypes.add_type("text/javascript", ".js")  # some systems say otherwise, and a browser then refuses the modules


def app_for(site: WebSite) -> Starlette:
    async def page(request: Request) -> Response:
        return FileResponse(_STATIC / "index.html")

    async def notice(request: Request) -> Response:
        return _json({"notice": site.referee.notice})

    async def stream(request: Request) -> Response:
        try:
            asked = _structured(request, dict(request.query_params), play.SeatRequest)
        except (RulekitError, *_UNREADABLE):
            return _json({"error": _CANNOT_READ}, 400)
        return StreamingResponse(events(site, asked.game, asked.seat), media_type="text/event-stream")

    routes = [
        *(Route(path, page) for path in _PAGES),
        *(Route(f"/api/{name}", _endpoint(site, handler), methods=["POST"]) for name, handler in _HANDLERS.items()),
        Route("/api/notice", notice),
        Route("/api/games/events", stream),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    return Starlette(routes=routes)


def _endpoint(site: WebSite, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    """Return the route for a handler. The type of its argument `request` says what the page must send."""
    shape = get_type_hints(handler)["request"]

    async def respond(request: Request) -> Response:
        try:
            try:
                asked = _structured(request, await request.json(), shape)
            except _UNREADABLE:
                raise error(_CANNOT_READ) from None
            return _json(await site.referee.run(lambda: handler(site, asked)))
        except RulekitError as failure:
            return _json({"error": message_of(failure)}, 400)

    return respond


def _structured(request: Request, data: Json, shape: type[T]) -> T:
    """Return what a page has sent as an object. A guest's request is confined to what their link allows."""
    if guest := request.scope["guest"]:
        data = guest.confined(dict(data))
    return cattrs.structure(data, shape)


def _json(data: Json, status: int = 200) -> Response:
    return Response(json.dumps(data), status, media_type="application/json")
