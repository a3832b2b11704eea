"""The checks on a counted input. Each can only refuse, and none changes a role or a count.

They run in the order of these tables, as each relies on those before it. `refusal.Check` has their
codes, and what the manual says of them.
"""

from collections.abc import Callable

from riskproof.inputs.checks import (
    cells,
    classes,
    clusters,
    columns,
    coverage,
    humans,
    leaderboards,
    rates,
    rows,
)
from riskproof.inputs.count.leaderboard import Leaderboard
from riskproof.inputs.count.results import Results
from riskproof.inputs.count.scan import Scan

OF_EVERY_TABLE: tuple[Callable[[Scan], None], ...] = (
    cells.refuse_bad_cells,
    cells.refuse_no_examples,
    columns.refuse_split_rows,
)
OF_ROWS: tuple[Callable[[Scan], None], ...] = (
    cells.refuse_respelled_numbers,
    cells.refuse_bad_ids,
    columns.refuse_unnamed_columns,
    columns.refuse_weights,
    columns.refuse_failed_calls,
    classes.refuse_unclear_positive,
    rows.refuse_repeated_examples,
    rows.refuse_averaged_scores,
    rows.refuse_unlike_repeats,
    rows.refuse_unlike_examples,
    rows.refuse_counted_repeats,
    coverage.refuse_wrong_size,
    coverage.refuse_early_stop,
    clusters.refuse_oversized_clusters,
    clusters.refuse_unfinished_clusters,
)
OF_RESULTS: tuple[Callable[[Results], None], ...] = (
    coverage.refuse_nothing_shared,
    columns.refuse_unlisted_columns,
    columns.refuse_splits_as_candidates,
    classes.refuse_stray_predictions,
    classes.refuse_classes_as_probabilities,
    cells.refuse_quantities,
    cells.refuse_labels_in_sentences,
    columns.refuse_scores_beside_classes,
    columns.refuse_grouping_by_results,
    columns.refuse_set_aside_results,
    rows.refuse_shared_ids,
    rows.refuse_rows_of_means,
    cells.refuse_other_classes,
    columns.refuse_copies_of_label,
    columns.refuse_unlike_scores,
    coverage.refuse_one_sided,
    rates.refuse_partial_scores,
    rates.refuse_few_repeats,
    coverage.refuse_missing_results,
    coverage.refuse_sorted_by_result,
    humans.refuse_unshared_grades,
    humans.refuse_chosen_grades,
)
OF_LEADERBOARDS: tuple[Callable[[Leaderboard], None], ...] = (
    leaderboards.refuse_bad_names,
    leaderboards.refuse_what_is_no_count,
    leaderboards.refuse_other_sizes,
    leaderboards.refuse_several_data_sets,
    leaderboards.refuse_splits_as_rows,
)
