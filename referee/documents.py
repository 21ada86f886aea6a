"""Reading and writing the files that users write or keep."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from referee.errors import RefereeError

Document = TypeVar("Document", bound=BaseModel)

MAX_BYTES = 1_000_000


def read_document(
    path: Path, shape: type[Document], what: str, parse: Callable[[bytes], Any], max_bytes: int = MAX_BYTES
) -> Document:
    """Parse and check a file; `what` names its kind in the error, as in "a camera file"."""
    try:
        if path.stat().st_size > max_bytes:
            raise RefereeError(f"{path}: not {what}: it is larger than {max_bytes // 10**6} MB")
        return shape.model_validate(parse(path.read_bytes()))
    except OSError as error:
        raise RefereeError(f"{path}: {error.strerror}") from error
    except ValidationError as error:
        raise RefereeError(f"{path}: not {what}: {first_problem(error)}") from error
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        raise RefereeError(f"{path}: not {what}: {' '.join(str(error).split())}") from error


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a full disk or a missing permission into the user's kind of error."""
    try:
        yield
    except OSError as error:
        raise RefereeError(f"{path}: cannot write there: {error.strerror}") from error


@contextmanager
def replacing(path: Path, binary: bool = False) -> Iterator[IO[Any]]:
    """The file keeps its old content unless the new one is written whole."""
    draft = path.with_name(f".{path.name}.part")
    with writing(path):
        try:
            with draft.open("wb") if binary else draft.open("w", encoding="utf-8", newline="") as file:
                yield file
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def check_replaceable(path: Path, load: Callable[[Path], object], kind: str) -> None:
    """Before long work: its result can be written to `path`, and will replace nothing but its own kind."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()
        if path.exists() and path.stat().st_size:
            try:
                load(path)
            except RefereeError as error:
                raise RefereeError(f"{path}: it exists and is no {kind} file; name another") from error
