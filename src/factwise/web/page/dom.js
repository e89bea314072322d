// Building blocks of the views. Text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);

/** `name` is a tag with classes, as in "p.faint". Children that are absent are left out. */
export function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const noteLine = () => Object.assign(element("p.note"), { role: "status" });

export function say(note, text, tone = "") {
  note.className = `note ${tone}`;
  note.textContent = text;
}

/** Runs `work`, and puts its failure in `note`. Gives whether it succeeded. */
export async function reporting(note, work) {
  say(note, "");
  try {
    await work();
    return true;
  } catch (error) {
    if (error.name !== "AbortError") say(note, error.message, "bad");
    return false;
  }
}

/** One press is one action: a double click's second half may land on a button that is new. */
export function onPress(button, note, work) {
  button.addEventListener("click", async (event) => {
    if (event.detail > 1 || button.ariaDisabled) return;
    button.ariaDisabled = "true"; // Not `disabled`, which would drop the keyboard's focus.
    await reporting(note, work);
    button.ariaDisabled = null;
  });
}

export function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    work();
  });
}

/** A list item that can be redrawn. Its buttons' failures are shown within it. */
export class Row {
  node = element("li");
  note = noteLine();

  /** `actions` maps each button's name to its work, and `subject` completes it for screen readers. */
  show(content, subject, actions = {}) {
    const buttons = Object.entries(actions).map(([name, work]) => {
      const button = element("button.quiet", name);
      Object.assign(button, { type: "button", ariaLabel: `${name}: ${subject}` });
      onPress(button, this.note, work);
      return button;
    });
    const hadFocus = this.node.contains(document.activeElement);
    const name = document.activeElement.textContent.split(" ")[0];
    this.node.replaceChildren(...[content].flat(), element("span.buttons", buttons), this.note);
    if (hadFocus) (buttons.find((own) => own.textContent.startsWith(name)) ?? buttons[0])?.focus();
    return this.node;
  }
}

export const rowText = (text, remark, isStruck = false) =>
  element(
    "span.text",
    element(isStruck ? "span.struck" : "span", text),
    remark && " ",
    remark && element("span.faint", remark),
  );

/** Redraws, and keeps the keyboard where it was or, if that is gone, at `fallback`. */
export function keepingFocus(redraw, fallback) {
  const focused = document.activeElement;
  redraw();
  if (document.activeElement === focused) return;
  const twins = document.querySelectorAll(`[aria-label="${CSS.escape(focused.ariaLabel)}"]`);
  (focused.isConnected ? focused : [...twins].find((twin) => twin.offsetParent))?.focus();
  if (document.activeElement === document.body) fallback()?.focus();
}
