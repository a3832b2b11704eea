"""The checks can fail: each of these slips in a statement or a definition is caught."""

import pytest

from statements.corruption import corrupted
from statements.registry import all_checks
from statements.terms import UnknownConstant, names, rewritten


def four_m(term):
    match term:
        case ["const", "HMul.hMul", *types, [*_, reals, ["nat", 2]], ["const", "Nat.cast", *m]]:
            four = ["const", "OfNat.ofNat", reals, ["nat", 4]]
            return ["const", "HMul.hMul", *types, four, ["const", "Nat.cast", *m]]


def no_log_of_the_class(term):
    match term:
        case ["const", "HAdd.hAdd", *_, ["const", "RiskProof.log", *_], rest]:
            return rest


def one_a(term):
    match term:
        case ["const", "HMul.hMul", *_, [*_, ["nat", 2]], ["var", _] as a] if "a" in names(a):
            return a


def tau_squared(term):
    return ["nat", 2] if term == ["nat", 4] else None


def strict(term):
    return ["const", "LT.lt", *term[2:]] if term[:2] == ["const", "LE.le"] else None


def no_hypothesis(name):
    return lambda term: term[3] if term[:1] == ["implies"] and term[1].startswith(name) else None


def no_extra_entry(term):
    return term[-1] if term[:2] == ["const", "List.cons"] else None


def swapped_odds(term):
    match term:
        case ["const", "HAdd.hAdd", *types, [*times, a, won], [*_, b, lost]] if "fight" in names(
            won
        ):
            return ["const", "HAdd.hAdd", *types, [*times, b, won], [*times, a, lost]]


def half_the_shares(term):
    return ["nat", term[1] // 2] if term in (["nat", 2], ["nat", 4]) else None


def always(name):
    """Make every use of a predicate true."""
    return lambda term: ["const", "True"] if term[:2] == ["const", f"RiskProof.{name}"] else None


def any_law(term):
    """Make every equation between sums true."""
    return ["const", "True"] if term[:2] == ["const", "Eq"] and "sum" in names(term) else None


def first_look_only(term):
    match term:
        case ["all", n, ["const", "Nat"], body]:
            return ["let", n, ["nat", 1], body]


def the_last_factors(term):
    match term:
        case ["const", "ite", reals, condition, then, otherwise]:
            return ["const", "ite", reals, condition, otherwise, then]


def no_odds(term):
    return term[-2] if term[:2] == ["const", "HDiv.hDiv"] else None


def subtraction_reversed(term):
    match term:
        case ["const", "HSub.hSub", *types, ["app", *_] as a, ["app", *_] as b]:
            return ["const", "HSub.hSub", *types, b, a]


def numeral(old, new):
    return lambda term: ["nat", new] if term == ["nat", old] else None


def minus_three(term):
    return rewritten(term, numeral(2, 3)) if term[:2] == ["const", "Neg.neg"] else None


def no_plus_one(term):
    match term:
        case ["const", "HAdd.hAdd", *_, rest, ["const", "OfNat.ofNat", _, ["nat", 1]]]:
            return rest


def no_divergence(term):
    match term:
        case ["const", "HAdd.hAdd", *_, ["const", "RiskProof.sum", *_], rest]:
            return rest


def no_supremum(term):
    """Take the first member of a sequence for its supremum."""
    return ["app", term[-1], ["nat", 0]] if term[:2] == ["const", "RiskProof.iSup"] else None


def no_first_entry(term):
    """Leave the first certificate out of a sum of δs."""
    return rewritten(term, no_extra_entry) if "RiskProof.Decimal.sum" in term else None


CORRUPTIONS = {
    "2m to 4m": (
        ("finite_class_erm", four_m, "finite_class_erm"),
        {"radius_spends_delta", "spellings_agree", "erm_simulated", "package_encloses_radius"},
    ),
    "2m to 4m in a definition": (
        ("radius", four_m, "finite_class_erm_multiclass"),
        {"radius_spends_delta"},
    ),
    "no log|H|": (
        ("finite_class_erm", no_log_of_the_class, "finite_class_erm"),
        {"radius_spends_delta", "radius_is_monotone", "erm_simulated", "package_encloses_radius"},
    ),
    "2a to a": (
        ("finite_class_erm", one_a, "finite_class_erm"),
        {"excess_is_twice_the_radius", "package_encloses_radius"},
    ),
    "tau^4 to tau^2": (
        ("one_sample_robust", tau_squared, "one_sample_robust"),
        {"condition_is_the_bound", "one_sample_simulated", "package_encloses_one_sample"},
    ),
    "ties of T to -1": (("threshold", strict, "threshold_constant_iff"), {"on_a_grid"}),
    "an open ball": (("InBall", strict, "binary_loss"), {"on_a_grid"}),
    "a strict tolerance": (("select", strict, "selector_approximate"), {"every_score"}),
    "a tail without its end": (("atMost", strict, "exact_intervals"), {"exact_enumerated"}),
    "any radius": (
        ("robust_risk_eq_natural_risk", no_hypothesis("hε₁"), "robust_risk_eq_natural_risk"),
        {"on_a_grid"},
    ),
    "hypotheses that nothing meets": (
        ("MeasurableIn", strict, "chernoff"),
        {"chernoff_enumerated"},
    ),
    "a duel at the wrong odds": (
        ("fight", swapped_odds, "duel_characterization"),
        {"partial_fractions", "exponentials_simulated", "on_short_lists"},
    ),
    "a duel without the upper bound": (
        ("duel_valid", no_extra_entry, "duel_valid"),
        {"valid_enumerated"},
    ),
    "a duel of any mean": (
        ("duel_valid", no_hypothesis("fair"), "duel_valid"),
        {"valid_enumerated"},
    ),
    "a p-value without the missed value": (
        ("pValue", no_extra_entry, "duel_upper_limit"),
        {"limit_enumerated", "package_limits_agree", "package_gap_is_the_duels"},
    ),
    "blocks of any size": (
        ("duel_blocks", no_hypothesis("high"), "duel_blocks"),
        {"blocks_on_lists"},
    ),
    "bins that hold anything": (
        ("Binned", always("Bin.Holds"), "binned_characterization"),
        {"bins_tell_samples_apart"},
    ),
    "digests that need not be true": (
        ("Selection.Certificate.Counts", always("Design.Describes"), "counts_characterization"),
        {"counts_tell_certificates_apart"},
    ),
    "any contender": (
        (
            "Selection.Certificate.Claims",
            always("Selection.Certificate.IsBest"),
            "claims_characterization",
        ),
        {"claims_tell_certificates_apart"},
    ),
    "a guarantee of nothing": (
        (
            "Selection.Guarantee",
            always("Selection.Certificate.HoldsOn"),
            "guarantee_characterization",
        ),
        {"guarantee_tells_certificates_apart"},
    ),
    "δ spent twice": (
        ("Selection.Plan.intervalShares", half_the_shares, "guarantee_characterization"),
        {"shares_spend_delta"},
    ),
    "factors of any mean": (
        ("ville", no_hypothesis("fair"), "ville"),
        {"stakes_end_where_intended"},
    ),
    "a wealth that must pass its goal": (("ville", strict, "ville"), {"ville_is_attained"}),
    "stakes without odds": (
        ("payoff", no_odds, "weighted_upper_limit"),
        {"weighted_enumerated", "package_stakes_agree"},
    ),
    "a mean without weights": (
        ("weighted_upper_limit", no_hypothesis("mean"), "weighted_upper_limit"),
        {"weighted_enumerated"},
    ),
    "suffixes for prefixes": (
        ("confidence_sequence", the_last_factors, "confidence_sequence"),
        {"sequence_enumerated"},
    ),
    "a digest of the last examples": (
        ("Sampling.weights", the_last_factors, "digest_characterization"),
        {"digests_follow_the_sampling"},
    ),
    "layers that hold anything": (
        ("Layered", always("Summary.Describes"), "layered_characterization"),
        {"layers_tell_samples_apart"},
    ),
    "weighted units of any mean law": (
        ("Sampling.Draws", any_law, "draws_characterization"),
        {"draws_tell_samplings_apart"},
    ),
    "a ratio without the unit that the sample missed": (
        ("ratioPValue", no_extra_entry, "ratio_upper_limit"),
        {"ratio_limit_enumerated", "ratio_limit_is_attained"},
    ),
    "a ratio whose wholes have no cap": (
        ("ratio_upper_limit", always("MeasurableIn"), "ratio_upper_limit"),
        {"ratio_needs_its_cap", "ratios_end_where_intended"},
    ),
    "clusters of any law": (
        ("Sampling.Draws", always("SizeBiased"), "draws_characterization"),
        {"sizes_may_be_random"},
    ),
    "a good event of one look": (
        ("Sampling.Plausible", first_look_only, "comparison_sound"),
        {"ties_are_not_broken", "good_event_spends_delta"},
    ),
    "a share for one end of a gain": (
        ("Comparison.Plan.shares", half_the_shares, "comparison_sound"),
        {"good_event_spends_delta"},
    ),
    "a loss for a gain": (
        ("comparison_sound", subtraction_reversed, "comparison_sound"),
        {"gains_tell_certificates_apart", "package_gains_hold"},
    ),
    "a defeat for a win": (
        ("ranking_sound", subtraction_reversed, "ranking_sound"),
        {"ranks_tell_certificates_apart", "package_ranks_hold"},
    ),
    "ties that need no test": (
        ("Ranking.unordered", strict, "ranking_sound"),
        {"ties_are_not_broken", "good_event_spends_delta"},
    ),
    "groups that claim nothing": (
        (
            "Selection.JointGuarantee",
            always("Selection.Certificate.HoldsOn"),
            "jointGuarantee_characterization",
        ),
        {"joint_guarantee_tells_certificates_apart"},
    ),
    "groups that spend the mean's δ again": (
        ("jointGuarantee_of_check", no_first_entry, "jointGuarantee_of_check"),
        {"groups_spend_delta"},
    ),
    "a loss for a gain, at every prefix": (
        ("comparison_plan_sound", subtraction_reversed, "comparison_plan_sound"),
        {"certificates_are_inside_the_event"},
    ),
    "a defeat for a win, at every prefix": (
        ("ranking_plan_sound", subtraction_reversed, "ranking_plan_sound"),
        {"certificates_are_inside_the_event"},
    ),
    "Massart with 3m": (
        ("massart", numeral(2, 3), "massart"),
        {"massart_formula", "massart_enumerated"},
    ),
    "a complexity of one function": (
        ("rademacher", no_supremum, "symmetrization"),
        {"symmetrization_needs_its_factor"},
    ),
    "one binomial too few": (
        ("sauer_shelah", numeral(1, 0), "sauer_shelah"),
        {"sauer_is_attained"},
    ),
    "a polynomial without e": (
        ("sauer_shelah_polynomial", numeral(1, 0), "sauer_shelah_polynomial"),
        {"polynomial_formula"},
    ),
    "a dimension of one point fewer": (
        ("VCDimLE", numeral(1, 0), "sauer_shelah"),
        {"sauer_is_attained"},
    ),
    "Fubini under finite additivity": (
        ("fubini", always("Probability.CountablyAdditive"), "fubini"),
        {"additivity_is_stated"},
    ),
    "a limit that must be likelier": (
        ("Probability.CountablyAdditive", strict, "countablyAdditive_def"),
        {"shrinking_events"},
    ),
    "McDiarmid with 3 for 2": (
        ("mcdiarmid", minus_three, "mcdiarmid"),
        {"mcdiarmid_formula", "mcdiarmid_enumerated"},
    ),
    "symmetrization without its 2": (
        ("symmetrization", numeral(2, 1), "symmetrization"),
        {"rademacher_formula", "symmetrization_needs_its_factor"},
    ),
    "Rademacher with 4m": (
        ("rademacher_bound", four_m, "rademacher_bound"),
        {"rademacher_formula"},
    ),
    "the sample's complexity for 2, not 3": (
        ("empirical_rademacher_bound", numeral(3, 2), "empirical_rademacher_bound"),
        {"rademacher_formula"},
    ),
    "a VC radius with 4m": (("vc_erm", four_m, "vc_erm"), {"vc_formula"}),
    "a VC excess of a": (("vc_erm", one_a, "vc_erm"), {"vc_formula"}),
    "VC under finite additivity": (
        ("vc_erm", always("Probability.CountablyAdditive"), "vc_erm"),
        {"additivity_is_stated"},
    ),
    "half the examples for a VC class": (
        ("vc_sample_size", numeral(64, 32), "vc_sample_size"),
        {"vc_size_formula"},
    ),
    "thresholds with 4m": (("all_thresholds", four_m, "all_thresholds"), {"vc_formula"}),
    "PAC-Bayes with m for m + 1": (
        ("pac_bayes_kl", no_plus_one, "pac_bayes_kl"),
        {"pac_bayes_formula"},
    ),
    "PAC-Bayes without the divergence": (
        ("pac_bayes_kl", no_divergence, "pac_bayes_kl"),
        {"pac_bayes_formula"},
    ),
}


@pytest.mark.parametrize(("corruption", "catchers"), CORRUPTIONS.values(), ids=CORRUPTIONS)
def test_the_corruption_is_caught(library, corruption, catchers):
    target, rule, theorem = corruption
    checks = [c for c in all_checks() if c.theorem == theorem and c.name in catchers]
    assert {check.name for check in checks} == catchers
    damaged = corrupted(library, target, rule)
    for check in checks:
        with pytest.raises(AssertionError):
            check.run(damaged)


@pytest.mark.parametrize(
    ("known", "unknown"), [("RiskProof.log", "RiskProof.log2"), ("HDiv.hDiv", "HXor.hXor")]
)
def test_an_unknown_constant_is_an_error(library, known, unknown):
    def rename(term):
        return ["const", unknown, *term[2:]] if term[:2] == ["const", known] else None

    with pytest.raises(UnknownConstant, match=unknown):
        corrupted(library, "finite_class_erm", rename)["finite_class_erm"].above("abs")
