"""Evolves "Hello, World!" from random letters."""

from engine.learn.genetic import evolve
from engine.learn.parameters import Parameter, Values

TARGET = "Hello, World!"
LETTERS = [Parameter(f"letter {place}", 32, 126) for place in range(len(TARGET))]


def fitness(codes: Values) -> float:
    return -sum(abs(code - ord(goal)) for code, goal in zip(codes.values(), TARGET, strict=True))


if __name__ == "__main__":
    best = evolve(fitness, LETTERS, size=40, generations=200)
    print("".join(chr(int(code)) for code in best.values()))
