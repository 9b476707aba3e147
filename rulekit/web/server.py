"""Starts the server, and says where it listens."""

import errno
import os
import re
import secrets
import socket
import threading
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from types import FrameType
from urllib.parse import urlencode

import click
import uvicorn

from rulekit.base.errors import error
from rulekit.documents.layout import wrapped
from rulekit.language.citing import SUFFIX
from rulekit.terminal.output import say
from rulekit.web.app import app_for
from rulekit.web.guard import Guard
from rulekit.web.sharing import Sharing, home_address
from rulekit.web.site import WebSite

_LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(7106, 7126)  # the same port each time keeps bookmarks and unsaved text within reach

_ABOUT_SHARING = (
    "Guests can join at {} with the links that the Play and Judge screens show. "
    "The traffic is not encrypted, so share only on a network that you trust."
)


class _Server(uvicorn.Server):
    """A server that ends its event streams when it is told to stop. It would otherwise wait for them."""

    def __init__(self, app: Guard, site: WebSite) -> None:
        super().__init__(uvicorn.Config(app, log_level="error", lifespan="off", ws="none", proxy_headers=False))
        self._site = site

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._site.is_closing.set()
        self._site.runs.close()
        super().handle_exit(sig, frame)


def serve(path: Path, port: int | None, opens_browser: bool, shares: bool, host: str | None) -> None:
    """Serve a folder, or the folder of a file, until Ctrl-C. If it `shares`, it also listens for guests on `host`."""
    first_page = _enter(path)
    listeners = [_listen(_LOOPBACK, port)]
    port = listeners[0].getsockname()[1]
    hosts = [_LOOPBACK, "localhost"]
    sharing = None
    if shares:
        host = _checked(host) if host else home_address()
        sharing = Sharing(f"http://{host}:{port}")
        if host not in hosts:
            listeners.append(_listen(host, port))
            hosts.append(host)

    token = secrets.token_urlsafe(24)
    address = f"http://{_LOOPBACK}:{port}/{first_page}{urlencode({'token': token})}"
    with closing(WebSite(sharing)) as site, suppress(KeyboardInterrupt):
        click.echo(address)
        say(f"Rulekit is serving the folder {site.folder.root}. Press Ctrl-C to stop it.", err=True)
        if sharing:
            say(*wrapped(_ABOUT_SHARING.format(sharing.origin)), err=True)
        site.referee.warm_up()
        if opens_browser:  # a browser that runs in the terminal would otherwise keep the server from starting
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        _Server(Guard(app_for(site), token, port, hosts, site.guest), site).run(listeners)


def _checked(host: str) -> str:
    if not host.strip("0.") or not re.fullmatch(r"[A-Za-z0-9.-]{1,253}", host):
        raise error(
            f"guests cannot be sent to `{host[:60]}`", fix="give one address of this machine, such as 192.168.1.5"
        )
    return host.lower()


def _enter(path: Path) -> str:
    """Make the served folder the working one, and return the start of the first page's address."""
    if path.is_dir():
        os.chdir(path)
        return "?"
    if path.suffix.lower() != SUFFIX:
        raise error(f"{path} is not a variant file", fix=f"name a folder, or a file that ends in {SUFFIX}")
    path = path.resolve()
    os.chdir(path.parent)
    return f"rules?{urlencode({'file': path.name})}&"


def _listen(host: str, port: int | None) -> socket.socket:
    """Return a socket that listens on a port, or on the first of the usual ports that is free."""
    if port is None:
        for usual in _USUAL_PORTS:
            with suppress(OSError):
                return socket.create_server((host, usual))
    try:
        return socket.create_server((host, port or 0))
    except OSError as failure:
        reason = (failure.strerror or "").partition(" (")[0].lower()
        fix = "choose another with --port" if failure.errno == errno.EADDRINUSE else "check --host and --port"
        raise error(f"cannot listen on port {port} of {host}: {reason}", fix=fix) from None
