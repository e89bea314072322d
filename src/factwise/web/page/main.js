// The page's state, and what each control does.

import { Unauthorised, call, keepToken } from "./api.js";
import { element, factList, resultView } from "./views.js";

const EXAMPLE_FACT = "Hermes is our name for the billing service.";
const TASKS = {
  nli: {
    route: "v1/entail",
    fields: ["premise", "hypothesis"],
    labels: ["Text", "Claim", "Check"],
    texts: ["Hermes crashed last night.", "The billing service crashed."],
  },
  qa: {
    route: "v1/answer",
    fields: ["context", "question"],
    labels: ["Document", "Question", "Answer"],
    texts: [
      "We restarted Hermes on Monday. We restarted Atlas on Friday, after the alerts had stopped.",
      "When did we restart the billing service?",
    ],
  },
};

const $ = (id) => document.getElementById(id);
let task = TASKS.nli;
let shown = null;
let latestAsk = 0;
let latestList = 0;

async function reporting(errorId, work) {
  $(errorId).textContent = "";
  try {
    await work();
  } catch (error) {
    $(errorId).textContent = error.message;
    if (error instanceof Unauthorised) {
      $("sign-in").hidden = false;
      $("token").focus();
    }
  }
}

const note = (text) => element("p", "faint", text);
const hide = (text, hidden) => () => change(() => call("POST", "v1/hidden", { text, hidden }));

function showResult(result, before, text) {
  $("results").replaceChildren(
    ...(before ? [resultView("before", "Before the change", before, text)] : []),
    resultView("now", before ? "Now" : "", result, text),
  );
  for (const mark of $("results").querySelectorAll("mark")) {
    mark.parentElement.scrollTop = mark.offsetTop - 60;
  }
  const facts = result.facts.toSorted((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
  $("read").replaceChildren(
    element("h3", "", "Facts read, by their effect on this result in points"),
    facts.length
      ? factList(facts, (fact) => ({ "Switch off": hide(fact.text, true) }))
      : note("None. Add a fact about a word in these texts to see the result change."),
    note(result.facts_left_out ? `${result.facts_left_out} more matched and were left out.` : ""),
  );
}

async function ask({ compare = false } = {}) {
  const texts = [$("first").value, $("second").value];
  const key = JSON.stringify([task.route, texts]);
  const mine = ++latestAsk;
  const before = compare && shown?.key === key ? shown.result : null;
  if (shown?.key !== key) {
    $("results").replaceChildren();
    $("read").replaceChildren();
  }
  $("outcome").ariaBusy = "true";
  $("busy").textContent = "reading…";
  await reporting("ask-error", async () => {
    const body = { [task.fields[0]]: texts[0], [task.fields[1]]: texts[1], explain: true };
    const result = await call("POST", task.route, body);
    if (mine !== latestAsk) return;
    shown = { key, result };
    showResult(result, before, texts[0]);
  });
  if (mine !== latestAsk) return;
  $("outcome").ariaBusy = "false";
  $("busy").textContent = "";
}

async function listFacts() {
  const mine = ++latestList;
  const term = $("search").value.trim();
  const [{ facts, more }, { hidden }] = await Promise.all([
    call("GET", `v1/facts?${new URLSearchParams({ term })}`),
    call("GET", "v1/hidden"),
  ]);
  if (mine !== latestList) return;
  const actions = (fact) => ({
    [fact.hidden ? "Switch on" : "Switch off"]: hide(fact.text, !fact.hidden),
    Delete: () => change(() => call("DELETE", `v1/facts/${fact.id}`)),
  });
  $("facts").replaceChildren(
    facts.length ? factList(facts, actions) : note(term ? "No fact has that term." : "No facts yet."),
    note(more ? `These are the newest ${facts.length}. Search to find others.` : ""),
  );
  const off = factList(hidden.map((text) => ({ text })), ({ text }) => ({ "Switch on": hide(text, false) }));
  $("hidden").replaceChildren(...(hidden.length ? [element("h3", "", "Switched off"), off] : []));
}

function change(work) {
  $("notice").textContent = "";
  return reporting("fact-error", async () => {
    await work();
    const ready = $("first").value.trim() && $("second").value.trim();
    await Promise.all([listFacts(), ready && ask({ compare: true })]);
    // The button that was pressed may be gone, and the keyboard needs a place to go on from.
    if (document.activeElement === document.body) $("facts").focus({ preventScroll: true });
  });
}

function showTask(name) {
  task = TASKS[name];
  $("ask").elements.task.value = name;
  [$("first").value, $("second").value] = task.texts;
  [$("first-label").textContent, $("second-label").textContent, $("run").textContent] = task.labels;
  return ask();
}

function start() {
  return reporting("ask-error", async () => {
    const { tasks } = await call("GET", "health");
    $("sign-in").hidden = true;
    for (const radio of $("ask").elements.task) radio.disabled = !tasks.includes(radio.value);
    await Promise.all([showTask(tasks[0]), listFacts()]);
  });
}

function onSubmit(id, work) {
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    work();
  });
}

onSubmit("ask", ask);
onSubmit("sign-in", () => {
  keepToken($("token").value);
  start();
});
onSubmit("add", () =>
  change(async () => {
    await call("POST", "v1/facts", { text: $("fact").value });
    $("fact").value = $("search").value = "";
  }),
);
for (const radio of $("ask").elements.task) {
  radio.addEventListener("change", () => {
    task.texts = [$("first").value, $("second").value];
    showTask(radio.value);
  });
}
$("search").addEventListener("input", () => reporting("fact-error", listFacts));
$("upload").addEventListener("change", () => {
  const [file] = $("upload").files;
  if (!file) return;
  change(async () => {
    $("notice").textContent = "Importing…";
    const path = `v1/facts/import?${new URLSearchParams({ name: file.name })}`;
    const report = await call("POST", path, file).finally(() => {
      $("notice").textContent = $("upload").value = "";
    });
    const skipped = Object.entries(report.skipped).map(([why, count]) => `, ${count} skipped (${why})`);
    $("notice").textContent = `${report.added} added, ${report.present} already present${skipped.join("")}.`;
  });
});

$("fact").value = EXAMPLE_FACT;
start();
