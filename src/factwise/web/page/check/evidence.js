// Why a result is what it is: its place in the source, and the facts that were read.

import { change } from "../api.js";
import { Row, element, keepingFocus, rowText } from "../dom.js";

export const MARGIN = 1200;
// A fact that moves the score by less did not matter.
const LEAST_EFFECT = 0.05;
const LINES_ABOVE = 2;

export const placeOf = ({ document, page, line }) =>
  [document, page ? `page ${page}` : line && `line ${line}`].filter(Boolean).join(", ");

/** `place` has `text`, with what stands `before` and `after` it. `wrapper` is a "mark" only for evidence. */
export function passage(place, wrapper) {
  const own = element(wrapper, place.text);
  const cut = (text) => text.length >= MARGIN && "…";
  const quote = element(
    "blockquote.passage",
    cut(place.before),
    place.before,
    own,
    place.after,
    cut(place.after),
  );
  Object.assign(quote, { tabIndex: 0, ariaLabel: `Passage from ${placeOf(place)}` });
  // A list's item can mean the opposite without its lead-in, which may stand far above it.
  const lead = place.lead && element("p.lead", `Under “${place.lead}”`);
  // It has no size until it is shown, which may be inside something that opens later.
  const shown = new ResizeObserver(() => {
    if (!quote.clientHeight) return;
    const line = parseFloat(getComputedStyle(quote).lineHeight);
    const spare = Math.floor((quote.clientHeight - own.offsetHeight) / line / 2);
    quote.scrollTop =
      line * (Math.round(own.offsetTop / line) - Math.min(LINES_ABOVE, Math.max(0, spare)));
    shown.disconnect();
  });
  shown.observe(quote);
  return element("figure.evidence", element("figcaption", placeOf(place)), lead, quote);
}

export const aside = (title, ...content) =>
  element("details.aside", element("summary", title), ...content);

/** `weighed` gives the same facts with their effects, which take longer than the result did. */
export function factsRead(facts, weighed) {
  if (!facts.length) return null;
  const section = element(
    "div.facts-read",
    element("h3", "Weighing the facts that were read…"),
    factList(facts),
  );
  weighed().then(
    (own) =>
      keepingFocus(
        () => section.replaceChildren(...byEffect(own)),
        () => section.querySelector("summary"),
      ),
    () => (section.firstChild.textContent = "Facts that were read"),
  );
  return section;
}

function byEffect(facts) {
  const sorted = facts.toSorted((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
  const mattered = sorted.filter((fact) => Math.abs(fact.effect) >= LEAST_EFFECT);
  const idle = sorted.slice(mattered.length);
  return [
    ...(mattered.length ? [element("h3", "Facts that mattered"), factList(mattered)] : []),
    ...(idle.length ? [aside(`Read, with little effect (${idle.length})`, factList(idle))] : []),
  ];
}

function factList(facts) {
  const rows = facts.map(({ text, source, effect }) => {
    const points = Math.round(100 * effect);
    const badge = element(
      "span.effect",
      points ? `${points > 0 ? "+" : "−"}${Math.abs(points)}` : "",
    );
    badge.title = "Points that the result's score owes to this fact";
    return new Row().show([badge, rowText(text, source === "user" ? "" : source)], text, {
      "Switch off": () => change("POST", "v1/hidden", { body: { text } }),
    });
  });
  return element("ul.rows", rows);
}
