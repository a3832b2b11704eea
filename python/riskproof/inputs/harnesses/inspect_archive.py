"""Inspect's `.eval` files: ZIP archives of JSON documents, packed with deflate or with zstd."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa

from riskproof.errors import InputError
from riskproof.inputs.formats import json_text
from riskproof.inputs.formats.streams import File, as_format
from riskproof.messages.progress import progress
from riskproof.messages.text import quoted, shorten

MAX_MEMBER_BYTES = 2**30
_ZSTD = 93
_LOCAL_HEADER = struct.Struct("<26xHH")
"""It ends with the lengths of the two fields that stand between it and the data."""


def documents(file: File, sample_shape: Any) -> Iterator[Any]:
    """The header, and then each sample. Of members with one name, the last replaces the others."""
    with as_format(file, "a log of Inspect"), progress(f"Reading {shorten(file.source)}") as report:
        try:
            with file.open() as raw, zipfile.ZipFile(raw) as archive:
                members = dict.fromkeys(archive.namelist())
                header = "header.json" if "header.json" in members else "_journal/start.json"
                samples = [n for n in members if n.startswith("samples/") and n.endswith(".json")]
                yield json_text.decode(_unpacked(raw, archive, header))
                for done, name in enumerate(samples):
                    yield json_text.decode(_unpacked(raw, archive, name), sample_shape)
                    report(done / len(samples))
        except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError) as error:
            raise ValueError(error) from None


def _unpacked(raw: IO[bytes], archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if max(member.file_size, member.compress_size) > MAX_MEMBER_BYTES:
        raise InputError(f"{quoted(name)} comes to over {MAX_MEMBER_BYTES >> 30} GB")
    if member.compress_type not in (zipfile.ZIP_DEFLATED, _ZSTD):
        return archive.read(member)
    # zipfile lacks zstd before Python 3.14, and is slow to open each of many small members.
    raw.seek(member.header_offset)
    raw.seek(sum(_LOCAL_HEADER.unpack(raw.read(_LOCAL_HEADER.size))), 1)
    packed = raw.read(member.compress_size)
    size = member.file_size
    content: bytes = (
        pa.decompress(packed, size, "zstd", asbytes=True)
        if member.compress_type == _ZSTD
        else zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, size + 1)
    )
    if zlib.crc32(content) != member.CRC:
        raise InputError(f"{quoted(name)} is damaged")
    return content
