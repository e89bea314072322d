// One stored fact in the list: shown, being edited, or deleted.

import { change } from "../api.js";
import { Row, element, onSubmit, reporting, rowText, say } from "../dom.js";
import { kept } from "../drafts.js";

/** `onChange` is told by how much the number of facts has changed. */
export function factRow(fact, onChange) {
  const row = new Row();
  const [path, draft] = [`v1/facts/${fact.id}`, `edit:${fact.id}`];

  function shown() {
    const remarks = [fact.source !== "user" && fact.source, fact.hidden && "switched off"];
    return row.show(
      rowText(fact.text, remarks.filter(Boolean).join(" · "), fact.hidden),
      fact.text,
      {
        Edit() {
          const field = editing().querySelector("textarea");
          field.focus();
          field.setSelectionRange(field.value.length, field.value.length);
        },
        async [fact.hidden ? "Switch on" : "Switch off"]() {
          await change("POST", "v1/hidden", { body: { text: fact.text, hidden: !fact.hidden } });
          fact.hidden = !fact.hidden;
          shown();
          onChange(0);
        },
        async Delete() {
          await change("DELETE", path);
          deleted();
          onChange(-1);
        },
      },
    );
  }

  function deleted() {
    row.show(rowText(fact.text, "deleted", true), fact.text, {
      async Undo() {
        await change("POST", `${path}/restore`);
        shown();
        onChange(1);
      },
    });
  }

  function editing() {
    const field = element("textarea");
    Object.assign(field, {
      rows: 1,
      value: kept.get(draft) ?? fact.text,
      ariaLabel: `New text for: ${fact.text}`,
    });
    field.dataset.line = "";
    const cancel = Object.assign(element("button", "Cancel"), { type: "button", onclick: close });
    const form = element("form.row", field, element("button.primary", "Save"), cancel);
    field.addEventListener("input", () => kept.set(draft, field.value));
    form.addEventListener("keydown", ({ key }) => key === "Escape" && close());
    onSubmit(form, () =>
      reporting(row.note, async () => {
        const sent = field.value;
        Object.assign(fact, await change("PATCH", path, { body: { text: sent.trim() } }), {
          hidden: false,
        });
        if (field.value === sent) close();
        say(row.note, "Saved.", "good");
        onChange(0);
      }),
    );
    return row.show(form, fact.text);
  }

  function close() {
    kept.set(draft, null);
    say(row.note, "");
    shown();
  }

  return kept.get(draft) === null ? shown() : editing();
}
