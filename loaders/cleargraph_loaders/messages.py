"""What the product says, as values that a shell can render in its caller's language."""

from __future__ import annotations

from typing import Any, Self


class Message(str):
    """English text that remembers its template and parameters.

    Parameters are users' text: they are inserted once and never read as a template.
    """

    template: str
    params: dict[str, object]

    def __new__(cls, template: str, /, **params: object) -> Self:
        message = super().__new__(cls, template.format_map(params))
        message.template = template
        message.params = params
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.template,), self.params

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, _handler: Any) -> Any:
        from pydantic_core import core_schema

        # A plain `str` schema would copy the text and lose the template.
        return core_schema.json_or_python_schema(
            json_schema=core_schema.str_schema(),
            python_schema=core_schema.is_instance_schema(str),
            serialization=core_schema.plain_serializer_function_ser_schema(str, return_schema=core_schema.str_schema()),
        )
