# Squares, pieces, and the squares that each piece attacks. Bit 0 is a1, 7 is h1 and 63 is h8.

from libc.stdint cimport uint64_t

ctypedef uint64_t Bitboard

cdef enum:
    WHITE = 0
    BLACK = 1

cdef enum:
    PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, EMPTY

cdef extern from *:
    # Cython has no 64-bit constants that a .pxd can share, so these are spelled as C names.
    const Bitboard EVERYWHERE "0xFFFFFFFFFFFFFFFFULL"
    const Bitboard FILE_A "0x0101010101010101ULL"
    const Bitboard FILE_H "0x8080808080808080ULL"
    const Bitboard RANK_1 "0x00000000000000FFULL"
    const Bitboard BACK_RANKS "0xFF000000000000FFULL"
    const Bitboard DARK_SQUARES "0xAA55AA55AA55AA55ULL"
    const Bitboard DIAGONAL_C2_H7 "0x0080402010080400ULL"


cdef struct Tables:
    Bitboard[64] knight, king, rising, falling
    Bitboard[2][64] pawn
    Bitboard[64] bishop_rays, rook_rays  # on an empty board
    # Kindergarten bitboards: a multiplication gathers the six inner squares of a line into an
    # index. The two tables take 8 KB, where magic bitboards would fill the cache.
    Bitboard[8][64] along_rank  # by file and index; repeated on every rank
    Bitboard[8][64] along_file  # by rank and index; on the a-file
    Bitboard[64][64] between  # strictly between two aligned squares
    Bitboard[64][64] line  # from edge to edge through two aligned squares

cdef Tables TABLES


cdef inline int file_of(int square) noexcept nogil:
    return square & 7


cdef inline int rank_of(int square) noexcept nogil:
    return square >> 3


cdef inline int holds(Bitboard squares, int square) noexcept nogil:
    return squares >> square & 1


cdef inline int distance(int a, int b) noexcept nogil:
    return max(abs(file_of(a) - file_of(b)), abs(rank_of(a) - rank_of(b)))


cdef inline int step_of(int colour) noexcept nogil:
    return 8 - 16 * colour


cdef inline Bitboard relative_rank(int colour, int rank) noexcept nogil:
    return RANK_1 << 8 * (rank ^ 7 * colour)


cdef inline Bitboard forward(Bitboard squares, int colour) noexcept nogil:
    """One rank up for White, down for Black. Black's squares must not be on the eighth rank."""
    return squares << 8 >> 16 * colour


cdef inline Bitboard west(Bitboard squares) noexcept nogil:
    return (squares & ~FILE_A) >> 1


cdef inline Bitboard east(Bitboard squares) noexcept nogil:
    return (squares & ~FILE_H) << 1


cdef inline Bitboard pawn_attacks(Bitboard pawns, int colour) noexcept nogil:
    return west(forward(pawns, colour)) | east(forward(pawns, colour))


cdef inline Bitboard across_files(int square, Bitboard line, Bitboard occupied) noexcept nogil:
    """Attacks along a line that has at most one square on each file."""
    return line & TABLES.along_rank[file_of(square)][(occupied & line) * (FILE_A << 1) >> 58]


cdef inline Bitboard file_index(Bitboard a_file) noexcept nogil:
    return (a_file & FILE_A) * DIAGONAL_C2_H7 >> 58


cdef inline Bitboard bishop_attacks(int square, Bitboard occupied) noexcept nogil:
    return (
        across_files(square, TABLES.rising[square], occupied)
        | across_files(square, TABLES.falling[square], occupied)
    )


cdef inline Bitboard rook_attacks(int square, Bitboard occupied) noexcept nogil:
    cdef int file = file_of(square), first = square - file
    return (
        TABLES.along_rank[file][occupied >> (first + 1) & 63] & RANK_1 << first
        | TABLES.along_file[rank_of(square)][file_index(occupied >> file)] << file
    )


cdef inline Bitboard piece_attacks(int piece, int square, Bitboard occupied) noexcept nogil:
    """For any piece but a pawn."""
    if piece == KNIGHT:
        return TABLES.knight[square]
    if piece == BISHOP:
        return bishop_attacks(square, occupied)
    if piece == ROOK:
        return rook_attacks(square, occupied)
    if piece == QUEEN:
        return bishop_attacks(square, occupied) | rook_attacks(square, occupied)
    return TABLES.king[square]
