import Formal.Main
import Formal.Learning.Infinite.Example

/-! The whole library. `Formal.Main` states its results, and is the place to start reading. -/
