"""Fetch one public file, whole or not at all."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pooch

from varinet.config.official import DownloadSettings
from varinet.errors import InputError
from varinet.inputs.notes import examples
from varinet.inputs.official.catalogue import WEB_PAGE, source


class _NotTheFileError(Exception):
    """Not a ValueError, which pooch would answer by trying again."""


@dataclass
class _Bar:
    """What pooch expects of a progress bar. It fills the bar once more after `reset`, at the end."""

    progress: Callable[[int, int], None]
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        self.progress(min(self.done, self.total), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        """Nothing is held open."""


def download(
    name: str, settings: DownloadSettings, progress: Callable[[int, int], None] | None = None
) -> Path:
    """The path of the official file `name` in the data folder, fetched if it is not there."""
    path, origin = settings.folder / name, source(name)
    if path.exists():
        return path
    if origin is None:
        raise InputError(f"{path} does not exist, and is not the name of a public file that varinet knows.")
    url = f"{settings.mirror.rstrip('/')}/{origin.archive or name}" if settings.mirror else origin.url

    if url is None:
        cause = "it has no address that a program can use"
    elif settings.offline:
        cause = f"downloads.offline is set, so {url} was not asked"
    else:
        try:
            stream = partial(_stream, member=name if origin.archive else "", progress=progress)
            _fetch(url, path, settings.checksums.get(name, origin.checksum), settings.retries, stream)
            return path
        except (_NotTheFileError, ValueError, OSError) as error:
            cause = f"{url} failed: {str(error).rstrip('.')}"
    raise InputError(f"{name} could not be downloaded: {cause}.\n{origin.advice(path)}")


def _fetch(url: str, path: Path, checksum: str | None, retries: int, stream: Callable[..., None]) -> None:
    registry = pooch.create(
        path.parent,
        base_url="",
        registry={path.name: checksum},
        urls={path.name: url},
        retry_if_failed=retries,
    )
    registry.fetch(path.name, downloader=stream)
    path.chmod(0o644)  # pooch leaves it private, and a data folder is often a lab's


def _stream(
    url: str, destination: str, registry: Any, member: str, progress: Callable[[int, int], None] | None
) -> None:
    # A file with no name vanishes with the process, so even a killed download leaves nothing behind.
    with tempfile.TemporaryFile(dir=Path(destination).parent) as received:
        bar = _Bar(progress) if progress else True
        pooch.HTTPDownloader(progressbar=bar, chunk_size=2**16)(url, received, registry)
        received.seek(0)
        start = received.read(1024)
        if not start.strip():
            raise _NotTheFileError("the answer was empty")
        if WEB_PAGE.match(start):
            raise _NotTheFileError("a web page came in place of the file")
        received.seek(0)
        with Path(destination).open("wb") as file:
            if member:
                _unpack(received, member, file)
            else:
                shutil.copyfileobj(received, file)


def _unpack(received: IO[bytes], member: str, file: IO[bytes]) -> None:
    """The zip file's own checksum guards the copy. Damage is a ValueError, so that pooch tries again."""
    try:
        with zipfile.ZipFile(received) as archive:
            found = [name for name in archive.namelist() if PurePosixPath(name).name == member]
            if not found:
                raise _NotTheFileError(f"the zip file holds only {examples(archive.namelist())}")
            with archive.open(found[0]) as packed:
                shutil.copyfileobj(packed, file)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"the zip file is damaged ({error})") from error
