"""Tests that need servers of their own."""

import os
import signal

import pytest

from benchmarks.served import Served, wait_for

GAMES = 20


@pytest.mark.skipif(os.name == "nt", reason="it needs POSIX signals")
def test_tournaments_survive_a_kill_and_a_shutdown(tmp_path, entrant, puppet):
    db, limits = tmp_path / "club.db", {"game": "connect-four", "time": "600+0"}
    (config := tmp_path / "server.toml").write_text("[limits]\nabsence = 600")
    with Served(db, "--config", config) as server:
        entrant(server, server.issue("ada"), "random")
        gate = puppet("gate", on=server)  # the tournament cannot end before this bot turns up
        path = server.create(agents=["ada", "random"], games=GAMES, **limits)
        held = server.create(agents=["gate", "random"], games=1, **limits)
        paused = server.create(agents=["gate", "random"], games=1, **limits)
        server.post(f"{paused}/pause")
        before = wait_for(lambda: server.get(f"{path}/games")["items"])
        server.process.kill()

    with Served(db, "--config", config, port=server.port) as server:
        server.reach(path)
        games = server.every(f"{path}/games")
        assert [game["number"] for game in games] == list(range(GAMES, 0, -1))
        assert {game["termination"] for game in games} == {"normal"}
        assert all(game in games for game in before)
        gate.connect().ready()
        gate.expect("turn")
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(120) == 130
        assert "Traceback" not in server.log.read_text()

    config.write_text("[limits]\nabsence = 0.1\nspectators = 0")
    with Served(db, "--config", config, "--new-token") as last:
        assert last.token != server.token and last.get(paused)["status"] == "paused"
        assert last.reach(held)["standings"][1]["forfeits"] == {"absent": 1}
        assert last.get(f"{held}/games/1")["detail"] == "it was not ready within 0.1 s"
        assert last.visitor.get(f"{held}/events").status_code == 503

        both = last.create(agents=["gate", puppet(on=last).name], games=1, **limits)
        assert last.reach(both)["match"]["draws"] == 1
