// Starts the views, moves between them, and signs in.

import { call, server } from "./api.js";
import * as check from "./check/view.js";
import { $, onSubmit, reporting, say } from "./dom.js";
import { keepDrafts, kept } from "./drafts.js";
import * as facts from "./facts/view.js";
import * as review from "./review/view.js";

const VIEWS = { check, facts, review };
const RETRY_MILLISECONDS = 3000;

const current = () =>
  Object.hasOwn(VIEWS, location.hash.slice(1)) ? location.hash.slice(1) : "check";
let isConnected = false;

function showView() {
  for (const link of document.querySelectorAll("header a")) {
    const isCurrent = link.hash === `#${current()}`;
    link.ariaCurrent = isCurrent ? "page" : null;
    $(`${link.hash.slice(1)}-view`).hidden = !isCurrent;
    if (isCurrent) document.title = `${link.textContent} · factwise`;
  }
  if (isConnected) VIEWS[current()].enter?.();
}

async function connect() {
  const { tasks } = await call("GET", "health");
  isConnected = true;
  $("sign-in").hidden = true;
  check.offer(tasks);
  showView();
}

async function start() {
  try {
    await connect();
    say($("start-note"), "");
  } catch (error) {
    say($("start-note"), error.status === 401 ? "" : error.message, "bad");
    if (error.status !== 401) setTimeout(start, RETRY_MILLISECONDS);
  }
}

function signIn() {
  kept.set("token", $("token").value.trim());
  return reporting($("token-note"), async () => {
    await connect().catch((error) => {
      throw error.status === 401 ? new Error("That is not this server's token.") : error;
    });
    $("token").value = "";
    document.querySelector("header a[aria-current]").focus();
  });
}

server.addEventListener("unauthorised", () => {
  $("sign-in").hidden = false;
  // Else the rest of a sentence that is being typed would land in the token's box.
  if (!document.activeElement.matches("textarea, input")) $("token").focus();
});

// Enter sends a one-line text, whose box is a textarea only so that it wraps.
addEventListener("keydown", (event) => {
  const { target, key, isComposing, shiftKey, ctrlKey, metaKey } = event;
  if (key !== "Enter" || isComposing || shiftKey || !target.matches("textarea")) return;
  if (ctrlKey || metaKey || "line" in target.dataset) {
    event.preventDefault();
    target.form.requestSubmit();
  }
});

// A file that is dropped anywhere goes to the view, rather than in place of the page.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") VIEWS[current()].take?.([...event.dataTransfer.files]);
  });
}

addEventListener("hashchange", showView);
onSubmit($("sign-in"), signIn);
keepDrafts();
for (const view of Object.values(VIEWS)) view.start();
showView();
start();
