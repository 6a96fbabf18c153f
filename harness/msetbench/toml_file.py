"""Reads a user's TOML file into a pydantic model, with errors that give the line."""

import re
import tomllib
import typing
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from msetbench.errors import UsageError, unknown
from msetbench.user_file import read_text

Model = TypeVar("Model", bound=BaseModel)
Location = Sequence[str | int]

_HEADER = re.compile(r"\s*\[\[?\s*([\w-]+)\s*(?:\.\s*([\w-]+)\s*)?\]")


@dataclass(frozen=True)
class TomlFile:
    name: str
    text: str

    @classmethod
    def read(cls, path: Path) -> "TomlFile":
        return cls(str(path), read_text(path, "a suite"))

    def parse(self, model: type[Model], edit: Callable[[dict[str, Any]], Any] = dict) -> Model:
        try:
            return model.model_validate(edit(self._fold_keys(tomllib.loads(self.text), ())))
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{self.name}: {error}") from None
        except ValidationError as error:
            # A mistyped key also makes the intended one missing, and is the better thing to show.
            first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            location = first["loc"]
            key = next((part for part in reversed(location) if isinstance(part, str)), "")
            if first["type"] == "extra_forbidden":
                message = unknown("key", key, _model_at(model, location[:-1]).model_fields)
            elif first["type"] == "missing":
                message = f"the key {key!r} is missing"
            elif first["type"] == "value_error":
                message = str(first["ctx"]["error"])
            else:
                message = f"{key}: {first['msg'].lower()}, not {first['input']!r:.60}"
            raise UsageError(f"{self.place(location)}: {message}") from None

    def _fold_keys(self, value: Any, location: Location) -> Any:
        if isinstance(value, list):
            return [self._fold_keys(each, (*location, i)) for i, each in enumerate(value)]
        if not isinstance(value, dict):
            return value
        folded: dict[str, Any] = {}
        for key, each in value.items():
            here = (*location, key.lower())
            if key.lower() in folded:
                raise UsageError(f"{self.place(here)}: the key {key!r} is given in two spellings")
            folded[key.lower()] = self._fold_keys(each, here)
        return folded

    def place(self, location: Location, value: str = "") -> str:
        """The file and line of a key such as ("benchmark", 2, "schemes"), or of a value in it.

        tomllib keeps no positions, so this searches the text, and settles for the nearest
        enclosing key or table that it finds.
        """
        lines = self.text.split("\n")
        found = None
        start, table, rest = 0, str(location[0]) if location else "", list(location[1:])
        headers = [
            (number, match)
            for number, line in enumerate(lines)
            if (match := _HEADER.match(line)) and match[1].lower() == table and not match[2]
        ]
        index = rest.pop(0) if rest and isinstance(rest[0], int) else 0
        assert isinstance(index, int)
        if index < len(headers):
            found = start = headers[index][0]
        else:
            rest.insert(0, table)
        patterns = [
            rf"(^|[\s{{,.])[\"']?{re.escape(key)}[\"']?\s*[=.\]]"
            for key in rest
            if isinstance(key, str)
        ]
        for pattern in patterns + ([rf"[\"']\s*{re.escape(value)}\s*[\"']"] if value else []):
            for number in range(start, len(lines)):
                if re.search(pattern, lines[number].split("#")[0], re.IGNORECASE):
                    found = start = number
                    break
        return self.name if found is None else f"{self.name}, line {found + 1}"


def _model_at(model: type[BaseModel], location: Location) -> type[BaseModel]:
    for key in location:
        if isinstance(key, str):
            annotation = model.model_fields[key].annotation
            model = next(
                each
                for each in (annotation, *typing.get_args(annotation))
                if typing.get_origin(each) is None
                and isinstance(each, type)
                and issubclass(each, BaseModel)
            )
    return model
