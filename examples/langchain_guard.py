"""A guard at the end of a LangChain chain, which holds back an answer that its documents lack.

Run it with: pip install langchain-core; python examples/langchain_guard.py
"""

from pathlib import Path
from typing import Any

from langchain_core.documents import Document
from langchain_core.language_models import FakeListChatModel
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import Runnable, RunnableLambda, RunnablePassthrough

from factwise import Checker

FALLBACK = "I could not confirm that in our documents."


def guard(checker: Checker) -> Runnable[dict[str, Any], dict[str, Any]]:
    """Takes `question`, `context` (documents) and `answer`, and adds the `report`."""

    def check(state: dict[str, Any]) -> dict[str, Any]:
        sources = [document.page_content for document in state["context"]]
        if not sources:
            return {**state, "answer": FALLBACK, "report": None}
        report = checker.check(state["answer"], sources, question=state["question"])
        answer = state["answer"] if report.supported else FALLBACK
        return {**state, "answer": answer, "report": report}

    return RunnableLambda(check)


if __name__ == "__main__":
    # Put your own retriever and chat model in place of these two.
    policy = Document(Path(__file__).with_name("policy.md").read_text())
    retriever = RunnableLambda(lambda state: [policy])
    model = FakeListChatModel(
        responses=["A city bike is $18 a day.", "Yes, the damage waiver covers lost keys."]
    )

    prompt = ChatPromptTemplate.from_template("Answer from {context}\n\n{question}")
    chain = (
        RunnablePassthrough.assign(context=retriever)
        | RunnablePassthrough.assign(answer=prompt | model | StrOutputParser())
        | guard(Checker.load())
    )
    for question in ("What does a city bike cost?", "Am I covered if I lose the keys?"):
        print(chain.invoke({"question": question})["answer"])
