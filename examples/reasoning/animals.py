"""Think of an animal, and answer yes, no or why.

python examples/reasoning/animals.py
"""

from pathlib import Path

from engine.reason import Rules, interview

RULES = Rules.load(Path(__file__).with_name("animals.rules"))


def identify(ask):
    """The proof of which animal it is, or None."""
    return interview(RULES, "animal(Name)", ask)


def ask_at_keyboard(question):
    verb = "have " if question.subject.relation == "has" else ""
    words = verb + question.subject.terms[0].replace("_", " ")
    while True:
        answer = input(f"Does it {words}? ").strip().lower()
        if answer in ("y", "yes", "n", "no"):
            return answer.startswith("y")
        print(question.why() if answer.startswith("why") else "Answer yes, no or why.")


if __name__ == "__main__":
    proof = identify(ask_at_keyboard)
    print(proof.how() if proof else "I do not know that animal.")
