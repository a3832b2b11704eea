"""The engines whose frames are counted by their own workers."""

from typing import Any

from riskproof.inputs.table import Table


def distributed(data: Any) -> Table | None:
    """The table of a Dask or Spark frame. None if the data is neither."""
    kind = type(data)  # a frame may take the name of a method for that of a column
    if hasattr(kind, "to_delayed") and hasattr(kind, "select_dtypes"):
        from riskproof.inputs.count import dask_frame

        return dask_frame.read(data)
    if hasattr(kind, "mapInArrow"):
        from riskproof.inputs.count import spark_frame

        return spark_frame.read(data)
    return None
