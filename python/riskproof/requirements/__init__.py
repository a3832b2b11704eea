"""Requirements, such as `precision >= 0.9`: their records, and the grammar that reads them."""

from riskproof.requirements.parser import parse_measure, parse_requirement
from riskproof.requirements.records import BUILT_IN_METRICS, Measure, Requirement

__all__ = ["BUILT_IN_METRICS", "Measure", "Requirement", "parse_measure", "parse_requirement"]
