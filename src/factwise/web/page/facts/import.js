// Importing a file: a preview, with a choice of columns, before anything is stored.

import { call, change, onlyLatest } from "../api.js";
import { $, count, element, onSubmit, reporting, say } from "../dom.js";

const ROLES = {
  term: "Term",
  definition: "Definition",
  text: "Fact",
  subject: "Subject",
  relation: "Relation",
  object: "Object",
};

const nextSignal = onlyLatest();
let file = null;
let source = null;
let columns = [];
// Until the user chooses, the server's own choice stands, which may use further columns.
let isChosenByUser = false;

/** With `replaced`, the file takes the place of that source. */
export function chooseFile(replaced = null) {
  $("import-file").onchange = () => {
    preview($("import-file").files[0], replaced);
    $("import-file").value = "";
  };
  $("import-file").click();
}

export function preview(chosen, replaced = null) {
  [file, source, columns, isChosenByUser] = [chosen, replaced, [], false];
  $("preview-form").reset();
  $("replace").checked = replaced !== null;
  $("columns").hidden = $("replacing").hidden = true;
  $("reading").open = false;
  $("preview-title").textContent = `Import ${file.name}`;
  $("preview-body").replaceChildren();
  say($("import-note"), "");
  $("preview").showModal();
  return rehearse();
}

function query() {
  const roles = isChosenByUser ? [...$("roles").querySelectorAll("select")] : [];
  return {
    name: file.name,
    source,
    replace: $("replace").checked,
    format: $("format").value,
    encoding: $("encoding").value,
    ...Object.fromEntries(roles.map(({ name, value }) => [name, value])),
  };
}

async function rehearse() {
  const signal = nextSignal();
  $("store").disabled = true;
  $("preview-body").ariaBusy = "true";
  say($("preview-note"), "Reading…");
  try {
    const report = await call("POST", "v1/facts/preview", { query: query(), body: file, signal });
    say($("preview-note"), "");
    showColumns(report);
    showReport(report);
  } catch (error) {
    if (signal.aborted) return;
    $("preview-body").replaceChildren();
    showColumns(error.reply ?? {});
    const lacksChoice =
      columns.length > 0 && !isChosenByUser && !Object.keys(error.reply?.chosen ?? {}).length;
    isChosenByUser ||= lacksChoice;
    if (lacksChoice) say($("preview-note"), "Choose which columns to read.");
    else say($("preview-note"), error.message, "bad");
    $("reading").open ||= /encoding|format/.test(error.message);
  }
  $("preview-body").ariaBusy = "false";
}

function showColumns({ columns: found = [], chosen = {} }) {
  if (isChosenByUser) return;
  columns = found;
  $("columns").hidden = columns.length === 0;
  const layouts = [...$("layout").options].map(({ value }) => value);
  $("layout").value =
    layouts.find((roles) => roles.split(" ").every((role) => role in chosen)) ?? layouts[0];
  showRoles(chosen);
}

function showRoles(chosen = {}) {
  const choices = $("layout")
    .value.split(" ")
    .map((role) => {
      const select = element(
        "select",
        new Option("Choose a column", ""),
        columns.map((name) => new Option(name, name)),
      );
      Object.assign(select, { id: `role-${role}`, name: role, value: chosen[role] ?? "" });
      return element(
        "div",
        Object.assign(element("label", `${ROLES[role]} column`), { htmlFor: select.id }),
        select,
      );
    });
  $("roles").replaceChildren(...choices);
}

function counts({ added, present, removed, skipped }, verb) {
  return [
    `${count(added, "fact")} ${verb} added`,
    removed && `${removed.toLocaleString("en")} ${verb} removed`,
    present && `${present.toLocaleString("en")} already stored`,
    ...Object.entries(skipped).map(
      ([reason, number]) => `${number.toLocaleString("en")} skipped (${reason})`,
    ),
  ]
    .filter(Boolean)
    .join(", ")
    .replaceAll("  ", " ");
}

function showReport(report) {
  const unread = report.columns.filter(
    (name) => name && !Object.values(report.chosen).includes(name),
  );
  $("replacing").hidden = !report.stored;
  $("replacing").lastChild.textContent =
    `Replace the ${count(report.stored, "fact")} from ${report.source}`;
  $("preview-body").replaceChildren(
    element("p.tally", `${counts(report, "will be")}.`),
    element("p.faint", unread.length > 0 && `Columns that are not read: ${unread.join(", ")}`),
    element("h3", report.sample.length > 0 && "The first facts in the file"),
    element(
      "ul.rows",
      report.sample.map((text) => element("li", text)),
    ),
  );
  $("store").disabled = false;
}

function optionChanged({ target }) {
  if (target === $("layout")) showRoles();
  if ($("columns").contains(target)) isChosenByUser = true;
  if ($("reading").contains(target)) isChosenByUser = false;
  if (!isChosenByUser || [...$("roles").querySelectorAll("select")].every(({ value }) => value))
    return rehearse();
  nextSignal();
  $("store").disabled = true;
  $("preview-body").replaceChildren();
  say($("preview-note"), "Choose which columns to read.");
}

export function startImport(onImported) {
  $("import").addEventListener("click", () => chooseFile());
  $("cancel").addEventListener("click", () => $("preview").close());
  $("preview").addEventListener("close", nextSignal);
  $("preview-form").addEventListener("change", optionChanged);
  onSubmit($("preview-form"), async () => {
    $("store").disabled = true;
    await reporting($("preview-note"), async () => {
      say($("preview-note"), "Importing…");
      const report = await change("POST", "v1/facts/import", {
        query: query(),
        body: file,
        signal: nextSignal(),
      });
      $("preview").close();
      say($("import-note"), `${file.name}: ${counts(report, "")}.`, "good");
      onImported();
    });
    $("store").disabled = false;
  });
}
