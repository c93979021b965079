"""What a page's address asks for. Links are made from it, so that they keep the filters."""

from typing import Annotated, Any
from urllib.parse import urlencode

from pydantic import BaseModel, Field, field_validator

Words = Annotated[str, Field(max_length=2000)]
Top = Annotated[int, Field(ge=1, le=200)]
Skip = Annotated[int, Field(ge=0, le=10**12)]
By = Annotated[tuple[Words, ...], Field(max_length=4)]


class Filters(BaseModel):
    where: Annotated[tuple[Words, ...], Field(max_length=100, description="Conditions, as for --where")] = ()
    since: Annotated[Words, Field(description="The first date")] = ""
    until: Annotated[Words, Field(description="The last date")] = ""

    @field_validator("where", "by", mode="before", check_fields=False)
    @classmethod
    def _without_empty_fields(cls, values: list[str]) -> list[str]:
        return list(dict.fromkeys(filter(str.strip, values)))

    @property
    def conditions(self) -> tuple[str, ...]:
        days = (f"day{operator}{day}" for operator, day in ((">=", self.since), ("<=", self.until)) if day)
        return (*self.where, *days)


class Address(Filters):
    path: str = "/"
    q: Words = ""
    term: Words = ""
    id: str = ""
    by: By = ()
    kind: Words = ""
    top: Top | None = None
    skip: Skip = 0
    part: Words = ""  # the slow part of the page to include, or "all"
    narrow: bool = False  # whether to draw pictures for a phone

    @property
    def filters(self) -> list[tuple[str, str]]:
        return _pairs({"where": self.where, "since": self.since, "until": self.until})

    def to(self, path: str, also: tuple[str, ...] = (), **fields: Any) -> str:
        """Another page under the same filters, and under the conditions `also`."""
        return _url(path, [*_pairs(fields), *dict.fromkeys([*self.filters, *_pairs({"where": also})])])

    def here(self, **changes: Any) -> str:
        return _url(self.path, _pairs(self.model_dump(exclude={"path", "part", "narrow"}) | changes))


def _pairs(fields: dict[str, Any]) -> list[tuple[str, str]]:
    listed = ((name, value if isinstance(value, list | tuple) else [value]) for name, value in fields.items())
    return [(name, str(value)) for name, values in listed for value in values if value]


def _url(path: str, pairs: list[tuple[str, str]]) -> str:
    return f"{path}?{urlencode(pairs)}" if pairs else path
