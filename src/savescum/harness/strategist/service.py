"""The one adapter to a model: any server with OpenAI's chat completions."""

import asyncio
import os
from typing import Any, NamedTuple

import openai

from savescum.errors import InputError, SavescumError
from savescum.harness.strategist.settings import KEY_VARIABLE, ModelSettings

# The SDK retries what the service's rules allow (408, 409, 429, 5xx, a broken connection), and
# waits as long as Retry-After says, or else backs off.
_RETRIES = 5
_SECONDS_PER_TRY = 300
_CHARACTERS_PER_TOKEN = 3
_LONGEST_REPLY = 100_000
_NO_KEY = "none"  # The SDK insists on one, and local servers ignore it.
_SHORTEST_SECRET = 8
_OUR_FAULT = (400, 401, 403, 404, 422)


class Reply(NamedTuple):
    text: str
    tokens: int  # of the prompt and the reply together


class Service:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        self._limit_name = "max_tokens"
        self._runner = asyncio.Runner()
        self._client = openai.AsyncOpenAI(
            api_key=self._key or _NO_KEY,
            base_url=settings.base_url,
            max_retries=_RETRIES,
            timeout=openai.Timeout(_SECONDS_PER_TRY, connect=10),
        )

    def ask(self, system: str, user: str, seconds: float | None) -> Reply:
        """Raises TimeoutError after `seconds`, however they were spent."""
        try:
            completion = self._runner.run(asyncio.wait_for(self._complete(system, user), seconds))
        except openai.APIStatusError as error:
            kind = InputError if error.status_code in _OUR_FAULT else SavescumError
            detail = " ".join(self._redact(str(error.body or "")).split())
            raise kind(f"the model's server said {error.status_code}: {detail:.300}") from None
        except openai.APIError as error:
            raise SavescumError(
                f"no answer from the model's server: {self._redact(error.message):.300}"
            ) from None
        except (ValueError, RecursionError):  # The body was not JSON.
            completion = None
        text = self._redact(_content(completion))[-_LONGEST_REPLY:]
        counted = getattr(getattr(completion, "usage", None), "total_tokens", None)
        known = type(counted) is int and counted > 0
        return Reply(text, counted if counted and known else estimate_tokens(system + user + text))

    def close(self) -> None:
        self._runner.run(self._client.close())
        self._runner.close()

    async def _complete(self, system: str, user: str) -> Any:
        request: dict[str, Any] = {
            "model": self._settings.name,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
            self._limit_name: self._settings.reply_tokens,
        }
        try:
            return await self._client.chat.completions.create(**request)
        except openai.BadRequestError as error:
            # Reasoning models refuse the old name, and some local servers know no other.
            if self._limit_name != "max_tokens" or "max_completion_tokens" not in error.message:
                raise
        self._limit_name = "max_completion_tokens"
        return await self._complete(system, user)

    def _redact(self, text: str) -> str:
        """Servers quote a key that they reject. One as short as `x` is a placeholder."""
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text


def estimate_tokens(text: str) -> int:
    return len(text) // _CHARACTERS_PER_TOKEN + 1


def _content(completion: Any) -> str:
    """The SDK does not check a body against its types."""
    try:
        content = completion.choices[0].message.content
    except (AttributeError, LookupError, TypeError):
        return ""
    # A lone surrogate could be neither saved nor sent back.
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""
