// Colours the text of a variant file. It only guesses at the syntax: the server says what is wrong.
import { h } from "../dom.js";

/** @typedef {{severity: string, message: string, fix: string, line?: number, column?: number, width?: number, elsewhere?: string}} Problem */

const TOKEN = new RegExp(
  [
    String.raw`(?<comment>#.*)`,
    String.raw`(?<string>"(?:[^"\\]|\\.)*"?)`,
    String.raw`(?<setting>[\p{L}][\p{L}\d_.-]*(?=\s*:))`,
    String.raw`(?<word>[\p{L}][\p{L}\d_.-]*)`,
    String.raw`(?<number>\d+)`,
    String.raw`[^]`,
  ].join("|"),
  "gu",
);
const CONTROL = new Set("when if then else and or not for in to from of where extends".split(" "));

/**
 * Return one line of the highlighted copy.
 * @param {string} text @param {string[]} keywords @param {Problem | undefined} problem
 */
export function highlightedLine(text, keywords, problem) {
  const from = (problem?.column ?? 0) - 1;
  const to = from + (problem?.width ?? 0);
  const firstWordAt = text.search(/\S/);
  const parts = [...text.matchAll(TOKEN)].map(({ 0: token, index, groups = {} }) => {
    let kind = Object.keys(groups).find((name) => groups[name]) ?? "";
    if (kind === "word" && CONTROL.has(token.toLowerCase())) kind = "control";
    if (kind && index === firstWordAt && keywords.includes(token.toLowerCase())) kind = "keyword";
    if (index < to && index + token.length > from) kind += " at-fault";
    return kind ? h("span", { class: kind }, token) : token;
  });
  return h("div", { class: problem?.severity }, parts);
}
