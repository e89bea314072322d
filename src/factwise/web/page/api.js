// Calls to the server. A failure throws an Error whose message can be shown.

export class Unauthorised extends Error {}

export function keepToken(token) {
  sessionStorage.setItem("token", token);
}

export async function call(method, path, body) {
  const headers = {};
  const token = sessionStorage.getItem("token");
  if (token) headers.Authorization = `Bearer ${token.replace(/[^!-~]/g, "")}`;
  if (body && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  let response;
  try {
    response = await fetch(path, { method, headers, body });
  } catch {
    throw new Error("The server cannot be reached. Is it still running?");
  }
  if (response.status === 401) throw new Unauthorised("Enter the server's token above.");
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(reply.error ?? `The server failed (${response.status}).`);
  return reply;
}
