"""The one place where the device is chosen."""

import os
import re
from importlib.util import find_spec

from numhg.errors import InputError

VARIABLE = "NUMHG_DEVICE"


def choose_device(name: str | None) -> None:
    """The choice goes into the environment, so that child processes keep it."""
    if name:
        os.environ[VARIABLE] = name
        if named_device().startswith("cuda"):
            from numhg.nn.session import has_cuda

            if has_cuda():
                return
            if not find_spec("torch"):
                raise InputError(f"to use {name}, install onnxruntime-gpu in place of onnxruntime")
            device()


def named_device() -> str:
    name = os.environ.get(VARIABLE) or "auto"
    if not re.fullmatch(r"auto|cpu|cuda(:[0-9]+)?", name):
        raise InputError("the device must be auto, cpu, cuda, or a numbered one such as cuda:1")
    return name


def device() -> str:
    """PyTorch's, for language models and training. Unless one is named, it is a GPU if there is one."""
    import torch

    if (name := named_device()) == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    if name != "cpu" and int(name[5:] or 0) >= torch.cuda.device_count():
        raise InputError(f"this machine has no device {name} that PyTorch can use")
    return name


def on_gpu() -> bool:
    return device() != "cpu"


def has_fast_bf16() -> bool:
    import torch

    if on_gpu():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())
