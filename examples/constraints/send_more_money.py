"""SEND + MORE = MONEY, where each letter is a different digit."""

from typing import Any

from engine.csp import Model


def cryptarithm(addends: list[str], total: str) -> Model:
    model = Model()
    digits = model.variables("".join([*addends, total]), range(10))

    def number(word: str) -> Any:
        return sum(10**place * digits[letter] for place, letter in enumerate(reversed(word)))

    model.all_different(digits)
    model.add(digits[word[0]] != 0 for word in [*addends, total])
    model.add(sum(map(number, addends)) == number(total))
    return model


if __name__ == "__main__":
    for solution in cryptarithm(["SEND", "MORE"], "MONEY").solutions():
        print("SEND + MORE = MONEY".translate({ord(k): str(v) for k, v in solution.items()}))
