"""Types of NumPy and Matplotlib, for annotations that are evaluated without importing either.

Type checkers see the real types. At run time, as for `typing.get_type_hints`, each is `Any`.
"""

from typing import TYPE_CHECKING, Any, TypeAlias

__all__ = ["Array", "ArrayLike", "Figure"]

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike, NDArray

    Array: TypeAlias = NDArray[Any]
else:
    Array = ArrayLike = Figure = Any
