"""Lists, opens, creates and saves variant files."""

import hashlib
from functools import cache
from pathlib import Path

from attrs import Factory, frozen

from rulekit.authoring.cookbook import recipes
from rulekit.authoring.families import by_family
from rulekit.authoring.template import new_file_name
from rulekit.base.errors import error
from rulekit.language.citing import SUFFIX, shipped
from rulekit.language.grammar import usages
from rulekit.language.resolve import title_of
from rulekit.language.writing import variant_text
from rulekit.positions.readings import READINGS
from rulekit.web.orders import bot_choices
from rulekit.web.site import Json, WebSite


@frozen
class EmptyRequest:
    """A request that needs to say nothing."""


@frozen
class StartRequest:
    is_guest: bool = False


@frozen
class FileRequest:
    file: str
    drafts: dict[str, str] = Factory(dict)


@frozen
class NewFileRequest:
    name: str
    parent: str


@frozen
class SaveRequest:
    file: str
    text: str
    version: str  # the version of the file on disk that the text is meant to replace


def start(site: WebSite, request: StartRequest) -> Json:
    """Return what every screen needs to know: the variants, the bots, and the words of the language."""
    if request.is_guest:
        return {"isGuest": True, "folderId": "guest", "files": [], **_shipped_things()}
    root = site.folder.root
    return {
        "isShared": site.sharing is not None,
        "folder": root.name,
        "folderId": hashlib.sha256(bytes(root)).hexdigest()[:12],
        "files": site.folder.names(SUFFIX),
        "bots": bot_choices(site.folder),
        **_shipped_things(),
    }


@cache
def _shipped_things() -> Json:
    return {
        "families": by_family(),
        "titles": {name: title_of(path) for name, path in shipped().items()},
        "readings": READINGS,
        "keywords": list(usages()),
        "recipes": [
            {"name": each.name, "heading": each.heading, "title": each.title, "parent": each.parent}
            for each in recipes().values()
        ],
    }


def open_file(site: WebSite, request: FileRequest) -> Json:
    """Return a file's text and version. A file that is missing has an empty version."""
    version = site.folder.version(request.file)
    return {"text": site.folder.text(request.file) if version else "", "version": version}


def new_file(site: WebSite, request: NewFileRequest) -> Json:
    typed = request.name.strip()
    if not typed:
        raise error("the variant needs a name")
    if typed.startswith(".") or "/" in typed or "\\" in typed:
        raise error("a name cannot begin with a full stop, or contain a slash")
    name = new_file_name(typed)
    path = site.folder.path(name)
    if path.exists():
        raise error(f"the file {name} exists already", fix="choose another name")
    parent = site.folder.load(request.parent, {})
    site.folder.write(name, variant_text(parent, Path(name), f"How we play: {path.stem}"))
    return {"file": path.relative_to(site.folder.root).as_posix()}


def save(site: WebSite, request: SaveRequest) -> Json:
    """Write a file, unless it has changed on disk. In that case, return what is there."""
    on_disk = site.folder.version(request.file)
    if on_disk and on_disk != request.version:
        return {"saved": False, **open_file(site, FileRequest(request.file))}
    site.folder.write(request.file, request.text)
    return {"saved": True, "text": request.text, "version": site.folder.version(request.file)}
