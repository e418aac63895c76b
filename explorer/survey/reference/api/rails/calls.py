"""A call in a routes file, with its arguments as text."""

from collections.abc import Sequence

from explorer.survey.code.names import Names
from explorer.survey.reference.api.nesting import Block
from explorer.survey.reference.api.routes import Api
from explorer.survey.rules.matches import NOTHING, Expression, Kind


class Call:
    def __init__(self, block: Block, defaults: Sequence[Expression], names: Names, api: Api) -> None:
        self._names, self._api = names, api
        self.own = block.match.get("call")
        self.name, self.place = self.own.text, block.place
        self._options = self.own._replace(items=[*self.own.items, *defaults])
        self.given = [one for one in self.own.positional if one.kind != Kind.FUNCTION]
        function = next((one for one in self.own.positional if one.kind == Kind.FUNCTION), None)
        self.body = [one for one in block.inner if function and one.match.start >= function.start]
        #: The two sides of `get "path" => "controller#action"`.
        self.left = block.inner[0].match.get("key") if block.inner and not self.given else NOTHING
        self.right = self.own.items[0] if self.left else NOTHING

    @property
    def arguments(self) -> list[str]:
        return [text for one in self.given for text in self.texts(one)]

    def get(self, key: str) -> Expression:
        """Its own option, or else that of a block around it."""
        return self._options.get(key)

    def option(self, key: str, default: str = "") -> str:
        return self.text(self.get(key)) if self.get(key) else default

    def texts(self, value: Expression) -> list[str]:
        found = self._names.follow(self.place.path, value)
        return list(map(self.text, (found.value if found and found.value else value).each))

    def text(self, value: Expression) -> str:
        found = "" if value.text == "nil" else self._names.text(self.place.path, value)
        return self._api.unknown(self.place) if found is None else found
