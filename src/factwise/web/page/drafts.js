// What the user has typed outlasts a reload. It stays in this tab.

const unsaved = new Map();

export const kept = {
  get(key) {
    if (unsaved.has(key)) return unsaved.get(key);
    try {
      return JSON.parse(sessionStorage.getItem(`factwise:${key}`));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      sessionStorage.setItem(`factwise:${key}`, JSON.stringify(value));
      unsaved.delete(key);
    } catch {
      unsaved.set(key, value); // The storage is full, or switched off.
    }
  },
};

/** Sets a field as if the user had typed. */
export function fill(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

export function keepDrafts() {
  for (const field of document.querySelectorAll("[data-draft]")) {
    const property = field.type === "checkbox" ? "checked" : "value";
    const save = () => kept.set(field.id, field[property]);
    const isUntouched = property === "checked" || !field.value;
    if (isUntouched) field[property] = kept.get(field.id) ?? field[property];
    save();
    field.addEventListener("input", save);
  }
  addEventListener("beforeunload", (event) => {
    if ([...unsaved.values()].some((value) => value && typeof value === "string"))
      event.preventDefault();
  });
}
