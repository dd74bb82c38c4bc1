"""The one adapter to a model: any server with OpenAI's chat completions."""

import asyncio
import json
import os
from typing import Any, NamedTuple

import openai

from savescum.errors import InputError, SavescumError
from savescum.harness.strategist.replies import without_thoughts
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
_CUTS = ("length", "model_length", "content_filter")


class Reply(NamedTuple):
    text: str
    tokens: int  # of the prompt and the reply together
    cut_off: bool
    fault: str | None  # why there is no answer in it at all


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
            body = self._runner.run(asyncio.wait_for(self._complete(system, user), seconds))
        except openai.APIStatusError as error:
            kind = InputError if error.status_code in _OUR_FAULT else SavescumError
            detail = self._quote(str(error.body or ""))
            raise kind(f"the model's server said {error.status_code}: {detail}") from None
        except openai.APIError as error:
            raise SavescumError(
                f"no answer from the model's server: {self._quote(error.message)}"
            ) from None
        text, ending, counted = _read(body)
        text = self._redact(text)[-_LONGEST_REPLY:]
        fault = None
        if ending == "error" or not without_thoughts(text):
            fault = (
                "its tokens ran out before any answer: raise --reply-tokens"
                if ending == "length"
                else f"there is no text to use in: {self._quote(body) or 'an empty body'}"
            )
        return Reply(text, counted or estimate_tokens(system + user + text), ending in _CUTS, fault)

    def close(self) -> None:
        self._runner.run(self._client.close())
        self._runner.close()

    async def _complete(self, system: str, user: str) -> str:
        request: dict[str, Any] = {
            "model": self._settings.name,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
            self._limit_name: self._settings.reply_tokens,
        }
        try:
            response = await self._client.chat.completions.with_raw_response.create(**request)
            return str(response.text)
        except openai.BadRequestError as error:
            # Reasoning models refuse the old name, and some local servers know no other.
            if self._limit_name != "max_tokens" or "max_completion_tokens" not in error.message:
                raise
        self._limit_name = "max_completion_tokens"
        return await self._complete(system, user)

    def _quote(self, text: str) -> str:
        return " ".join(self._redact(text).split())[:300]

    def _redact(self, text: str) -> str:
        """Servers quote a key that they reject. One as short as `x` is a placeholder."""
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text


def estimate_tokens(text: str) -> int:
    return len(text) // _CHARACTERS_PER_TOKEN + 1


def _read(body: str) -> tuple[str, object, int]:
    """The text, why it ends there, and the tokens used. A 200 may come with any body at all."""
    try:
        completion = json.loads(body)
    except (ValueError, RecursionError):
        return "", None, 0
    text, ending, tokens = "", None, 0
    match completion:
        case {"choices": [{"message": dict(message)} as choice, *_]}:
            text, ending = _text_of(message.get("content")), choice.get("finish_reason")
    match completion:
        case {"usage": {"total_tokens": int(counted)}} if counted > 1:
            tokens = counted
    # A lone surrogate could be neither saved nor sent back.
    return text.encode(errors="replace").decode(), ending, tokens


def _text_of(content: object) -> str:
    match content:
        case str(text) | {"type": "text", "text": str(text)}:
            return text
        case list(chunks):
            return "".join(_text_of(chunk) for chunk in chunks if isinstance(chunk, dict))
    return ""
