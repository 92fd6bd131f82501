from engine.paths import check_heuristic, search
from examples.paths import farmer, route


def test_the_farmer_crosses_seven_times():
    path = search(farmer.Crossing()).path
    assert (len(path) - 1, path[1]) == (7, ("fox", "grain"))
    assert check_heuristic(farmer.Crossing()).consistent


def test_the_crow_saves_work_and_loses_nothing():
    trip = route.trip("Amsterdam", "Venice")
    guided, blind = search(trip), search(trip, "branch-and-bound")
    assert guided.cost == blind.cost == 260 + 190 + 395 + 540
    assert guided.expanded < blind.expanded
    assert check_heuristic(trip).consistent
