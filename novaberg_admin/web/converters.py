import re

from django.urls.converters import StringConverter


class NameConverter(StringConverter):
    """A user or character id. Servers and browsers resolve %2F and `..`, so those take a tilde."""

    regex = r"[^/\x00]+"

    def to_python(self, value: str) -> str:
        return re.sub("~(2E|2F|7E)", lambda code: chr(int(code[1], 16)), value)

    def to_url(self, value: str) -> str:
        unsafe = r"/|~(?=2E|2F|7E)|^\.(?=\.?$)"
        return re.sub(unsafe, lambda character: f"~{ord(character[0]):02X}", value)
