import Formal.Certificate.Benchmark.Sound
import Formal.Certificate.Comparison.Sound
import Formal.Certificate.GeneralComparison.Sound
import Formal.Certificate.GeneralRanking.Sound
import Formal.Certificate.GeneralSelection.Sound
import Formal.Certificate.Ranking.Sound
import Formal.Certificate.Requirements.Sound
import Formal.Certificate.Selection.Joint
import Formal.Certificate.Thresholds.Sound

/-! Every kind of certificate. `riskproof setup` builds this module. The Lean file of a
certificate imports only its own kind. -/
