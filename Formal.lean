import Formal.Main

/-! The whole library. `Formal.Main` states its results, and is the place to start reading. -/
