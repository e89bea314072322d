// Why a result is what it is: its place in the source, and the facts that were read.

import { change } from "../api.js";
import { Row, element, rowText } from "../dom.js";

// A fact that moves the score by less did not matter.
const LEAST_EFFECT = 0.05;
const LINES_ABOVE = 2;

export const placeOf = ({ document, page, line }) =>
  [document, page ? `page ${page}` : line && `line ${line}`].filter(Boolean).join(", ");

/** `place` has `text`, with what stands `before` and `after` it. Only evidence `isMarked`. */
export function passage(place, isMarked) {
  const own = element(isMarked ? "mark" : "span.near", place.text);
  const quote = element("blockquote.passage", place.before, own, place.after);
  Object.assign(quote, { tabIndex: 0, ariaLabel: `Passage from ${placeOf(place)}` });
  // A list's item can mean the opposite without its lead-in, which may stand far above it.
  const lead = place.lead && element("p.lead", `Under “${place.lead}”`);
  // It has no size until it is shown, which may be inside something that opens later.
  const shown = new ResizeObserver(() => {
    if (!quote.clientHeight) return;
    const line = parseFloat(getComputedStyle(quote).lineHeight);
    const spare = Math.floor((quote.clientHeight - own.offsetHeight) / line / 2);
    quote.scrollTop = own.offsetTop - line * Math.min(LINES_ABOVE, Math.max(0, spare)) - 2;
    shown.disconnect();
  });
  shown.observe(quote);
  return element("figure.evidence", element("figcaption", placeOf(place)), lead, quote);
}

export const aside = (title, ...content) => element("details.aside", element("summary", title), ...content);

/** `weighed` gives the same facts with their effects, which take longer than the result did. */
export function factsRead(facts, weighed) {
  if (!facts.length) return null;
  const section = element("div.facts-read", element("h3", "Weighing the facts that were read…"), factList(facts));
  weighed().then(
    (own) => section.replaceChildren(...byEffect(own)),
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
    const badge = element("span.effect", points ? `${points > 0 ? "+" : "−"}${Math.abs(points)}` : "");
    badge.title = "Points that the result's score owes to this fact";
    return new Row().show([badge, rowText(text, source === "user" ? "" : source)], text, {
      "Switch off": () => change("POST", "v1/hidden", { body: { text } }),
    });
  });
  return element("ul.rows", rows);
}
