"""Download NumHG from its pinned public copy: verified, cached and resumable."""

from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from numhg.errors import InputError, NumhgError
from numhg.io.download import download, has_digest

SOURCE = (
    "https://raw.githubusercontent.com/GavinZhao19/CoT-NumHG/cc7066b41653ac7a81f1a66074eb2575b483c590/data"
)
# Each file's path under the source, and its git blob id.
DATA_FILES = {
    "NumHG/Train_Numerical_Reasoning.json": "5d1a31c75f94934d75287a5a2a2298b7a50dd556",
    "NumHG/Train_Headline_Generation.json": "329699ec2baf5f2da35f72fdf30e3ef18e915480",
    "NumHG/Dev_Numerical_Reasoning.json": "7e0b3f12a9d3fcaafc0112f6896c7a48017cfafd",
    "NumHG/Dev_Headline_Generation.json": "7984a44e65e1705ef2c891138d1e425f4bdafbdd",
}
STEP_FILES = {
    "NumHG_CoT_Steps/Train_Numerical_Reasoning_with_CoT.json": "a206751777c5c32616043a57421e64caa160e298",
    "NumHG_CoT_Steps/Dev_Numerical_Reasoning_with_CoT.json": "9aafe9b0e92b4d257c8637dea63b6d95b42554dd",
    "NumHG_CoT_Steps/Train_Headline_Generation_with_CoT.json": "58c36bac1e7086ad460bf1e4afaf0fa398631cd8",
    "NumHG_CoT_Steps/Dev_Headline_Generation_with_CoT.json": "1ad9709fab8ea3c0be4d632627884532c8dc87c4",
}


def cache_folder() -> Path:
    return user_cache_path("numhg") / "data"


def data_folder(given: Path | None) -> Path:
    """The folder that the user gave, or else the fetched data set's."""
    return given or fetch(cache_folder())[0].parent


def data_file(given: Path | None, names: list[str]) -> Path:
    """The file that the user gave; or the first of `names` in their folder, or in the published data set."""
    if given is None:
        published = {Path(name).name: {name: blob} for name, blob in (DATA_FILES | STEP_FILES).items()}
        if wanted := next((published[name] for name in names if name in published), None):
            return fetch(cache_folder(), wanted)[0]
        raise InputError(
            f"the published data set has no {' or '.join(names) or 'such file'}: give your own",
            settings=["data"],
        )
    for path in [given / name for name in names] if given.is_dir() else [given]:
        if path.is_file():
            return path
    raise InputError(
        f"{given}: no {' or '.join(names) or 'file'} in it" if given.is_dir() else f"{given}: no such file"
    )


def fetch(folder: Path, files: dict[str, str] = DATA_FILES, source: str = SOURCE) -> list[Path]:
    """Put `files` in `folder`. One that is already there and sound costs no request."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / Path(name).name for name in files]
    with FileLock(folder / ".lock"):
        for path, (name, expected) in zip(paths, files.items(), strict=True):
            if not path.exists():
                download(f"{source.rstrip('/')}/{name}", path, expected, path.name)
            elif not has_digest(path, expected):
                raise NumhgError(f"{path} is not the published file; move or delete it, and fetch again")
    return paths
