// The three things that the view can do, and the result that each has last shown.

import { $ } from "../dom.js";
import * as answer from "./answer.js";
import { MARGIN } from "./evidence.js";
import * as report from "./report.js";
import { callWithSources, chosenSources } from "./sources.js";

const CHECKING = {
  task: "nli",
  route: "v1/check",
  button: "Check",
  view: report.reportView,
  gist: report.gist,
};
// A mode is named as its field is. Each keeps what it has `shown`, and any `failure` since.
export const MODES = {
  response: {
    ...CHECKING,
    missing: "Paste an answer to check.",
    fields: () => ({ response: $("response").value, question: $("asked").value.trim() || null }),
  },
  claim: {
    ...CHECKING,
    missing: "Type a claim to check.",
    fields: () => ({ response: $("claim").value }),
  },
  question: {
    task: "qa",
    route: "v1/answer",
    button: "Ask",
    view: answer.answerView,
    gist: answer.gist,
    missing: "Type a question.",
    fields: () => ({ question: $("question").value }),
  },
};

export const requestOf = (mode) => ({ ...mode.fields(), ...chosenSources(), margin: MARGIN });
export const isEdited = (mode) =>
  JSON.stringify(mode.shown.request) !== JSON.stringify(requestOf(mode));

/** `version` counts the changes that this page had made to the facts. */
export function remember(mode, request, result, version) {
  const last = JSON.stringify(mode.shown?.request) === JSON.stringify(request) ? mode.shown : null;
  // Checking again keeps "before", unless a colleague has changed the facts or the folder meanwhile.
  const isOwnChange = last && last.version !== version;
  const hasMoved = isOwnChange || (last && mode.gist(last.result) !== mode.gist(result));
  const cause = isOwnChange ? "Your last change to the facts" : "A change on the server";
  const weighing = new AbortController();
  let explaining;
  mode.shown?.weighing.abort();
  mode.shown = {
    request,
    result,
    version,
    weighing,
    before: hasMoved ? last.result : last?.before,
    cause: hasMoved ? cause : last?.cause,
    open: last?.open,
    explained: () =>
      (explaining ??= callWithSources(mode.route, { ...request, explain: true }, weighing.signal)),
  };
}
