"""Which model plays, and within what limits."""

import dataclasses
import importlib.util
import os
import urllib.parse

from savescum.errors import InputError

KEY_VARIABLE, URL_VARIABLE = "OPENAI_API_KEY", "OPENAI_BASE_URL"


@dataclasses.dataclass(frozen=True, kw_only=True)
class ModelSettings:
    """The key is not here, so that it cannot be printed or saved with them."""

    name: str
    base_url: str | None
    game_tokens: int
    reply_tokens: int

    def check(self) -> None:
        if importlib.util.find_spec("openai") is None:
            raise InputError('--model needs the OpenAI SDK: pip install ".[models]"')
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds a character that no key has")
        url = os.environ.get(URL_VARIABLE) if self.base_url is None else self.base_url
        if url is None and not key:
            raise InputError(f"set {KEY_VARIABLE}, or name a local server with --base-url")
        if url is not None and not _is_web_address(url):
            # Not quoted, since it may hold a password.
            raise InputError("the base URL must be such as http://127.0.0.1:8000/v1")


def _is_web_address(url: str) -> bool:
    try:
        parts = urllib.parse.urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
