// A checked answer or claim: its headline, and each sentence with its verdict.

import { $, count, element } from "../dom.js";
import { aside, factsRead, passage } from "./evidence.js";

const VERDICTS = {
  entailment: "Supported",
  contradiction: "Contradicted",
  neutral: "Not stated",
  not_checked: "Not checked",
  no_claim: "No claim",
};
const WORST_FIRST = ["contradiction", "neutral", "not_checked", "entailment", "no_claim"];
const REASONS = {
  neutral: "The text does not say this.",
  not_checked: "It could not be read. Only English is checked, a sentence at a time.",
  no_claim: "It claims nothing that could be checked.",
};

export const gist = (report) => report.sentences.map(({ label }) => label).join();

/** `shown` has the `result`, any result from `before` some `cause`, and the `open` sentence. */
export function reportView(shown) {
  const { sentences } = shown.result;
  const earlier = shown.before?.sentences.map(({ label }) => label) ?? [];
  const worst =
    WORST_FIRST.find((label) => sentences.some((own) => own.label === label)) ?? "no_claim";
  shown.open ??= sentences.findIndex(({ label }) => label === worst);
  return [
    element(`h2.headline.${worst}`, headline(sentences, worst)),
    sentences.length > 1 && element("p.tally", tally(sentences)),
    shown.before && element("p.change", changes(sentences, earlier, shown.cause)),
    element(
      "div.sentences",
      sentences.map((sentence, index) => sentenceView(shown, index, earlier[index])),
    ),
  ];
}

function headline(sentences, worst) {
  if (worst === "no_claim") return "Nothing here to check";
  if (sentences.length === 1)
    return worst === "neutral" ? "The text does not say" : VERDICTS[worst];
  if (worst === "entailment") return "Supported";
  const weak = sentences.filter(({ label }) => !["entailment", "no_claim"].includes(label)).length;
  return `${weak} of ${sentences.length} sentences ${weak === 1 ? "is" : "are"} not supported`;
}

function tally(sentences) {
  const counts = Object.entries(VERDICTS).map(([label, name]) => [
    sentences.filter((own) => own.label === label).length,
    name.toLowerCase(),
  ]);
  return counts
    .filter(([number]) => number)
    .map((pair) => pair.join(" "))
    .join(" · ");
}

function changes(sentences, earlier, cause) {
  const changed = sentences.filter(({ label }, index) => label !== earlier[index]).length;
  return `${cause} altered ${changed ? count(changed, "verdict") : "no verdict"}.`;
}

function sentenceView(shown, index, earlier) {
  const { label, text } = shown.result.sentences[index];
  const was =
    earlier &&
    earlier !== label &&
    element("span.was", `Before: ${VERDICTS[earlier].toLowerCase()}`);
  const verdict = element("span", element("span.verdict", VERDICTS[label]), was);
  const details = element(
    `details.sentence.${label}`,
    element("summary", verdict, element("span.said", text)),
  );
  details.setAttribute("name", "sentence");
  let detail;
  const open = () => {
    shown.open = index;
    detail ??= details.appendChild(element("div.detail", reasons(shown, index)));
    const isJudged = !["no_claim", "not_checked"].includes(label);
    if (isJudged && !detail.contains($("teach"))) detail.append($("teach"));
  };
  details.addEventListener("toggle", () => {
    if (!details.open || !details.isConnected) return;
    if (shown.open !== index) $("teach").querySelector(".note").textContent = "";
    open();
    // The sentence that closed above may have pulled this one off the screen.
    if (details.firstChild === document.activeElement)
      details.firstChild.scrollIntoView({ block: "nearest" });
  });
  if (shown.open === index) {
    details.open = true;
    open();
  }
  return details;
}

function reasons(shown, index) {
  const { label, evidence, facts } = shown.result.sentences[index];
  const weighed = async () => (await shown.explained()).sentences[index].facts;
  const found =
    label in REASONS
      ? [
          element("p", REASONS[label]),
          evidence.length > 0 && aside("Nearest passage", passage(evidence[0], "span.near")),
        ]
      : [
          evidence.length > 0 && passage(evidence[0], "mark"),
          evidence.length > 1 &&
            aside(
              `Read with ${count(evidence.length - 1, "more passage")}`,
              evidence.slice(1).map((own) => passage(own, "span.near")),
            ),
        ];
  return [...found, factsRead(facts, weighed)];
}
