"""Every switch and number of the alpha-beta, in one table. Any can be set at run time.

Scores are in hundredths of a pawn, or of a game's own small advantage. Reductions are in 1024ths
of a ply. The defaults are round numbers, tuned for no game: margins in halves of that advantage,
and reductions in halves of a ply, where so coarse a step serves. A game's `search_settings`
override them, and the user's override those.
"""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import NamedTuple

from ext.games.base import Game


class Setting(NamedTuple):
    default: int
    low: int
    high: int
    help: str


def switch(default: int, help: str) -> Setting:
    return Setting(default, 0, 1, help)


SOUND = {
    "cutoffs": switch(1, "Alpha-beta cut-offs. Off, the search is minimax"),
    "deepening": switch(1, "Iterative deepening. Off only if depth is the one limit"),
    "table": switch(1, "The transposition table"),
    "same_depth_hits": switch(0, "Use a table score only at the depth that it was found at"),
    "ordering": switch(1, "Table move first, then the game's ranks, killers and history"),
    "scout": switch(1, "Principal-variation search (PVS)"),
    "aspiration": switch(1, "Aspiration windows"),
    "knowledge": switch(1, "The game's staged move lists and its bounds on the score"),
    "star1": switch(1, "Star1: cut off chance's outcomes once the rest cannot matter"),
}

SELECTIVE = {
    "quiescence": switch(0, "Follow forcing moves past the horizon"),
    "continuation_history": switch(0, "History of a move as a reply to earlier moves"),
    "capture_history": switch(0, "History of forcing moves"),
    "correction_history": switch(0, "Correct the estimate by its past errors"),
    "reverse_futility": switch(0, "Cut off when the estimate is far above beta"),
    "razoring": switch(0, "Go straight to quiescence when the estimate is far below alpha"),
    "null_move": switch(0, "Cut off when even a pass stays above beta"),
    "probcut": switch(0, "Cut off when a forcing move is far above beta at less depth"),
    "upcoming_repetition": switch(0, "Cut off when a draw is enough, and one move repeats"),
    "internal_reductions": switch(0, "Internal iterative reduction, where the table has no move"),
    "late_move_pruning": switch(0, "Skip late quiet moves near the horizon"),
    "futility": switch(0, "Skip moves that cannot lift the estimate to alpha"),
    "history_pruning": switch(0, "Skip quiet moves with a bad history"),
    "exchange_pruning": switch(0, "Skip moves that lose material (SEE)"),
    "late_move_reductions": switch(0, "LMR: search late moves less deep at first"),
    "check_extension": switch(0, "Search a ply more when a line ends in a threat"),
    "singular_extension": switch(0, "Search deeper when only one move is good"),
    "stability": switch(0, "Spend clock time by how settled the best move is"),
}

NUMBERS = {
    "aspiration_depth": Setting(4, 1, 12, "First depth with a window"),
    "aspiration_width": Setting(20, 4, 80, "Half the first window"),
    "aspiration_growth": Setting(50, 15, 200, "Percent that a failed window grows by"),
    "bonus_per_depth": Setting(250, 30, 500, "History bonus for each ply of depth"),
    "bonus_offset": Setting(50, 0, 300, "Taken off each bonus"),
    "bonus_limit": Setting(2000, 400, 3000, "Largest bonus"),
    "malus_per_depth": Setting(250, 20, 500, "History penalty for each ply of depth"),
    "malus_limit": Setting(2000, 300, 3000, "Largest penalty"),
    "fail_low_bonus": Setting(100, 0, 200, "Percent of a bonus for a move that had no answer"),
    "surprise_margin": Setting(50, 0, 400, "Lead over the estimate that earns a larger bonus"),
    "estimate_bonus": Setting(0, 0, 60, "Bonus for each point that a move adds to the estimate"),
    "research_bonus": Setting(0, 0, 2500, "Bonus for a reduced move that holds at full depth"),
    "main_history_weight": Setting(64, 32, 192, "Weight of the butterfly history, in 64ths"),
    "killer_rank": Setting(4000, 0, 30000, "Rank added to the killer move"),
    "correction_weight": Setting(256, 0, 800, "Part of the corrections applied, in 32768ths"),
    "correction_rate": Setting(100, 25, 600, "Percent of an error that each ply of depth teaches"),
    "fail_high_discount": Setting(0, 0, 190, "Percent of a lead over beta lost, over depth + 1"),
    "quiescence_discount": Setting(0, 0, 90, "Percent of that lead lost past the horizon"),
    "good_capture_divisor": Setting(128, 40, 1000, "Rank that excuses one point of exchange loss"),
    "reverse_futility_depth": Setting(4, 2, 14, "Deepest reverse futility"),
    "reverse_futility_margin": Setting(100, 20, 200, "Its margin for each ply"),
    "reverse_futility_improving": Setting(50, 0, 150, "Taken off that when improving"),
    "reverse_futility_correction": Setting(0, 0, 200, "Percent of the correction added to it"),
    "reverse_futility_discount": Setting(50, 0, 100, "Percent of its lead over beta that is lost"),
    "razoring_depth": Setting(1, 1, 8, "Deepest razoring"),
    "razoring_margin": Setting(500, 60, 900, "Its margin for each ply"),
    "null_move_reduction": Setting(4096, 2048, 6144, "Reduction after a pass"),
    "null_move_per_depth": Setting(256, 120, 520, "More for each ply of depth"),
    "null_move_surplus": Setting(200, 30, 600, "Surplus over beta worth another ply"),
    "null_move_margin": Setting(50, 0, 300, "Surplus needed at depth 0, falling to none at 8"),
    "null_move_verify_depth": Setting(12, 4, 30, "Depth from which a pass is verified"),
    "probcut_depth": Setting(5, 3, 10, "Shallowest ProbCut"),
    "probcut_margin": Setting(200, 40, 400, "How far above beta it must land"),
    "internal_reduction_depth": Setting(4, 2, 10, "Shallowest internal reduction"),
    "late_move_base": Setting(400, 150, 1200, "Moves before pruning, in hundredths"),
    "late_move_growth": Setting(100, 40, 250, "More for the square of the depth"),
    "futility_depth": Setting(8, 2, 14, "Deepest futility pruning"),
    "futility_base": Setting(100, 10, 350, "Its margin at the horizon"),
    "futility_per_depth": Setting(100, 15, 220, "More for each ply"),
    "futility_forcing_margin": Setting(200, 0, 800, "More for a forcing move"),
    "quiescence_margin": Setting(100, 30, 400, "Deficit at which only winning captures count"),
    "quiescence_moves": Setting(2, 1, 20, "Forcing moves tried past the horizon, but for threats"),
    "history_pruning_depth": Setting(4, 1, 8, "Deepest history pruning"),
    "history_pruning_margin": Setting(4096, 600, 12000, "Bad history needed for each ply"),
    "exchange_quiet_margin": Setting(25, 5, 80, "Loss allowed a quiet move, by depth squared"),
    "exchange_forcing_margin": Setting(100, 30, 220, "Loss allowed a forcing move, for each ply"),
    "reduction_base": Setting(1024, -500, 2400, "Reduction of every late move"),
    "reduction_growth": Setting(384, 200, 800, "Times log(depth) times log(moves tried)"),
    "reduction_forcing": Setting(1024, 0, 2500, "Less for a forcing move"),
    "reduction_off_pv": Setting(512, 0, 1600, "More off the principal variation, less on it"),
    "reduction_cut_node": Setting(1024, 0, 2600, "More where a cut-off is expected"),
    "reduction_worsening": Setting(512, 0, 1600, "More when not improving"),
    "reduction_check": Setting(1024, 0, 2500, "Less for a move that threatens"),
    "reduction_table_forcing": Setting(512, 0, 2000, "More if the table's move is forcing"),
    "reduction_history": Setting(128, 30, 450, "Less for each 1024 of history"),
    "reduction_cutoffs": Setting(512, 0, 1600, "More if replies have been cutting off"),
    "reduction_correction": Setting(0, 0, 60, "Less for each point of correction"),
    "reduction_after_best": Setting(0, 0, 1600, "More once a move has raised alpha"),
    "hindsight_reduction": Setting(3, 1, 8, "Reduction from which a gain earns a ply back"),
    "hindsight_margin": Setting(100, 10, 400, "Loss for which a reduced move loses another ply"),
    "deeper_margin": Setting(50, 10, 150, "Lead over the best that earns a deeper re-search"),
    "shallower_margin": Setting(10, 0, 40, "Lead under which the re-search is shallower"),
    "sacrifice_depth": Setting(2, 1, 20, "Depth from which a threat may lose any material"),
    "singular_depth": Setting(6, 4, 12, "Shallowest singular extension"),
    "singular_margin": Setting(16, 6, 60, "Lead needed for each ply, in 16ths"),
    "shallow_singular_margin": Setting(100, 0, 400, "Deficit that extends a shallower table move"),
    "double_extension_margin": Setting(25, 4, 100, "Further lead that earns two plies"),
    "triple_extension_margin": Setting(100, 15, 400, "Further lead that earns three"),
    "time_base": Setting(40, 20, 120, "Percent of a move's share after which no iteration starts"),
    "time_unstable": Setting(100, 0, 200, "Percent more after the best move changes"),
    "time_effort": Setting(100, 0, 400, "Percent more if all nodes went to other moves"),
    "time_falling": Setting(100, 0, 200, "Percent more for each 100 that the score fell"),
}

SETTINGS = {
    **SOUND,
    "selective": switch(0, "All of the selective steps at once"),
    **SELECTIVE,
    **NUMBERS,
}
DEFAULTS = {name: setting.default for name, setting in SETTINGS.items()}

PLAIN = {**dict.fromkeys(SOUND, 0), "selective": 0}
ALGORITHMS = {
    "full": {},
    "expectimax": {"selective": 0, "knowledge": 0, "same_depth_hits": 1},
    "alphabeta": {**PLAIN, "cutoffs": 1, "star1": 1},
    "minimax": PLAIN,
}

# These take it that two players alternate, that a pawn is 100, or that a win counts its plies.
CLASSIC_ONLY = ("knowledge", *SELECTIVE)


def checked(settings: Mapping[str, int]) -> dict[str, int]:
    """The same settings, or a ValueError that names the one that is wrong."""
    for name, value in settings.items():
        if name not in SETTINGS:
            close = get_close_matches(name, SETTINGS, n=1)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise ValueError(f"the search has no setting {name!r}{hint}")
        _, low, high, _ = SETTINGS[name]
        if not isinstance(value, int) or not low <= value <= high:
            raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value!r}")
    return dict(settings)


def settings_for(game: Game, algorithm: str, own: Mapping[str, int]) -> dict[str, int]:
    """A value for every setting, or an UnsuitedGameError if one is unsound in this game."""
    layers = game.search_settings, ALGORITHMS[algorithm], own
    if game.is_classic:
        return combined(*layers)
    # Narrow windows are sound, but save little, since Star1 widens them at each chance node.
    values = combined({"knowledge": 0, "aspiration": 0, "scout": not game.has_chance}, *layers)
    for name in CLASSIC_ONLY:
        if values[name]:
            game.require(f"the setting {name}")
    return values


def combined(*layers: Mapping[str, int]) -> dict[str, int]:
    """A value for every setting. Later layers override earlier ones."""
    values = DEFAULTS.copy()
    for layer in layers:
        if "selective" in layer:
            values.update(dict.fromkeys(SELECTIVE, layer["selective"]))
        values.update(checked(layer))
    return values
