// Results and facts as elements. Text only ever becomes text nodes.

const MEANINGS = {
  entailment: "The claim follows from the text.",
  neutral: "The text does not settle the claim.",
  contradiction: "The text rules the claim out.",
};
const REACH = 300;
const LOW_SCORE = 0.1;

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const percent = (share) => `${Math.round(100 * share)}%`;

function highlighted(text, start, end) {
  // Offsets count code points, which JavaScript's own indices do not.
  const points = Array.from(text);
  const part = (from, to) => points.slice(Math.max(0, from), to).join("");
  return element(
    "p",
    "passage",
    (start > REACH ? "…" : "") + part(start - REACH, start),
    element("mark", "", part(start, end)),
    part(end, end + REACH) + (end + REACH < points.length ? "…" : ""),
  );
}

function verdict(result, text) {
  const shares = Object.entries(result.probabilities).map(([label, share]) => {
    const bar = Object.assign(element("progress"), { value: share, ariaLabel: label });
    return element("div", `share ${label}`, label, bar, element("span", "", percent(share)));
  });
  const { start, end } = result.evidence;
  return [
    element("p", `headline ${result.label}`, result.label),
    ...shares,
    element("p", "faint", MEANINGS[result.label]),
    ...(end - start < Array.from(text).length ? [highlighted(text, start, end)] : []),
  ];
}

function answer(result, text) {
  const doubt = result.score < LOW_SCORE ? ". The text may hold no answer." : "";
  return [
    element("p", "headline", result.answer),
    element("div", "faint", `Score ${percent(result.score)}${doubt}`),
    highlighted(text, result.start, result.end),
  ];
}

export function resultView(name, title, result, text) {
  const view = result.label ? verdict : answer;
  return element("div", name, element("h3", "", title), ...view(result, text));
}

export function factList(facts, actionsFor) {
  const items = facts.map((fact) => {
    const text = element("span", "text", fact.text);
    if (fact.source) text.append(" ", element("span", "faint", fact.source));
    const item = element("li", fact.hidden ? "off" : "", text);
    if (fact.effect !== undefined) {
      const points = Math.round(100 * fact.effect);
      item.prepend(element("span", "effect", points > 0 ? `+${points}` : `${points}`));
    }
    for (const [name, onclick] of Object.entries(actionsFor(fact))) {
      const ariaLabel = `${name}: ${fact.text}`;
      item.append(Object.assign(element("button", "", name), { onclick, ariaLabel }));
    }
    return item;
  });
  return element("ul", "", ...items);
}
