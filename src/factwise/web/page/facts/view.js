// The view that lists the team's facts, a page at a time.

import { call, change, onlyLatest, send } from "../api.js";
import { $, Row, count, element, keepingFocus, onPress, reporting, rowText, say } from "../dom.js";
import { fill } from "../drafts.js";
import { startFactForm } from "../fact-form.js";
import { factRow } from "./fact-row.js";
import { chooseFile, preview, startImport } from "./import.js";

const PAGE_SIZE = 25;
const MOST_ROWS_ASIDE = 200;
const TYPING_MILLISECONDS = 150;

const nextSignal = onlyLatest();
// Removed sources stay listed, for their Undo.
const removedOrigins = new Set();
let offset = 0;
let listed = 0;
let total = 0;

const originName = (name) => (name === "user" ? "Typed in" : name);

function showTotal() {
  const isFiltered = $("search").value.trim() || $("from").value;
  const range = listed && total > listed ? `${offset + 1}–${offset + listed} of ` : "";
  const none = isFiltered
    ? "No fact matches."
    : "No facts yet. Add one above, or import a glossary.";
  $("total").textContent = total
    ? `${range}${count(total, isFiltered ? "matching fact" : "fact")}`
    : none;
  $("newer").disabled = offset === 0;
  $("older").disabled = offset + listed >= total;
  $("pager").hidden = $("newer").disabled && $("older").disabled;
}

/** A deleted fact keeps its row, so that nothing moves under the pointer. */
function rowChanged(difference) {
  listed += difference;
  total += difference;
  showTotal();
  reporting($("list-note"), showAside);
}

async function showPage(first) {
  const query = {
    term: $("search").value.trim(),
    source: $("from").value,
    offset: first,
    limit: PAGE_SIZE,
  };
  const reply = await call("GET", "v1/facts", { query, signal: nextSignal() });
  if (first > 0 && !reply.facts.length) return showPage(Math.max(0, reply.total - PAGE_SIZE));
  [offset, listed, total] = [first, reply.facts.length, reply.total];
  const rows = reply.facts.map((fact) => factRow(fact, rowChanged));
  keepingFocus(
    () => $("fact-list").replaceChildren(...rows),
    () => $("total"),
  );
  showTotal();
}

async function showAside() {
  const [{ sources }, { hidden }] = await Promise.all([
    call("GET", "v1/facts/sources"),
    call("GET", "v1/hidden"),
  ]);
  const chosen = $("from").value;
  $("from").replaceChildren(
    new Option("Anywhere", ""),
    ...sources.map(({ name }) => new Option(originName(name), name)),
  );
  $("from").value = sources.some(({ name }) => name === chosen) ? chosen : "";
  for (const { name } of sources) removedOrigins.delete(name);
  const origins = [
    ...sources.slice(0, MOST_ROWS_ASIDE),
    ...[...removedOrigins].map((name) => ({ name })),
  ];
  fillCard(
    $("origins"),
    origins.toSorted((a, b) => a.name.localeCompare(b.name)).map(originRow),
    sources.length,
  );
  fillCard($("switched-off"), hidden.slice(0, MOST_ROWS_ASIDE).map(hiddenRow), hidden.length);
}

function fillCard(card, rows, inAll) {
  if (inAll > MOST_ROWS_ASIDE)
    rows.push(element("li.faint", `and ${inAll - MOST_ROWS_ASIDE} more`));
  card.hidden = rows.length === 0;
  keepingFocus(
    () => card.querySelector("ul").replaceChildren(...rows),
    () => $("total"),
  );
}

function originRow({ name, facts }) {
  const [row, title] = [new Row(), originName(name)];
  const present = (number) =>
    row.show(rowText(title, count(number, "fact")), title, {
      ...(name !== "user" && { Replace: () => chooseFile(name) }),
      async Remove() {
        await change("DELETE", "v1/facts/sources", { query: { name } });
        removedOrigins.add(name);
        removed();
        await refresh(0);
      },
    });
  const removed = () =>
    row.show(rowText(title, "removed", true), title, {
      async Undo() {
        present((await change("POST", "v1/facts/sources/restore", { body: { name } })).restored);
        await refresh(0);
      },
    });
  return facts ? present(facts) : removed();
}

const hiddenRow = (text) =>
  new Row().show(rowText(text), text, {
    async "Switch on"() {
      await change("POST", "v1/hidden", { body: { text, hidden: false } });
      await refresh(offset);
    },
  });

async function refresh(first) {
  await showAside();
  await showPage(first);
}

function showNewest() {
  $("from").value = "";
  if ($("search").value) fill($("search"), "");
  return reporting($("list-note"), () => refresh(0));
}

async function turn(first) {
  await showPage(first);
  $("total").focus();
}

async function download() {
  const file = await (await send("GET", "v1/facts/export", { query: { format: "csv" } })).blob();
  const link = Object.assign(element("a"), {
    href: URL.createObjectURL(file),
    download: "facts.csv",
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  say($("import-note"), "Downloaded as facts.csv, which can be imported again.", "good");
}

export const enter = () => reporting($("list-note"), () => refresh(offset));

export function take(files) {
  if (files.length > 1) say($("import-note"), "Drop one file at a time.", "bad");
  else preview(files[0]);
}

export function start() {
  const search = () => reporting($("list-note"), () => showPage(0));
  let typing;
  startFactForm($("add"), showNewest);
  startImport(showNewest);
  $("search").addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_MILLISECONDS);
  });
  $("from").addEventListener("change", search);
  onPress($("newer"), $("pager-note"), () => turn(Math.max(0, offset - PAGE_SIZE)));
  onPress($("older"), $("pager-note"), () => turn(offset + listed));
  onPress($("download"), $("import-note"), download);
}
