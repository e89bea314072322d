// A suggestion, an unexplained term or a conflict. Each can be settled or dismissed, and that undone.

import { call, change } from "../api.js";
import { placeOf } from "../check/evidence.js";
import { $, Row, count, element, rowText } from "../dom.js";
import { fill } from "../drafts.js";

const KINDS = {
  contradiction: ["contradiction", "Contradict each other"],
  repeat: ["no_claim", "Say the same"],
  senses: ["neutral", "Several meanings"],
};

const quotation = (evidence) =>
  element("blockquote", `“${evidence.text}” `, element("cite", placeOf(evidence)));

/** `draw` gives the row's content and its own actions, and gets the way to settle it. */
function itemRow(key, subject, draw) {
  const row = new Row();
  const mark = (dismissed) => call("POST", "v1/dismissed", { body: { key, dismissed } });
  const settled = (text, remark, undo, isStruck = false) =>
    row.show(rowText(text, remark, isStruck), subject, {
      async Undo() {
        await undo();
        open();
      },
    });
  function open() {
    const [content, actions] = draw(settled);
    return row.show(content, subject, {
      ...actions,
      async Dismiss() {
        await mark(true);
        settled(subject, "dismissed", () => mark(false), true);
      },
    });
  }
  return open();
}

export const suggestionRow = ({ key, text, evidence }) =>
  itemRow(key, text, (settled) => [
    element("div.text", text, quotation(evidence)),
    {
      async Accept() {
        const { id } = await change("POST", "v1/suggestions/accept", { body: { text } });
        settled(text, "added", () => change("DELETE", `v1/facts/${id}`));
      },
    },
  ]);

export const termRow = ({ key, term, count: uses, evidence }) =>
  itemRow(key, term, () => [
    element("div.text", term, " ", element("span.faint", count(uses, "use")), quotation(evidence)),
    {
      Explain() {
        if (/^$| means $/.test($("meaning").value)) fill($("meaning"), `${term} means `);
        $("meaning").focus();
      },
    },
  ]);

export function conflictRow({ key, kind, term, facts }) {
  const [tone, title] = KINDS[kind];
  const choice = (fact, settled) =>
    new Row().show(rowText(fact.text, fact.source === "user" ? "" : fact.source), fact.text, {
      async "Keep only this"() {
        // It may have lost another conflict meanwhile, and then neither would be left.
        await change("POST", "v1/facts", { body: { text: fact.text } });
        const deleted = await deleteAll(facts.filter((other) => other !== fact));
        const restore = () =>
          Promise.all(deleted.map(({ id }) => change("POST", `v1/facts/${id}/restore`)));
        settled(fact.text, `kept, ${deleted.length} deleted`, restore);
      },
    });
  return itemRow(key, facts.map(({ text }) => text).join(" / "), (settled) => [
    element(
      "div.whole",
      element(`span.verdict.${tone}`, term ? `${title} of ${term}` : title),
      element(
        "ul.rows",
        facts.map((fact) => choice(fact, settled)),
      ),
    ),
  ]);
}

/** A fact can stand in two conflicts, so it may be gone already. */
async function deleteAll(facts) {
  const deleted = [];
  for (const fact of facts) {
    try {
      await change("DELETE", `v1/facts/${fact.id}`);
      deleted.push(fact);
    } catch (error) {
      if (error.status !== 404) throw error;
    }
  }
  return deleted;
}
