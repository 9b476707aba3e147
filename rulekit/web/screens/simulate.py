"""Starts, lists and stops the long runs."""

from attrs import frozen

from rulekit.base.english import listed
from rulekit.web.orders import RunOrder
from rulekit.web.runs import RunProcess
from rulekit.web.screens.files import EmptyRequest
from rulekit.web.site import Json, WebSite


@frozen
class RunRequest:
    id: str


def start_run(site: WebSite, request: RunOrder) -> Json:
    return {"id": site.runs.start(request.checked(site.folder))}


def list_runs(site: WebSite, request: EmptyRequest) -> Json:
    return {"runs": [_summary(name, run) for name, run in site.runs.by_id.items()]}


def _summary(name: str, run: RunProcess) -> Json:
    order = run.order
    return {
        "id": name,
        "kind": order.kind,
        "variants": listed(order.variants, "and"),
        "command": order.command,
        "unsaved": [variant for variant in order.variants if variant in order.drafts],
        "status": run.status,
        "progress": run.progress,
        "message": run.message,
    }


def result_of(site: WebSite, request: RunRequest) -> Json:
    run = site.runs.get(request.id)
    return {"result": run.result, "message": run.message}


def cancel(site: WebSite, request: RunRequest) -> Json:
    site.runs.get(request.id).cancel()
    return {}


def forget(site: WebSite, request: RunRequest) -> Json:
    site.runs.forget(request.id)
    return {}
