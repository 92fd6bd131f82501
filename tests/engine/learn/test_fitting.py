import random

import numpy as np
import pytest

from engine.games import new_game
from engine.games.network import KERNELS, Architecture
from engine.learn.dataset import Dataset
from engine.learn.shards import labelled, pack, read_held_out, read_training, stack, without_padding
from ext.learn.labels import SCORE, Walk

torch = pytest.importorskip("torch")

from engine.learn.fitting import Fitter, Settings  # noqa: E402
from engine.learn.gradients import Compiled, autograd  # noqa: E402
from engine.learn.model import Model  # noqa: E402
from engine.learn.window import Window  # noqa: E402


def random_shard(path, spec, games=6):
    """Random games, labelled with half the game's own estimate."""
    chance, walks = random.Random(0), []
    for _ in range(games):
        game = new_game(spec)
        walks.append(Walk(game))
        while game.ply < 120 and not game.outcome():
            move = chance.choice(game.legal_moves())
            game.play(move)
            score = -game.evaluate() // 2
            game.undo()
            walks[-1].label([move], score, True)
            walks[-1].follow()
    path.write_bytes(pack(spec, [new_game(spec).position] * games, walks))
    return path


def dataset(folder, spec, games):
    return Dataset(new_game(spec).network_encoding, [random_shard(folder / "shard", spec, games)])


def random_model(spec, hybrid=True, encoding=None):
    torch.manual_seed(0)
    model = Model(Architecture(encoding or new_game(spec).network_encoding, 64, 2), hybrid)
    for weights in model.parameters():
        weights.data += 0.03 * torch.randn_like(weights) * weights.requires_grad
    return model


@pytest.mark.parametrize("spec", ["chess", "connect-four"])
@pytest.mark.parametrize("hybrid", [True, False])
def test_whole_numbers_agree_with_the_float_model(tmp_path, spec, hybrid):
    path, model = random_shard(tmp_path / "shard", spec), random_model(spec, hybrid)
    training, held_out = read_training(path), read_held_out(path)
    floats = model(torch.as_tensor(stack([held_out, training]))).detach().clamp(-2400, 2400).numpy()
    evaluator = model.quantised().attach(new_game(spec))
    wholes = [evaluator.evaluate(game) for game, _ in labelled(path, only_quiet=True)]
    errors = np.abs(floats - wholes)
    assert floats.std() > 10
    assert errors.mean() < 4
    assert errors.max() < 10


@pytest.mark.parametrize("kernel", KERNELS)
def test_compiled_gradients_equal_autograd(tmp_path, kernel, monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    rows = torch.as_tensor(read_training(random_shard(tmp_path / "shard", "chess", 8)))
    ours, theirs = random_model("chess"), random_model("chess")
    assert Compiled(ours, kernel)(rows) == pytest.approx(autograd(theirs)(rows).item(), rel=1e-4)
    for one, other in zip(ours.parameters(), theirs.parameters(), strict=True):
        assert other.grad.abs().max() > 0
        assert (one.grad - other.grad).abs().max() < 1e-3 * other.grad.abs().max()


def test_a_window_has_room_for_rows_that_are_longer_than_foreseen(tmp_path):
    tables = [read_training(random_shard(tmp_path / "shard", "chess", games)) for games in (2, 4)]
    window = Window(map(without_padding, tables), 1000, 0.1, torch.device("cpu"))
    assert np.array_equal(window.table(torch.arange(len(window))), stack(tables))


def test_a_fit_learns_and_resumes_as_if_unbroken(tmp_path):
    data = dataset(tmp_path, "connect-four", 300)

    def fitter(**changes):
        settings = Settings(width=64, hybrid=False, epochs=3, batch=256, **changes)
        return Fitter(data, settings, "cpu")

    whole, resumed = fitter(), fitter()
    untrained = whole.validation_loss()
    assert list(whole.run(tmp_path / "whole"))[-1].validation_loss < untrained / 2
    next(fitter().run(tmp_path / "broken"))
    assert [epoch.number for epoch in resumed.run(tmp_path / "broken")] == [2, 3]
    assert resumed.model.quantised().to_bytes() == whole.model.quantised().to_bytes()
    assert next(fitter(seed=1).run(tmp_path / "broken")).number == 1
    (tmp_path / "broken").write_bytes(b"nonsense")
    with pytest.raises(ValueError, match="broken is damaged"):
        next(fitter().run(tmp_path / "broken"))


def test_damage_anywhere_in_the_weights_of_a_checkpoint_is_found(tmp_path):
    data, path = dataset(tmp_path, "connect-four", 50), tmp_path / "checkpoint.pt"
    list(Fitter(data, Settings(width=64, epochs=1), "cpu").run(path))
    good = path.read_bytes()
    for start in range(0, len(good) - 4096, 16384):
        path.write_bytes(good[:start] + b"\1" * 4096 + good[start + 4096 :])
        with pytest.raises(ValueError, match="is damaged"):
            list(Fitter(data, Settings(width=64, epochs=1), "cpu").run(path))


@pytest.mark.parametrize("batch", [100, 8192])
def test_an_epoch_has_every_row_once_however_little_memory_there_is(tmp_path, batch):
    paths = [random_shard(tmp_path / str(games), "connect-four", games) for games in range(1, 9)]
    data = Dataset(new_game("connect-four").encoding, paths, memory_mb=0.015)
    fitter, windows = Fitter(data, Settings(width=64, batch=batch), "cpu"), data.windows(0)
    assert len(windows) > 2
    assert max(map(data.count, windows)) <= data.window_labels
    batches = (fitter.batches(fitter.window_of(group), torch.Generator()) for group in windows)
    seen = stack([rows.numpy() for window in batches for rows in window])
    expected = stack([read_training(path) for path in paths])
    assert sorted(seen.tolist()) == sorted(expected.tolist())


def test_a_larger_model_starts_as_the_network_that_it_is_given(tmp_path):
    network = random_model("chess", encoding=new_game("chess").encoding).quantised()
    larger = Model(Architecture(new_game("chess").network_encoding, 128, 4), hybrid=True)
    assert larger.encoding.planes > network.encoding.planes
    larger.start_from(network)
    evaluators = [each.attach(new_game("chess")) for each in (network, larger.quantised())]
    games = labelled(random_shard(tmp_path / "shard", "chess", 3))
    old, new = zip(
        *([each.evaluate(game) for each in evaluators] for game, _ in games), strict=True
    )
    assert old == new
    assert len(set(old)) > 50
    with pytest.raises(ValueError, match="buckets a multiple of 2"):
        Model(Architecture(network.encoding, 64, 3)).start_from(network)


@pytest.mark.parametrize("buckets", [1, 2])
def test_a_chess_checkpoint_of_version_1_gains_the_threat_planes(tmp_path, buckets):
    data, path = dataset(tmp_path, "chess", 3), tmp_path / "checkpoint.pt"
    settings = Settings(width=64, buckets=buckets, epochs=2, batch=64)
    next(Fitter(data, settings).run(path))
    (_, fields, name, *_), history, model, optimiser = torch.load(path)
    parts = {"own_inputs": np.s_[:buckets, :768], "shared_inputs": np.s_[:12]}
    for number, (layer, part) in enumerate(parts.items()):
        moments = optimiser["state"][number]
        for owner, key in (model, layer), (moments, "exp_avg"), (moments, "exp_avg_sq"):
            owner[key] = owner[key][part].clone()
    model["trusts"] = model.pop("classical_weights")
    rows = read_training(tmp_path / "shard", only_quiet=False)
    known = [len(rows), int(rows[:, 0].sum())]
    torch.save([[1, fields, name, known], history, model, optimiser], path)

    fitter = Fitter(data, settings)
    fitter.restore(path)
    assert torch.equal(fitter.model.shared_inputs[:12], model["shared_inputs"])
    assert not fitter.model.inputs().view(buckets, -1, 64)[:, 768:].any()
    assert [epoch.number for epoch in fitter.run(path)] == [2]


def test_another_games_positions_are_refused(tmp_path):
    shard = random_shard(tmp_path / "shard", "chess", 2)
    with pytest.raises(ValueError, match="not of connect-four"):
        Dataset(new_game("connect-four").encoding, [shard])


def test_validation_takes_whole_games(tmp_path):
    walks = []
    for number in range(45):
        walks.append(Walk(new_game("connect-four")))
        for column in 1, 2, 3:
            walks[-1].label([column], -number, True)
    (tmp_path / "shard").write_bytes(pack("connect-four", [""] * 45, walks))
    training, held_out = read_training(tmp_path / "shard"), read_held_out(tmp_path / "shard")
    assert held_out[:, SCORE].tolist() == [0, 0, 0, 40, 40, 40]
    assert set(training[:, SCORE]) == set(range(45)) - {0, 40}
