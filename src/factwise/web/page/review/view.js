// The view of what the sources suggest, and of conflicts among the stored facts.

import { call, onlyLatest } from "../api.js";
import { callWithSources, chosenSources, filesArrived, hasSources } from "../check/sources.js";
import { $, count, element, onPress, say } from "../dom.js";
import { startFactForm } from "../fact-form.js";
import { conflictRow, suggestionRow, termRow } from "./rows.js";

const ROWS_AT_ONCE = 20;

const nextSignal = onlyLatest();

function showRows(list, items, rowOf) {
  const next = (first) => {
    const rows = items.slice(first, first + ROWS_AT_ONCE).map(rowOf);
    list.append(...rows);
    const left = items.length - first - rows.length;
    if (left > 0) {
      const button = element("button", `Show more (${left.toLocaleString("en")})`);
      const more = list.appendChild(element("li", button));
      button.addEventListener("click", () => {
        more.remove();
        next(first + ROWS_AT_ONCE)[0]
          .querySelector("button")
          .focus();
      });
    }
    return rows;
  };
  list.replaceChildren();
  next(0);
}

async function suggest() {
  if (!hasSources()) throw new Error("There are no sources yet. Paste or add some under Check.");
  say($("suggest-note"), "Reading the sources…");
  await filesArrived();
  const { suggestions, unexplained, known } = await callWithSources(
    "v1/suggestions",
    chosenSources(),
    nextSignal(),
  );
  const left = known ? ` ${known.toLocaleString("en")} already stored or dismissed.` : "";
  say(
    $("suggest-note"),
    `${suggestions.length ? count(suggestions.length, "suggestion") : "Nothing new to suggest"}.${left}`,
  );
  showRows($("suggestions"), suggestions, suggestionRow);
  showRows($("terms"), unexplained, termRow);
  $("unexplained").hidden = unexplained.length === 0 && !$("meaning").value;
}

async function review() {
  say($("review-note"), "Comparing the facts. With many of them, this takes minutes…");
  const { conflicts, facts, unjudged } = await call("GET", "v1/conflicts");
  const found = conflicts.length ? count(conflicts.length, "conflict") : "No conflict";
  const left = unjudged ? ` ${count(unjudged, "less likely pair")} not compared.` : "";
  say($("review-note"), `${found} among ${count(facts, "fact")}.${left}`);
  showRows($("conflicts"), conflicts, conflictRow);
}

export function start() {
  onPress($("suggest"), $("suggest-note"), suggest);
  onPress($("review"), $("review-note"), review);
  startFactForm($("explain"));
  $("unexplained").hidden = !$("meaning").value;
}
