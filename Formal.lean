import Formal.Main
import Formal.Learning.Infinite.Example

/-! The whole library. `Formal.Main` is the place to start reading. -/
