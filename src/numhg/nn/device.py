"""The one place where the device is chosen. Unless one is named, it is a GPU if there is one."""

import os
import re

from numhg.errors import InputError

VARIABLE = "NUMHG_DEVICE"


def choose_device(name: str | None) -> None:
    """The choice goes into the environment, so that child processes keep it."""
    if name:
        os.environ[VARIABLE] = name
        device()


def device() -> str:
    import torch

    name = os.environ.get(VARIABLE) or "auto"
    if name == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    if not re.fullmatch(r"cpu|cuda(:[0-9]+)?", name):
        raise InputError("the device must be auto, cpu, cuda, or a numbered one such as cuda:1")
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
