"""The floor: `python benchmarks/floor.py PATH` imports Arrow, has it
turn a file into columns on every core, and does nothing with them."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path


def scan_csv(path: str) -> None:
    import pyarrow.csv

    with Path(path).open("rb") as file:
        names, cuts = file.readline().decode().strip().split(","), [file.tell()]
        while cuts[-1] < Path(path).stat().st_size:
            file.seek(max(2**21, 2**11 * len(names)), os.SEEK_CUR)
            file.readline()
            cuts.append(file.tell())
    reading = pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**30)
    as_text = pyarrow.csv.ConvertOptions(
        column_types=dict.fromkeys(names, pyarrow.string()), check_utf8=False
    )

    def scan(start: int, stop: int) -> None:
        with pyarrow.OSFile(path) as file:
            file.seek(start)
            pyarrow.csv.read_csv(file.read_buffer(stop - start), reading, None, as_text)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(scan, cuts, cuts[1:]))


def scan_parquet(path: str) -> None:
    import pyarrow.parquet

    metadata = pyarrow.parquet.read_metadata(path)
    names, local = metadata.schema.names, threading.local()

    def scan(group: int, start: int) -> None:
        if not hasattr(local, "file"):
            local.file = pyarrow.parquet.ParquetFile(
                path, metadata=metadata, read_dictionary=range(len(names)), pre_buffer=False
            )
        local.file.read_row_group(group, names[start : start + 32], use_threads=False)

    jobs = product(range(metadata.num_row_groups), range(0, len(names), 32))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(scan, *zip(*jobs, strict=True)))


if __name__ == "__main__":
    (scan_csv if sys.argv[1].endswith(".csv") else scan_parquet)(sys.argv[1])
