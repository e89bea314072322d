// The answer to a question, or that there is none.

import { $, element } from "../dom.js";
import { factsRead, passage } from "./evidence.js";

const NOT_FOUND = "The text does not say";

export const gist = (answer) => (answer.found ? answer.answer : NOT_FOUND);

export function answerView({ result, before, cause, request, explained }) {
  const weighed = async () => (await explained()).facts;
  const earlier = before && (gist(before) === gist(result) ? "" : gist(before));
  return [
    element("p.tally", `“${request.question.trim()}”`),
    element(result.found ? "h2.headline" : "h2.headline.neutral", gist(result)),
    before &&
      element(
        "p.change",
        earlier ? `${cause} altered this. Before: ${earlier}` : `${cause} did not alter this.`,
      ),
    element(
      "div.detail.answer",
      !result.found && element("h3", "Nearest passage"),
      passage({ ...result, text: result.answer }, result.found ? "mark" : "span.guess"),
      factsRead(result.facts, weighed),
      $("teach"),
    ),
  ];
}
