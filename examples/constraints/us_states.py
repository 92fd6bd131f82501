"""Colouring the 48 contiguous United States so that neighbours differ."""

from engine.csp import Model

# Each state, and those of its neighbours that come later in the alphabet. Corners do not count.
NEIGHBOURS = """
    AL FL GA MS TN, AR LA MO MS OK TN TX, AZ CA NM NV UT, CA NV OR, CO KS NE NM OK UT WY,
    CT MA NY RI, DE MD NJ PA, FL GA, GA NC SC TN, IA IL MN MO NE SD WI, ID MT NV OR UT WA WY,
    IL IN KY MO WI, IN KY MI OH, KS MO NE OK, KY MO OH TN VA WV, LA MS TX, MA NH NY RI VT,
    MD PA VA WV, ME NH, MI OH WI, MN ND SD WI, MO NE OK TN, MS TN, MT ND SD WY, NC SC TN VA,
    ND SD, NE SD WY, NH VT, NJ NY PA, NM OK TX, NV OR UT, NY PA VT, OH PA WV, OK TX, OR WA,
    PA WV, SD WY, TN VA, UT WY, VA WV
"""
BORDERS = [(a, b) for a, *others in map(str.split, NEIGHBOURS.split(",")) for b in others]
STATES = sorted({state for border in BORDERS for state in border})


def colouring(colours: list[str]) -> Model:
    model = Model()
    colour = model.variables(STATES, colours)
    model.add(colour[a] != colour[b] for a, b in BORDERS)
    model.interchangeable(colour, colours)
    return model


if __name__ == "__main__":
    print("Three colours:", colouring(["red", "green", "blue"]).solve().status)
    print("Four:", colouring(["red", "green", "blue", "yellow"]).solve().solution)
