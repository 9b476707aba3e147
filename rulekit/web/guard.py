"""The one guard around the whole app. No request reaches a route unless it has passed here."""

import re
import secrets
from collections.abc import Callable, Collection
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rulekit.web.guests import Guest

MOST_BYTES = 1 << 20
_GUEST_PATH = re.compile(r"/guest/(?P<key>[^/]+)(?P<path>/.*)", re.S)
_BAD_LINK = "This link does not lead anywhere. Ask whoever invited you for a new one."
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_NO_TOKEN = (
    "Rulekit prints a new address each time that it starts. Open that address first, and then come back here. "
    "Nothing is lost."
)
_DENIAL_PAGE = (
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<title>Rulekit</title><h1>Rulekit</h1><p>{}</p></html>"
)


class Guard:
    """Checks the `Host`, the `Origin`, the token or the guest's key, and the size of each request.

    The token comes in the address once, and is then kept in a cookie, so that a bookmark needs none. It works only on
    loopback. A guest's key begins the path of every request, and the routes find the guest under `scope["guest"]`.
    """

    def __init__(
        self, app: ASGIApp, token: str, port: int, hosts: Collection[str], find_guest: Callable[[str], Guest | None]
    ) -> None:
        self._app = app
        self._token = token
        self._hosts = {f"{host}:{port}" for host in hosts} | (set(hosts) if port == 80 else set())
        self._cookie = f"rulekit-{port}"  # a browser shares its cookies between all the ports of a host
        self._find_guest = find_guest

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request = Request(scope)
        added = dict(_HEADERS)
        if link := _GUEST_PATH.fullmatch(scope["path"]):
            guest = self._find_guest(link["key"])
            scope = {**scope, "path": link["path"], "guest": guest}
            denial = "" if guest and guest.may_ask_for(link["path"]) else _BAD_LINK
        else:
            scope = {**scope, "guest": None}
            denial = "" if self._is_from_the_host(request) else _NO_TOKEN
            if not denial and self._is_token(request.query_params.get("token")):
                added["Set-Cookie"] = f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict"
        refusal = self._refusal(request, denial)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(added)
            await send(message)

        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request, denial: str) -> Response | None:
        host = request.headers.get("host", "")
        if host not in self._hosts:
            return PlainTextResponse("This server does not answer to that host name.", 403)
        own_origin = f"http://{host}"
        is_reading = request.method in ("GET", "HEAD")
        if request.headers.get("origin", own_origin if is_reading else "") != own_origin:
            return PlainTextResponse("This server answers only its own pages.", 403)
        if denial and "text/html" in request.headers.get("accept", ""):
            return HTMLResponse(_DENIAL_PAGE.format(denial), 403)
        if denial:
            return PlainTextResponse(denial, 403)
        length = request.headers.get("content-length", "0")
        if "transfer-encoding" in request.headers or not length.isdecimal() or int(length) > MOST_BYTES:
            return PlainTextResponse(f"A request must say its size, which is {MOST_BYTES >> 20} MB at most.", 413)
        return None

    def _is_from_the_host(self, request: Request) -> bool:
        given = [request.query_params.get("token"), request.cookies.get(self._cookie)]
        return ip_address(request.scope["server"][0]).is_loopback and any(map(self._is_token, given))

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self._token.encode())
