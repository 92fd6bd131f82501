"""Waltz labelling: reading a line drawing as solids in which three faces meet at each corner.

A line is a convex edge (+), a concave edge (-), or the boundary of a face that hides what lies
behind it. A boundary is an arrow with that face on its right. Of all the ways to label the lines
at a junction only 18 can occur, the catalogue of Huffman and Clowes.
"""

import math
from itertools import pairwise

from engine.csp import Model, Variable

Point = tuple[float, float]  # y is upwards

# The lines go clockwise, starting after the widest gap. > leaves the junction, and < arrives.
CATALOGUE = {
    "L": ["><", "<>", "+>", "<+", "-<", ">-"],
    "fork": ["+++", "---", "<>-", "-<>", ">-<"],
    "arrow": [">+<", "-+-", "+-+"],
    "T": ["<+>", "<->", "<<>", "<>>"],
}
FROM_THE_OTHER_END = str.maketrans("<>", "><")


def junction(centre: Point, ends: list[Point]) -> tuple[str, list[Point]]:
    """A junction's kind, and the far ends of its lines in the catalogue's order."""
    bearings = {
        end: math.degrees(math.atan2(end[0] - centre[0], end[1] - centre[1])) for end in ends
    }
    ends = sorted(ends, key=bearings.__getitem__)
    gaps = [(bearings[end] - bearings[ends[i - 1]]) % 360 for i, end in enumerate(ends)]
    widest = max(gaps)
    if len(ends) == 2:
        kind = "L"
    else:
        kind = "T" if math.isclose(widest, 180) else "arrow" if widest > 180 else "fork"
    first = gaps.index(widest)
    return kind, ends[first:] + ends[:first]


def labelling(strokes: list[list[Point]], outline: list[Point] | None = None) -> Model:
    """A variable for each line, named by its ends. An `outline`, clockwise, floats in space."""
    model = Model()
    lines = [line for stroke in strokes for line in pairwise(stroke)]
    labels: dict[tuple[Point, Point], Variable] = model.variables(lines, "+-<>")
    for centre in dict.fromkeys(point for line in lines for point in line):
        kind, ends = junction(
            centre, [b if a == centre else a for a, b in lines if centre in (a, b)]
        )
        leaves = [(centre, end) in labels for end in ends]
        model.table(
            [labels.get((centre, end), labels.get((end, centre))) for end in ends],
            [
                [
                    x if out else x.translate(FROM_THE_OTHER_END)
                    for x, out in zip(row, leaves, strict=True)
                ]
                for row in CATALOGUE[kind]
            ],
        )
    for a, b in pairwise(outline or []):
        model.add(labels[a, b] == ">" if (a, b) in labels else labels[b, a] == "<")
    return model


CUBE_OUTLINE = [(0, 2), (2, 1), (2, -1), (0, -2), (-2, -1), (-2, 1), (0, 2)]
CUBE = [CUBE_OUTLINE, [(-2, 1), (0, 0), (2, 1)], [(0, 0), (0, -2)]]

# Two stairs. Without the crease between the lower tread and the riser behind it, one face would
# have to be both level and upright.
STAIRS_OUTLINE = [(0, 0), (0, 4), (1, 5), (3, 5), (3, 3), (5, 3), (5, 1), (4, 0), (0, 0)]
IMPOSSIBLE = [
    STAIRS_OUTLINE,
    [(0, 4), (2, 4), (2, 2), (4, 2), (4, 0)],
    [(2, 4), (3, 5)],
    [(4, 2), (5, 3)],
]
STAIRS = [*IMPOSSIBLE, [(2, 2), (3, 3)]]

if __name__ == "__main__":
    print("A cube can be read in", labelling(CUBE).count().count, "ways. Floating in space:")
    for (a, b), label in labelling(CUBE, CUBE_OUTLINE).solve().solution.items():
        print(f"  {a} {label} {b}")
    print("The stairs:", labelling(STAIRS).solve().status)
    print("The stairs without their crease:", labelling(IMPOSSIBLE).solve().status)
