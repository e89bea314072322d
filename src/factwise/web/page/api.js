// Calls to the server. A failure throws a Refusal, whose message can be shown.

import { kept } from "./drafts.js";

export class Refusal extends Error {
  constructor(message, status = 0, reply = {}) {
    super(message);
    Object.assign(this, { status, reply });
  }
}

/** Sends "unauthorised" when the token is missing or wrong, and "facts" when those have changed. */
export const server = new EventTarget();

export async function send(method, path, { query = {}, body, signal } = {}) {
  const headers = {};
  const token = kept.get("token");
  if (token) headers.Authorization = `Bearer ${token.replace(/[^!-~]/g, "")}`;
  if (body && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  const url = given.length ? `${path}?${new URLSearchParams(given)}` : path;
  const response = await fetch(url, { method, headers, body, signal }).catch(() => {
    signal?.throwIfAborted();
    throw new Refusal("The server cannot be reached. Is it still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    server.dispatchEvent(new Event("unauthorised"));
    throw new Refusal("Sign in at the top of the page, then try again.", 401);
  }
  const reply = await response.json().catch(() => ({}));
  throw new Refusal(
    asSentence(reply.error ?? `The server failed (${response.status})`),
    response.status,
    reply,
  );
}

/** A message that begins with a file's name keeps its letter case. */
const asSentence = (message) =>
  `${message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())}.`;

export async function call(method, path, options) {
  return (await send(method, path, options)).json();
}

/** As `call`, for what changes the facts that models read. */
export async function change(method, path, options) {
  const reply = await call(method, path, options);
  if (!reply.present) server.dispatchEvent(new Event("facts"));
  return reply;
}

/** Gives signals, of which only the newest lives on. The server stops work that is given up. */
export function onlyLatest() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
