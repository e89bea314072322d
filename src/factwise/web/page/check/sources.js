// The sources that answers, claims and questions share: the server's folder, pasted text and files.

import { call } from "../api.js";
import { $, Row, count, element, reporting, rowText, say } from "../dom.js";
import { kept } from "../drafts.js";

const PASTED = "Pasted text";
const UPLOAD_GONE = 410;

// Each is the server's description of a file, with its row and, until a reload, the `file` itself.
let uploads = [];
const arriving = new Set();

/** The fields of a request that name the sources. */
export function chosenSources() {
  const pasted = $("pasted").value;
  return {
    sources: pasted.trim() ? { [PASTED]: pasted } : {},
    uploads: uploads.filter(({ id }) => id).map(({ id }) => id),
    served: !$("served").hidden && $("use-served").checked,
  };
}

export function hasSources() {
  const { sources, uploads, served } = chosenSources();
  return served || uploads.length > 0 || arriving.size > 0 || PASTED in sources;
}

export const filesArrived = () => Promise.all(arriving);

/** As `call`. The server forgets uploads when it restarts, so those are sent again. */
export async function callWithSources(path, body, signal) {
  try {
    return await call("POST", path, { body, signal });
  } catch (error) {
    if (error.status !== UPLOAD_GONE) throw error;
    for (const upload of uploads.filter(({ id }) => error.reply.uploads.includes(id))) {
      if (!upload.file)
        throw new Error(`The server no longer has ${upload.name}. Add the file again.`);
      await call("POST", "v1/uploads", { query: { name: upload.name }, body: upload.file, signal });
    }
    return call("POST", path, { body, signal });
  }
}

export function addFiles(files) {
  for (const file of files) {
    uploads.filter(({ name }) => name === file.name).forEach(remove);
    const upload = list({ name: file.name, file }, "reading…");
    const arrival = reporting(upload.row.note, async () => {
      Object.assign(
        upload,
        await call("POST", "v1/uploads", { query: { name: file.name }, body: file }),
      );
      say(upload.row.note, upload.problems.join(" "), "bad");
    }).then(() => {
      arriving.delete(arrival);
      draw(upload, upload.id ? size(upload) : "not used");
      changed();
    });
    arriving.add(arrival);
  }
}

export async function showServed() {
  const { total, problems } = await call("GET", "v1/documents", { query: { limit: 0 } });
  $("served").hidden = total + problems.length === 0;
  $("served-label").textContent = `The team's folder, ${count(total, "document")}`;
  const [summary, lines] = $("served-problems").children;
  $("served-problems").hidden = problems.length === 0;
  summary.textContent = `${count(problems.length, "problem")} in reading it`;
  lines.replaceChildren(...problems.map((problem) => element("li", problem)));
}

export function startSources() {
  for (const upload of kept.get("uploads") ?? []) list(upload, size(upload));
  $("add-files").addEventListener("click", () => $("files").click());
  $("files").addEventListener("change", () => {
    addFiles([...$("files").files]);
    $("files").value = "";
  });
}

const size = ({ pages, words }) => (pages ? count(pages, "page") : count(words, "word"));

function list(description, remark) {
  const upload = { ...description, row: new Row() };
  uploads.push(upload);
  $("uploads").append(draw(upload, remark));
  return upload;
}

const draw = (upload, remark) =>
  upload.row.show(rowText(upload.name, remark), upload.name, {
    Remove() {
      remove(upload);
      $("add-files").focus();
    },
  });

function remove(upload) {
  uploads = uploads.filter((other) => other !== upload);
  upload.row.node.remove();
  changed();
}

function changed() {
  kept.set(
    "uploads",
    uploads
      .filter(({ id }) => id)
      .map(({ id, name, pages, words }) => ({ id, name, pages, words })),
  );
  $("sources").dispatchEvent(new Event("input", { bubbles: true }));
}
