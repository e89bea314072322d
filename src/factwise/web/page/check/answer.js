// The answer to a question, or that there is none.

import { $, element } from "../dom.js";
import { factsRead, passage } from "./evidence.js";

const NOT_FOUND = "The text does not say";

export const gist = (answer) => (answer.found ? answer.answer : NOT_FOUND);

export function answerView({ result, before, request, explained }) {
  const weighed = async () => (await explained()).facts;
  const earlier = before && (gist(before) === gist(result) ? "" : gist(before));
  return [
    element("p.tally", `“${request.question.trim()}”`),
    element(result.found ? "h2.headline" : "h2.headline.neutral", gist(result)),
    before &&
      element("p.change", earlier ? `Before the last change to the facts: ${earlier}` : "The last change to the facts did not alter this."),
    element(
      "div.detail",
      element("p"),
      !result.found && element("h3", "Nearest passage"),
      passage({ ...result, text: result.answer }, result.found),
      factsRead(result.facts, weighed),
      $("teach"),
    ),
  ];
}
