# The switches and numbers of the search. engine/search/settings.py gives each its meaning and
# its default, and Cython fills this struct from that table by name.

cdef struct Settings:
    bint cutoffs, deepening, table, same_depth_hits, ordering, scout, aspiration, knowledge
    bint star1, quiescence

    bint continuation_history, capture_history, correction_history
    bint reverse_futility, razoring, null_move, probcut, upcoming_repetition, internal_reductions
    bint late_move_pruning, futility, history_pruning, exchange_pruning, late_move_reductions
    bint check_extension, singular_extension, stability

    int aspiration_depth, aspiration_width, aspiration_growth
    int bonus_per_depth, bonus_offset, bonus_limit, malus_per_depth, malus_limit, fail_low_bonus
    int surprise_margin, estimate_bonus, research_bonus, main_history_weight, killer_rank
    int correction_weight, correction_rate, good_capture_divisor
    int fail_high_discount, quiescence_discount
    int reverse_futility_depth, reverse_futility_margin, reverse_futility_improving
    int reverse_futility_correction, reverse_futility_discount, razoring_depth, razoring_margin
    int null_move_reduction, null_move_per_depth, null_move_surplus, null_move_margin
    int null_move_verify_depth
    int probcut_depth, probcut_margin, internal_reduction_depth
    int late_move_base, late_move_growth
    int futility_depth, futility_base, futility_per_depth, futility_forcing_margin
    int quiescence_margin, quiescence_moves, history_pruning_depth, history_pruning_margin
    int exchange_quiet_margin, exchange_forcing_margin, sacrifice_depth
    int reduction_base, reduction_growth, reduction_forcing, reduction_off_pv, reduction_cut_node
    int reduction_worsening, reduction_check, reduction_table_forcing, reduction_history
    int reduction_cutoffs, reduction_correction, reduction_after_best
    int hindsight_reduction, hindsight_margin, deeper_margin, shallower_margin
    int singular_depth, singular_margin, shallow_singular_margin
    int double_extension_margin, triple_extension_margin
    int time_base, time_unstable, time_effort, time_falling
