// One run: its progress while it goes, and then its report.
import { ask } from "../api.js";
import { drawDocument } from "../document.js";
import { button, download, fill, h, withCode } from "../dom.js";

/**
 * @typedef {{id: string, kind: string, variants: string, command: string, unsaved: string[], progress: number,
 *   status: "running" | "stopping" | "done" | "stopped" | "failed", message: string}} Run
 */

export class RunCard {
  status = "";
  bar = h("progress", { "aria-label": "Progress" });
  finishing = h("p", { class: "faint" }, "The deals have been played, and the report is being written.");
  body = h("div", { class: "stack" });

  /** @param {Run} run @param {() => unknown} refresh */
  constructor(run, refresh) {
    this.act = (/** @type {string} */ name) => ask(name, { id: run.id }).then(refresh);
    const unsaved = `This run used the unsaved text of ${run.unsaved.join(" and ")}. Save it before you use the command.`;
    this.element = h(
      "section",
      { class: "card stack printed", "aria-label": `${run.kind} ${run.variants}` },
      this.body,
      h("p", { class: "faint" }, "This command repeats the run:"),
      h("pre", {}, run.command),
      run.unsaved.length > 0 && h("p", { class: "banner" }, unsaved),
    );
  }

  /** @param {Run} run */
  async update(run) {
    if (run.progress > 0) this.bar.value = run.progress;
    this.finishing.hidden = run.progress < 1;
    if (run.status === this.status) return;
    this.status = run.status;
    const heading = h("h2", {}, `${run.kind[0].toUpperCase()}${run.kind.slice(1)} ${run.variants}`);
    if (isActive(run)) {
      const label = run.status === "running" ? "Cancel" : "Stopping…";
      const cancel = button(label, () => this.act("runs/cancel"), { disabled: run.status === "stopping" });
      fill(this.body, heading, h("div", { class: "row" }, this.bar, cancel), this.finishing);
      return;
    }
    const remove = button("Remove", () => this.act("runs/forget"), { class: "small" });
    const { result } = await ask("runs/result", { id: run.id });
    if (!result) {
      const reason = run.message || "The run was cancelled before it had a result.";
      fill(this.body, heading, h("p", { class: "banner bad", role: "alert" }, withCode(reason)), h("div", {}, remove));
      return;
    }
    const downloads = h(
      "div",
      { class: "row not-printed" },
      button("Download the report", () => download(`${run.kind}.html`, result.html, "text/html"), { class: "small" }),
      button("Download the figures", () => download(`${run.kind}.json`, JSON.stringify(result.data), "application/json"), { class: "small" }),
      remove,
    );
    const cancelled = run.status === "stopped" && h("p", { class: "banner" }, "The run was cancelled. This is what it had measured by then.");
    fill(this.body, downloads, cancelled, drawDocument(result.document));
  }
}

/** @param {Run} run */
export function isActive(run) {
  return run.status === "running" || run.status === "stopping";
}
