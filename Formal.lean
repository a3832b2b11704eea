import Formal.Main
