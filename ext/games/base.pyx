"""The base of every game: defaults for the hooks, and the checked interface that users call."""

from libc.math cimport INFINITY, isfinite, tanh

from ext.backbone.bits cimport next_random

import re

from ext.games.outcome import IllegalMoveError, Outcome, PositionError, RulesError
from ext.games.traits import DefaultNames, refuse_unsuited, winner_of

cdef dict SPECS = {}  # of the compiled games that were loaded from files, by class and arguments
cdef double SCORE_PER_LOGIT = 200  # so that an estimate of 100 is a 62% chance to win


cdef class Game:
    """A game in some position, with the moves that led there."""

    player_names = DefaultNames()
    search_settings = {}  # the game's own values for engine.search.SETTINGS
    uses_fen = False  # positions are FEN and moves are SAN, so PGN and EPD files can hold them
    first_ply = 0  # the plies before `start`, where a position has a move number
    halfmove_clock = 0  # the plies since the last progress, where the rules count them
    score_unit = 1  # what people count as one point, such as a pawn
    start_count = 1  # how many starting positions `numbered_start` offers
    weights = {}  # of the evaluation's terms, by name, where `with_weights` can change them
    rules_file = None  # the path of the rules that the `rules` agent plays by default
    has_binary_features = True

    def __cinit__(self, *args, **kwargs):
        self.max_moves = 256
        self.move_kinds = 256
        self.played = []
        self.players, self.lowest_payoff, self.highest_payoff = 2, -INFINITY, INFINITY

    # Traits

    @property
    def is_classic(self):
        """Whether two players win, draw or lose, with no chance and nothing hidden."""
        return self.players == 2 and not (
            self.has_chance or self.has_hidden_information or self.has_payoffs
        )

    def require(self, who, *, chance=False, hidden=False, players=False, payoffs=False, advice=""):
        """Raise UnsuitedGameError unless the game is classic but for the traits that are True."""
        if not self.is_classic:
            refuse_unsuited(self, who, chance, hidden, players, payoffs, advice)

    # The rules

    cdef int generate(self, Move* moves) except -1 nogil:
        raise NotImplementedError("a game must supply generate")

    cdef int make(self, Move move) except -1 nogil:
        raise NotImplementedError("a game must supply make")

    cdef int unmake(self, Move move) except -1 nogil:
        raise NotImplementedError("a game must supply unmake")

    cdef int status(self, int searched) except -1 nogil:
        raise NotImplementedError("a game must supply status")

    cdef int status_without_moves(self) except -1 nogil:
        with gil:
            raise RulesError(
                f"{self.spec} has no legal move in a position that is not over. "
                "End the game there, or offer a move that passes."
            )

    cdef bint draw_depends_on_path(self) noexcept nogil:
        """True for a repetition, which no table may store. False if the position alone is drawn."""
        return True

    cdef uint64_t hash(self) except? 1 nogil:
        return 0

    cdef int estimate(self) except FAILED nogil:
        return 0

    cdef bint is_legal(self, Move move) except -1 nogil:
        cdef Move[MAX_MOVES] moves
        cdef int i
        for i in range(self.generate(moves)):
            if moves[i] == move:
                return True
        return False

    cdef int reserve(self, int plies) except -1:
        return 0

    cdef bint is_consistent(self) noexcept nogil:
        """Whether all that `make` and `unmake` update, such as a key, equals its value afresh."""
        return True

    # Payoffs

    cdef int fill_payoffs(self, int status, double* payoffs) except -1 nogil:
        cdef int seat
        cdef double movers = 1 if status == WON else -1 if status == LOST else 0
        if status == ENDED:
            raise NotImplementedError("a game whose status is ENDED must supply fill_payoffs")
        for seat in range(self.players):
            payoffs[seat] = movers if seat == self.player else 0 - movers
        return 0

    cdef int estimate_payoffs(self, double* payoffs) except -1 nogil:
        """The middle of the range, moved by `estimate`: what the mover gains, the others lose."""
        cdef double middle = 0, reach = 1, lead = 0
        cdef int seat
        if self.has_payoffs and isfinite(self.highest_payoff - self.lowest_payoff):
            reach = (self.highest_payoff - self.lowest_payoff) / 2
            middle = self.lowest_payoff + reach
        if self.player != CHANCE:
            lead = reach * tanh(self.estimate() / (2 * SCORE_PER_LOGIT))
        for seat in range(self.players):
            payoffs[seat] = middle + (
                lead if seat == self.player else -lead / max(1, self.players - 1)
            )
        return 0

    cdef bint finish_at_random(self, uint64_t* random, double* payoffs) except -1 nogil:
        return False

    def payoffs(self):
        """What each player gets, or None while the game goes on."""
        cdef double[MAX_PLAYERS] payoffs
        cdef int seat, status = settled_status(self)
        if status == ONGOING:
            return None
        self.fill_payoffs(status, payoffs)
        return tuple([payoffs[seat] for seat in range(self.players)])

    def estimated_payoffs(self):
        """The game's own guess at each player's payoff, with no search."""
        cdef double[MAX_PLAYERS] payoffs
        cdef int seat
        if (final := self.payoffs()) is not None:
            return final
        self.estimate_payoffs(payoffs)
        return tuple([payoffs[seat] for seat in range(self.players)])

    @property
    def payoff_range(self):
        """The lowest and the highest payoff, or None if the game does not say."""
        if not self.has_payoffs:
            return -1.0, 1.0
        is_known = isfinite(self.highest_payoff - self.lowest_payoff)
        return (self.lowest_payoff, self.highest_payoff) if is_known else None

    # Chance

    cdef int generate_chances(self, Move* moves, double* probabilities) except -1 nogil:
        cdef int i, count = self.generate(moves)
        for i in range(count):
            probabilities[i] = 1.0 / count
        return count

    cdef int draw_chance(self, uint64_t* random) except -1 nogil:
        cdef Move[MAX_MOVES] moves
        cdef double[MAX_MOVES] probabilities
        cdef int i, count = self.generate_chances(moves, probabilities)
        cdef double left = (next_random(random) >> 11) / 9007199254740992.0  # 2 ** 53
        if not count:
            with gil:
                raise RulesError(f"chance is to move in {self.spec}, but has no outcome")
        for i in range(count - 1):
            left -= probabilities[i]
            if left < 0:
                return moves[i]
        return moves[count - 1]

    def chances(self):
        """The probability of each outcome. It is empty unless chance is to move."""
        cdef Move[MAX_MOVES] moves
        cdef double[MAX_MOVES] probabilities
        if self.player != CHANCE or settled_status(self) != ONGOING:
            return {}
        cdef int i, count = self.generate_chances(moves, probabilities)
        return {self.decode(moves[i]): probabilities[i] for i in range(count)}

    # Hidden information

    def seen_by(self, player):
        """A new game with no history, holding only what `player` sees. Its `arguments` remake it.

        For a spectator `player` is None, and the answer may be None, which shows nothing.
        """
        raise NotImplementedError("a game with hidden information must supply seen_by")

    cdef int resample(self, int viewer, uint64_t* random) except -1 nogil:
        raise NotImplementedError("a game with hidden information must supply resample")

    cdef uint64_t view_hash(self, int viewer) except? 1 nogil:
        return 0

    def shows_move(self, move, player):
        """Whether `player` (None for a spectator) would see which move this is, if played now."""
        return not self.has_hidden_information or player == self.player

    def last_move_seen_by(self, player):
        """The text of the last move, or None if `player` may not be told it."""
        if not self.played:
            return None
        if self.has_hidden_information:
            before = self.copy()
            move = before.undo()
            if not before.shows_move(move, player):
                return None
        return self.last_move_text

    def view(self, player):
        """All that `player` (None for a spectator) may know. With nothing hidden, a copy."""
        if player is not None and player not in range(self.players):
            raise ValueError(f"{player!r} is not one of this game's {self.players} players")
        if not self.has_hidden_information:
            return self.copy()
        seen = self.seen_by(player)
        if seen is None and player is None:
            seen = Unseen(self.player_names, self.player)
        elif not isinstance(seen, Game) or seen.ply:
            raise RulesError(f"{type(self).__name__}.seen_by must return a game with no history")
        traits = self.players, self.has_chance, self.has_payoffs, self.payoff_range
        return View(seen, player, self.spec_of_views, traits, self.outcome(), self.payoffs())

    @property
    def spec_of_views(self):
        """The game's name with no parameters, since one of them might be a deal."""
        return re.split(r":\w+=|\([^/\\]*\)$", self.spec)[0]

    @property
    def is_view(self):
        return False

    @property
    def can_sample(self):
        return True

    def sample(self, rng):
        """A whole position that this might be, drawn with a `random.Random`."""
        return self.copy()

    # Optional knowledge

    cdef int generate_forcing(self, Move* moves) except -1 nogil:
        return 0

    cdef int generate_quiet(self, Move* moves) except -1 nogil:
        return self.generate(moves)

    cdef int classify(self, Candidate* candidates, int count) except -1 nogil:
        """Fill in the rank, kind and victim of each candidate, given its move."""
        cdef int i
        for i in range(count):
            candidates[i].rank = candidates[i].victim = 0
            candidates[i].kind = (2 * candidates[i].move + (self.player & 1)) % self.move_kinds
        return 0

    cdef bint is_threatened(self) noexcept nogil:
        return False

    cdef bint gains_at_least(self, Move move, int gain) noexcept nogil:
        return True

    cdef bint can_pass(self) noexcept nogil:
        return False

    cdef bint can_repeat(self, int searched) noexcept nogil:
        return False

    cdef void score_bounds(self, int* lowest, int* highest) noexcept nogil:
        """Raise `lowest` or lower `highest`. Wins are counted from this position."""

    cdef uint64_t hash_after(self, Move move) noexcept nogil:
        return 0

    cdef int structures(self, uint64_t* keys) noexcept nogil:
        return 0

    cdef int scale_estimate(self, int estimate) noexcept nogil:
        return estimate

    # For exact solving

    cpdef object begin_proof(self):
        """Called on the solver's own copy. It keeps its table while the answers are equal."""
        return self.rules

    def keep_keys(self):
        """From now on, this copy must give equal positions one key, however many it meets."""

    cdef int plies_left(self) noexcept nogil:
        return 0

    cdef uint64_t proof_key(self, int beta) except? 1 nogil:
        """Positions that are sure to have one score, such as mirror images, may share a key."""
        return self.hash() if self.has_key else 0

    cdef int shortlist(self, int beta, Shortlist* found) except -1 nogil:
        """List the moves worth searching. The caller has set `found.bound` below every score."""
        cdef int i
        found.count = self.generate_forcing(found.moves)
        found.count += self.generate_quiet(found.moves + found.count)
        for i in range(found.count):
            found.keys[i] = 0
        return 0

    cdef int rank_for_proof(self, int beta, Candidate* candidates, int count) except -1 nogil:
        """Like `classify`, straight after `shortlist`. Forcing moves go first: few replies."""
        cdef int i
        self.classify(candidates, count)
        for i in range(count):
            candidates[i].rank += (8 * candidates[i].threatens + candidates[i].victim) << 13
        return 0

    def is_drawn_by_path(self):
        """Whether the game is drawn only because of the moves that led here."""
        return self.status(0) == DRAWN_BY_RULE and self.draw_depends_on_path()

    def solution_book(self):
        """Positions that were solved in advance, or None. See knowledge.py."""
        return None

    def perfect_player(self):
        """A new player that the top level uses to improve on the search's move, or None."""
        return None

    def human_policy(self):
        """What people of each rating play, which the levels then imitate, or None."""
        return None

    # For learning

    cdef void fill_features(self, Features* features) noexcept nogil:
        pass

    cdef int adjust_model_score(self, int estimate) noexcept nogil:
        return estimate

    @property
    def encoding(self):
        """The sizes of what `fill_features` writes, or None if the game has no features."""
        return None

    @property
    def network_encoding(self):
        """Like `encoding`, for a game that gives networks other features than other learners."""
        return self.encoding

    def feature_symmetries(self):
        """For each symmetry of the board, the feature that each of a network's turns into."""
        return []

    @property
    def packed_fields(self):
        """Where each field lies in a PackedGame's memory, by name. Empty in any other game."""
        return {}

    # Moves as users see them

    cpdef int encode(self, object move) except -2:
        return move if isinstance(move, int) and 0 <= move < PASS else -1

    cpdef object decode(self, int code):
        return code

    def format_move(self, move):
        """The plain text of a move, as files, JSON and protocols hold it."""
        return str(move)

    cdef str format_code(self, int code):
        return self.format_move(self.decode(code))

    def describe_move(self, move):
        """A move that is legal now, as people write it."""
        return self.format_move(move)

    def describe_line(self, moves):
        """Moves that follow one another from this position, as people write them."""
        game, words = self.copy(), []
        for move in moves:
            words.append(game.describe_move(move))
            game.play(move)
        return (", " if " " in "".join(words) else " ").join(words)

    def describe_legal_moves(self):
        """In the order in which a person would look for them."""
        return [self.describe_move(move) for move in self.legal_moves()]

    def pgn_variant(self, str name):
        """PGN's Variant tag for a game that is called `name`, or None if it needs none."""
        return name

    def parse_move(self, str text):
        """The legal move that a person means by `text`."""
        legal = {self.format_move(move): move for move in self.legal_moves()}
        if text in legal:
            return legal[text]
        alike = [move for name, move in legal.items() if loosely(name) == loosely(text)]
        if len(alike) == 1:
            return alike[0]
        raise self.refusal(text)

    def refusal(self, move):
        """The error that says why `move` cannot be played."""
        if not self.legal_moves():
            return IllegalMoveError(f"{move!r:.40} cannot be played: the game is over")
        return IllegalMoveError(f"{move!r:.40} is not a legal move")

    cdef int legal_code(self, object move) except -1:
        cdef int code
        try:
            code = self.encode(move)
        except TypeError:  # as for chess.Move("e2", "e4")
            code = -1
        if 0 <= code < PASS and self.is_legal(code):
            return code
        if isinstance(move, str):
            code = self.encode(self.parse_move(move))
            if 0 <= code < PASS and self.is_legal(code):
                return code
        raise self.refusal(move)

    def legal_move(self, move):
        """The legal move that an object or a text stands for."""
        return self.decode(self.legal_code(move))

    # Playing

    def legal_moves(self):
        cdef Move[MAX_MOVES] moves
        cdef int i, count = self.generate(moves)
        return [self.decode(moves[i]) for i in range(count)]

    def play(self, move):
        """Play a move, given as an object or as text."""
        self.play_code(self.legal_code(move))

    cdef int play_code(self, Move move) except -1:
        self.reserve(1)
        self.make(move)
        self.played.append(move)
        assert self.is_consistent(), "a move left the game inconsistent"
        return 0

    def undo(self):
        """Take back the last move, and return it."""
        if not self.played:
            raise IllegalMoveError("there is no move to take back")
        code = self.played.pop()
        self.unmake(code)
        return self.decode(code)

    def outcome(self):
        """How the game ended, or None while it goes on."""
        cdef int status = settled_status(self)
        if status == ONGOING:
            return None
        if status == ENDED or self.players != 2 or self.has_payoffs:
            winner = winner_of(self.payoffs(), self.has_payoffs)
        else:
            winner = self.player if status == WON else 1 - self.player if status == LOST else None
        return Outcome(winner, self.ending(winner))

    def ending(self, winner):
        """Why this finished game is over, in a few words."""
        return "win" if winner is not None else "end" if self.players == 1 else "draw"

    def can_win(self, int player):
        """False only if no moves could lead to the player's win."""
        return True

    def with_weights(self, weights):
        """A copy whose evaluation has these values for some of its `weights`."""
        raise NotImplementedError("a game with weights must supply with_weights")

    def evaluate(self):
        """The game's own estimate for the player to move, with no search."""
        return self.scale_estimate(self.estimate())

    def default_evaluator(self):
        """What searches use in place of the game's own estimate, unless they are told otherwise."""
        return None

    def key(self):
        """A 64-bit number for the position, or None if the game has no keys."""
        return self.hash() if self.has_key else None

    @property
    def ply(self):
        return len(self.played)

    @property
    def history(self):
        return [self.decode(code) for code in self.played]

    @property
    def last_move_text(self):
        return self.format_code(self.played[len(self.played) - 1]) if self.played else ""

    # The board, as the terminal and the browser draw it

    def board_layout(self):
        """The cells and pieces of the game's board, or None if it is shown as its text."""
        return None

    def board_view(self):
        """What stands on the board now. Only a game with a `board_layout` is asked."""
        raise NotImplementedError("a game with a board_layout must supply board_view")

    def move_cells(self):
        """For each legal move, the cells that a person points at to make it."""
        return {}

    def promotion(self, move):
        """The letter of the piece that sets a move apart from others with its cells, or None."""
        return None

    # Other starts

    def numbered_start(self, int number):
        """A new game at one of the `start_count` starting positions."""
        return self.copy()

    def training_start(self, chance, bint other_variants):
        """A new game at a start that `chance` draws, for variety in a network's positions."""
        return self.copy()

    @property
    def training_spec(self):
        """The spec of a game that accepts the position of every `training_start`."""
        return self.spec

    # The position, for learners and for rules

    def feature_values(self):
        """Numbers that describe the position to the player to move, if there is no `encoding`."""
        raise ValueError(
            f"to learn {self.spec}, give it a method `features()` that returns numbers"
        )

    def all_moves(self):
        """Every move that a player can ever make, always in one order, or None if unknown."""
        return None

    def observation(self, player):
        """An array that describes the position to `player`, for training elsewhere, or None."""
        return None

    def describe_features(self):
        """A name for each feature of `encoding`, or else for each of `feature_values`."""
        return []

    def facts(self):
        """The position as relations and their rows, for an agent that plays by rules."""
        return {}

    # Naming and copying

    @property
    def user_object(self):
        """The user's own object that this game wraps, or None."""
        return None

    def read_object(self, str method, function):
        """`function(user_object)`, which must not change it. Errors name it as `method`."""
        return function(self.user_object)

    def plain_position(self):
        """A copy of the position for a user's function: their own object, where there is one."""
        own = self.user_object
        return self.copy() if own is None else own

    def continue_from(self, earlier):
        """Take on the `rules` of the game that was searched last, if this is the same game."""

    @property
    def spec(self):
        """The name, with any parameters, that `new_game` takes."""
        arguments = ", ".join(map(repr, self.arguments()))
        return SPECS.get((type(self), arguments)) or f"{type(self).__name__}({arguments})"

    def name_as(self, str spec):
        """Say how `new_game` makes this game. It holds for all of its class and arguments."""
        SPECS[type(self), ", ".join(map(repr, self.arguments()))] = spec

    @property
    def rules(self):
        """Equal for two games only if their keys and move codes mean the same."""
        return type(self), self.spec

    @property
    def start(self):
        """The position before `history`, as `set_position` takes it."""
        return ""

    @property
    def position(self):
        """The position now, as `set_position` takes it."""
        return " ".join([self.format_move(move) for move in self.history])

    def set_position(self, str text):
        """Go to the position after the moves in `text`. An error changes nothing."""
        before, moves = self.history, self.split_moves(text)
        try:
            play_from_start(self, moves)
        except Exception:
            play_from_start(self, before)
            raise

    def split_moves(self, str text):
        """The moves in a line of text."""
        return re.findall(r"[^\s,;]+", text)

    def leading_position(self, str line):
        """The position that begins a line of a file, or None if `split_moves` must find its end."""
        return None

    def arguments(self):
        """What the class is called with to give the position before `history`."""
        return ()

    cpdef Game copy(self):
        cdef Game twin = type(self)(*self.arguments())
        for code in self.played:
            twin.play_code(code)
        return twin

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        return self.copy()

    def __reduce__(self):
        return replay, (type(self), self.arguments(), self.history)

    def __repr__(self):
        return f"<{self.spec} at {self.position!r}>"

    def _repr_html_(self):
        from ext.games.picture import position_html

        return position_html(self)


include "view.pxi"


cdef int settled_status(Game game) except -1:
    """The status, even where `status` leaves out mate and stalemate."""
    cdef Move[MAX_MOVES] moves
    cdef int status = game.status(0)
    if (status == ONGOING or status == DRAWN_BY_RULE) and not game.generate(moves):
        return game.status_without_moves()
    return status


def replay(game_class, arguments, moves):
    game = game_class(*arguments)
    for move in moves:
        game.play(move)
    return game


cdef int play_from_start(Game game, moves) except -1:
    while game.played:
        game.undo()
    for number, move in enumerate(moves, 1):
        try:
            game.play(move)
        except IllegalMoveError as error:
            raise PositionError(f"move {number} of the position: {error}") from None
    return 0


cdef str loosely(str text):
    return "".join(text.casefold().split())
