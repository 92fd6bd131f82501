"""The fewest aircraft that can fly a day's timetable.

An aircraft takes off from where it last landed, and only after some time on the ground.
"""

from typing import NamedTuple

from engine.csp import Model

GROUND_MINUTES = 40


class Flight(NamedTuple):
    origin: str
    destination: str
    departs: str
    arrives: str


TIMETABLE = [
    Flight("BOS", "JFK", "06:00", "07:15"),
    Flight("JFK", "ORD", "06:30", "09:00"),
    Flight("BOS", "ORD", "07:00", "09:45"),
    Flight("JFK", "BOS", "07:45", "09:00"),
    Flight("JFK", "DCA", "08:00", "09:20"),
    Flight("ORD", "BOS", "09:45", "12:05"),
    Flight("BOS", "JFK", "09:50", "11:05"),
    Flight("DCA", "BOS", "10:00", "11:30"),
    Flight("ORD", "JFK", "10:15", "12:25"),
    Flight("JFK", "DCA", "12:00", "13:20"),
    Flight("BOS", "ORD", "12:30", "15:15"),
    Flight("BOS", "DCA", "13:00", "14:35"),
    Flight("DCA", "JFK", "14:10", "15:25"),
    Flight("ORD", "BOS", "16:00", "18:20"),
]


def minutes(time: str) -> int:
    hours, past = time.split(":")
    return 60 * int(hours) + int(past)


def can_follow(first: Flight, second: Flight, ground: int) -> bool:
    ready = minutes(first.arrives) + ground
    return first.destination == second.origin and ready <= minutes(second.departs)


def rotations(flights: list[Flight], ground: int = GROUND_MINUTES) -> list[list[Flight]]:
    """The flights of each aircraft, in order."""
    # Each flight's aircraft next flies another flight, or else retires for the day. Each flight
    # has its own number for retiring, so that "all different" can say that no two share a next.
    model, count = Model(), len(flights)
    following = []
    for i, flight in enumerate(flights):
        options = [j for j, other in enumerate(flights) if can_follow(flight, other, ground)]
        following.append(model.variable([*options, count + i]))
    model.all_different(following)
    retirements = sum(choice >= count for choice in following)
    chosen = model.minimize(retirements).solution[following]

    fleet = []
    for i in sorted(set(range(count)) - set(chosen)):
        fleet.append([])
        while i < count:
            fleet[-1].append(flights[i])
            i = chosen[i]
    return fleet


if __name__ == "__main__":
    for number, day in enumerate(rotations(TIMETABLE), 1):
        legs = ", ".join(f"{leg.departs} {leg.origin}-{leg.destination}" for leg in day)
        print(f"Aircraft {number}: {legs}")
