// A form that adds one fact.

import { change } from "./api.js";
import { onSubmit, reporting, say } from "./dom.js";
import { fill } from "./drafts.js";

export function startFactForm(form, onAdded = () => {}) {
  const [field, note] = [form.querySelector("textarea"), form.querySelector(".note")];
  onSubmit(form, async () => {
    const text = field.value.trim();
    if (!text) return note.textContent || say(note, "Type a fact first.", "bad");
    fill(field, ""); // At once, so that the next fact can be typed while this one is saved.
    const isSaved = await reporting(note, async () => {
      say(note, "Saving…");
      const { present } = await change("POST", "v1/facts", { body: { text } });
      say(note, `${present ? "Already stored" : "Added"}: “${text}”`, present ? "" : "good");
    });
    if (isSaved) onAdded();
    else fill(field, `${text} ${field.value}`.trim());
  });
}
