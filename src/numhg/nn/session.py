"""The one place that calls ONNX Runtime."""

import logging
import os
from functools import cache
from pathlib import Path
from typing import Any

from numhg.errors import NumhgError
from numhg.nn import Array

# Left alone, it reports each use to its maker. It reads this as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

log = logging.getLogger(__name__)

VERSION: str = onnxruntime.__version__
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_Level = onnxruntime.GraphOptimizationLevel


class Session:
    """A graph, or a file that `optimise` wrote. Any number of threads may call it at once."""

    def __init__(self, network: bytes | Path, threads: int = 1, gpu: int | None = None) -> None:
        ready = isinstance(network, Path) and gpu is None
        options = _options(_Level.ORT_DISABLE_ALL if ready else _Level.ORT_ENABLE_EXTENDED, threads)
        providers = [_CPU] if gpu is None else [(_CUDA, {"device_id": gpu}), _CPU]
        try:
            self._session = onnxruntime.InferenceSession(network, options, providers)
        except Exception as error:  # its errors have no common class
            if isinstance(network, bytes):
                raise
            raise NumhgError(f"{network.parent}: cannot open this cached network. Delete it") from error
        self._names = [given.name for given in self._session.get_inputs()]

    def __call__(self, *inputs: Array, **weights: Array) -> list[Array]:
        return list(self._session.run(None, dict(zip(self._names, inputs, strict=False)) | weights))


def optimise(source: Path, target: Path, *, for_processor: bool) -> None:
    """Neither level of optimisation depends on the make of processor."""
    options = _options(_Level.ORT_ENABLE_EXTENDED if for_processor else _Level.ORT_ENABLE_BASIC)
    options.optimized_model_filepath = str(target)
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "weights")
    options.add_session_config_entry("session.disable_prepacking", "1")
    onnxruntime.InferenceSession(source, options, [_CPU])


def has_cuda() -> bool:
    return _CUDA in onnxruntime.get_available_providers()


@cache
def gpu_for(device: str) -> int | None:
    """The number of the GPU to run on. One is used only if it is named."""
    if not device.startswith("cuda"):
        return None
    if not has_cuda():
        log.warning("the built-in models run on the processor: for a GPU they need onnxruntime-gpu")
        return None
    return int(device[5:] or 0)


def _options(level: Any, threads: int = 1) -> Any:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level, options.intra_op_num_threads = level, threads
    options.log_severity_level = 4  # an error is raised anyway
    options.enable_mem_pattern = False  # it would keep a plan for each length of text
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or idle threads hold their cores
    return options
