"""Runs a model file's stored graphs in ONNX Runtime."""

import threading
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from glyphvae.errors import InputError
from glyphvae.model.graphs import Arrays
from glyphvae.model.onnx_graphs import members
from glyphvae.model.onnx_graphs.vetting import vet
from glyphvae.runtime import start_onnxruntime

_DTYPES = {"tensor(float)": np.float32, "tensor(int32)": np.int32, "tensor(bool)": np.bool_}
_MOST_COMPRESSION, _ONLY_FATAL = 100, 4


class OnnxRunner:
    """Each call runs on its caller's thread alone, and any number of threads may call at once."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._sessions: dict[str, Any] = {}
        with self._blamed_on_file(), zipfile.ZipFile(path) as archive:
            self._data = {n: _read(archive, n) for n in (members.WEIGHTS, members.CONSTANTS)}
            names = members.graphs_among(archive.namelist())
            self._graphs = {name: _read(archive, members.member_of(name)) for name in names}
            (overflows,) = self._session(members.PROBE, False).run(None, {})
            self._unsigned = bool(overflows)

    def __call__(self, graph: str, arrays: Mapping[str, np.ndarray]) -> Arrays:
        with self._blamed_on_file():
            with self._lock:
                if graph not in self._sessions:
                    self._sessions[graph] = self._session(graph, self._unsigned)
            session = self._sessions[graph]
            inputs: Arrays = {
                taken.name: np.asarray(
                    arrays[taken.name.removeprefix(members.INPUT_PREFIX)], _DTYPES[taken.type]
                )
                for taken in session.get_inputs()
            }
            names = [output.name for output in session.get_outputs()]
            return dict(zip(names, session.run(names, inputs), strict=True))

    def _session(self, name: str, unsigned: bool) -> Any:
        """`unsigned` kernels give the same products at half the speed, and never overflow."""
        graph = self._graphs[name]
        sizes = {member: len(data) for member, data in self._data.items()}
        vet(graph, sizes)
        onnxruntime = start_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, _ONLY_FATAL
        options.add_session_config_entry("session.x64quantprecision", str(int(unsigned)))
        # Its other format would not have been vetted.
        options.add_session_config_entry("session.load_model_format", "ONNX")
        options.add_external_initializers_from_files_in_memory(
            [*sizes], [*self._data.values()], [*sizes.values()]
        )
        return onnxruntime.InferenceSession(
            graph,
            options,
            ["CPUExecutionProvider"],
            enable_fallback=False,
            # See `int8.separate_zero_points`.
            disabled_optimizers=["ConstantSharing"],
        )

    @contextmanager
    def _blamed_on_file(self) -> Iterator[None]:
        """ONNX Runtime's errors have no base class of their own."""
        try:
            yield
        except (ImportError, MemoryError, OSError):
            raise
        except Exception as error:
            raise InputError(
                f"{self._path}: a stored graph cannot be run ({error}); "
                "`glyphvae pack` writes a copy with new ones"
            ) from error


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.file_size > _MOST_COMPRESSION * member.compress_size:
        raise ValueError(f"{name} is far too large")
    return archive.read(member)
