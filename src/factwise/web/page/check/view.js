// The view that checks an answer or a claim, or answers a question.

import { onlyLatest, server } from "../api.js";
import { $, keepingFocus, onSubmit, reporting, say } from "../dom.js";
import { fill, kept } from "../drafts.js";
import { startFactForm } from "../fact-form.js";
import { EXAMPLE } from "./example.js";
import { MODES, isEdited, remember, requestOf } from "./modes.js";
import {
  addFiles,
  callWithSources,
  filesArrived,
  hasSources,
  showServed,
  startSources,
} from "./sources.js";

const nextSignal = onlyLatest();
const modeName = () => $("ask").elements.mode.value;
let factsVersion = 0;
let running = null;

function isReady(mode) {
  const lacks = (field, message) => {
    say($("ask-note"), message, "bad");
    field.focus();
    return false;
  };
  if (!$(modeName()).value.trim()) return lacks($(modeName()), mode.missing);
  if (!hasSources()) return lacks($("pasted"), "Paste a source, or add a file.");
  say($("ask-note"), "");
  return true;
}

async function run() {
  const mode = MODES[modeName()];
  if (!isReady(mode)) return;
  const signal = nextSignal();
  running = { mode, signal };
  mode.failure = null;
  showState();
  try {
    await filesArrived();
    const [request, version] = [requestOf(mode), factsVersion];
    remember(mode, request, await callWithSources(mode.route, request, signal), version);
    if (!mode.shown.before) say($("teach").querySelector(".note"), "");
    if (mode === MODES[modeName()]) showResult();
  } catch (error) {
    if (!signal.aborted) mode.failure = error.message;
  }
  if (running?.signal === signal) running = null;
  showState();
}

function showResult() {
  const { shown, view } = MODES[modeName()];
  const teach = $("teach");
  keepingFocus(
    () => {
      const parts = shown ? view(shown).filter(Boolean) : [];
      $("result").replaceChildren(...parts);
      if (!teach.isConnected) $("outcome").lastElementChild.append(teach);
    },
    () => $("result").querySelector("[open] > summary") ?? $("outcome"),
  );
  $("spoken").textContent = $("result").querySelector(".headline")?.textContent ?? "";
}

function showState() {
  const mode = MODES[modeName()];
  const isBusy = running?.mode === mode;
  const outdated =
    mode.shown &&
    (isEdited(mode) ? "text or the sources" : mode.shown.version !== factsVersion && "facts");
  const failure =
    mode.failure &&
    `${mode.failure}${mode.shown ? " Below is an earlier result, which may be out of date." : ""}`;
  const text = isBusy
    ? "Reading…"
    : failure || (outdated ? `Out of date: the ${outdated} have changed.` : "");
  const hadFocus = $("state").contains(document.activeElement);
  $("state").hidden = !text;
  $("state").classList.toggle("busy", isBusy);
  if ($("state-text").textContent !== text) $("state-text").textContent = text;
  $("stop").hidden = !isBusy;
  $("again").hidden = isBusy;
  $("again").textContent = `${mode.button} again`;
  if (hadFocus) $("outcome").focus({ preventScroll: true });
  $("result").classList.toggle("stale", Boolean(text));
  $("result").ariaBusy = String(isBusy);
  $("welcome").hidden = Boolean(mode.shown || text);
  $("example").hidden = Boolean($(modeName()).value || $("pasted").value);
}

function showMode() {
  kept.set("mode", modeName());
  for (const fields of $("ask").querySelectorAll("[data-mode]"))
    fields.hidden = fields.dataset.mode !== modeName();
  $("run").textContent = MODES[modeName()].button;
  say($("ask-note"), "");
  showResult();
  showState();
}

function submit() {
  run();
  const { top } = $("outcome").getBoundingClientRect();
  if (running && (top < 0 || top > innerHeight / 2)) {
    $("outcome").focus({ preventScroll: true });
    $("outcome").scrollIntoView();
  }
}

/** A result follows the facts by itself, while it is on the screen and its texts stand. */
function followFacts() {
  const mode = MODES[modeName()];
  const isBehind = mode.shown && mode.shown.version !== factsVersion && !isEdited(mode);
  if (isBehind && !$("check-view").hidden) run();
  else showState();
}

export function offer(tasks) {
  const radios = [...$("ask").elements.mode];
  for (const radio of radios) {
    radio.disabled = !tasks.includes(MODES[radio.value].task);
    radio.title = radio.disabled ? "This server was started without a model for that" : "";
  }
  if (radios.some((radio) => radio.checked && radio.disabled))
    radios.find((radio) => !radio.disabled).click();
  reporting($("ask-note"), showServed);
}

export const enter = followFacts;
export const take = addFiles;

export function start() {
  startSources();
  startFactForm($("teach"));
  $("ask").elements.mode.value = kept.get("mode") ?? "response";
  $("ask").addEventListener("input", ({ target }) =>
    target.name === "mode" ? showMode() : showState(),
  );
  onSubmit($("ask"), submit);
  $("again").addEventListener("click", ({ detail }) => detail > 1 || run());
  $("stop").addEventListener("click", ({ detail }) => {
    if (detail > 1 || !running) return;
    running.mode.failure = "Stopped.";
    nextSignal();
  });
  $("example").addEventListener("click", () => {
    fill($("pasted"), EXAMPLE.source);
    fill($(modeName()), EXAMPLE[modeName()]);
    $("outcome").focus({ preventScroll: true });
    submit();
  });
  server.addEventListener("facts", () => {
    factsVersion += 1;
    followFacts();
  });
  showMode();
}
