"""Parquet files, whose columns keep their types."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
from pyarrow import parquet, types

from distbias.errors import InputError
from distbias.tables.grid import READ_AS, Column, Grid, Kind
from distbias.tables.notes import Notes
from distbias.tables.options import check_size


def read_parquet(data: bytes, notes: Notes) -> Grid:
    try:
        file = parquet.ParquetFile(pa.py_buffer(data))
        check_size(file.metadata.num_rows, len(file.schema_arrow))
        table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"The Parquet file is damaged or incomplete ({error}).") from error
    notes.add(READ_AS, "Parquet")
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        texts = threads.map(_as_text, table.schema, table.columns)
    columns = []
    for field, (cells, kind) in zip(table.schema, texts, strict=True):
        unit = "s" if types.is_duration(field.type) else ""
        columns.append(Column(cells, Kind.UNUSED if field.name in index else kind, field.name, ".", unit))
    return Grid.of(columns, np.arange(len(table)) + 1, notes)


def _as_text(field: pa.Field, values: pa.ChunkedArray) -> tuple[pa.ChunkedArray, Kind]:
    """Numbers go by way of their digits too, or a short float's 0.2 would become 0.200000003."""
    if "pandas.period" in f"{field.type} {field.metadata}":
        periods = pa.table([values], pa.schema([field])).to_pandas()[field.name]
        values = pa.chunked_array([periods.dt.to_timestamp()])
    elif types.is_duration(values.type):
        values = pa.chunked_array([values.to_pandas().dt.total_seconds()])
    try:
        cells = values.cast(pa.large_string())
    except pa.ArrowException:
        return pa.chunked_array([pa.nulls(len(values), pa.string())]), Kind.UNUSED
    if types.is_integer(values.type) or types.is_floating(values.type) or types.is_decimal(values.type):
        return cells, Kind.NUMERIC
    if types.is_temporal(values.type):
        return cells, Kind.TIMES
    return cells, Kind.LABELS if types.is_dictionary(values.type) else Kind.TEXT
