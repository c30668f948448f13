"""One attempt at a provider. The SDKs are asynchronous, and that stays inside this module."""

import asyncio
import json
import threading
import warnings
from collections.abc import AsyncIterator
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import replace
from functools import cache, partial
from typing import Any

import httpx2
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import UnsupportedSettingWarning
from pydantic_ai.messages import ModelResponse

from fingerpost.core import limits
from fingerpost.core.chat import Failure, ModelFailure, Reply, Request, Setting
from fingerpost.models import clients, translate
from fingerpost.models.allowed import Allowed, ignores_temperature
from fingerpost.models.backoff import Outage
from fingerpost.models.compatible import ForgivingClient, refuse_a_cut_prompt
from fingerpost.models.faults import classify
from fingerpost.models.names import ModelName

#: A proxy that the environment names cannot reach this machine's loopback, and would see the key.
_DIRECT = dict.fromkeys(("all://localhost", "all://127.0.0.1", "all://[::1]"))
_SETTINGS = {
    "temperature": "temperature",
    "max_tokens": "max_tokens",
    "max_completion_tokens": "max_tokens",
    "max_output_tokens": "max_tokens",
    "maxOutputTokens": "max_tokens",
}
#: The settings of the call that this task is making, as they went over the wire.
_sent: ContextVar[dict[str, Setting]] = ContextVar("sent")
_IGNORED = "Gemini 3 and later ignore it"


class Remote:
    """A `Chat` that tries once, and again only without a setting that the provider refused."""

    def __init__(self, model: ModelName) -> None:
        # We offer every model the same settings, and record those that it was really sent.
        warnings.filterwarnings("ignore", category=UnsupportedSettingWarning)
        warnings.filterwarnings("ignore", message="Sampling parameters", module="pydantic_ai")
        self._model = model
        self._compatible = model.is_compatible_endpoint
        http = (ForgivingClient if self._compatible else httpx2.AsyncClient)(
            timeout=httpx2.Timeout(limits.REPLY_SECONDS, connect=10),
            mounts=_DIRECT,
            limits=httpx2.Limits(max_connections=None),
            event_hooks={"request": [_note_settings], "response": [_limit_size]},
        )
        self._sdk = cache(partial(clients.build, model, http))
        self._loop = _event_loop()
        self._under_way: set[Future[Any]] = set()
        profile = self._sdk(renames_cap=False).profile
        self._allowed = Allowed(bool(profile.get("supports_json_schema_output")))
        if ignores_temperature(model.name):
            self._allowed = self._allowed.leaving_out("temperature", _IGNORED)
        self._learning = threading.Lock()
        #: The settings that were wanted and took no effect, each with the reason.
        self.not_applied: dict[str, str] = {}

    @property
    def name(self) -> str:
        return str(self._model)

    def complete(self, request: Request) -> Reply:
        allowed, refusals = self._allowed, ""
        while True:
            try:
                response, sent = self._send(allowed.capped(request), allowed)
                break
            except ModelFailure as refusal:
                if not (fewer := allowed.after(refusal, request)):
                    raise
                allowed, refusals = fewer, f"{refusals} {refusal.detail}"
        # An alias such as gemini-flash-latest shows what it is only once it has answered.
        if ignores_temperature(response.model_name or ""):
            allowed = allowed.leaving_out("temperature", _IGNORED)
            sent.pop("temperature", None)
        self._learn(allowed, refusals, request, sent)
        try:
            reply = replace(translate.reply(response), settings=sent)
            if self._compatible:
                refuse_a_cut_prompt(request, reply)
        except ModelFailure as failure:
            failure.settings = sent
            raise
        return reply

    def hang_up(self) -> None:
        for call in list(self._under_way):
            call.cancel()

    def _learn(
        self, taken: Allowed, refusals: str, request: Request, sent: dict[str, Setting]
    ) -> None:
        with self._learning:
            self._allowed = self._allowed.learning(taken, refusals)
            lost = dict(taken.without)
            if request.temperature is None:
                lost.pop("temperature", None)
            elif "temperature" not in sent:
                lost.setdefault("temperature", "this model takes none")
            if taken.capped(request) != request:
                lost["max_tokens"] = f"the provider refused {request.max_tokens:,}, so it was lower"
            self.not_applied = lost | self.not_applied

    def _send(self, request: Request, allowed: Allowed) -> tuple[ModelResponse, dict[str, Setting]]:
        sdk, sent = self._sdk(renames_cap=allowed.renames_cap), dict[str, Setting]()
        parameters = translate.parameters(request, enforce_schema=allowed.enforces_schema)
        messages = translate.messages(request)

        async def call() -> ModelResponse:
            _sent.set(sent)
            return await model_request(
                sdk,
                messages,
                model_settings=translate.settings(request, allowed.without),
                model_request_parameters=parameters,
                instrument=False,
            )

        # The client's own timeout starts again at each byte, and some gateways keep sending spaces.
        timed = asyncio.wait_for(call(), limits.REPLY_SECONDS)
        self._under_way.add(answer := asyncio.run_coroutine_threadsafe(timed, self._loop))
        try:
            return answer.result(), sent
        except TimeoutError:
            said = f"no whole reply within {limits.REPLY_SECONDS} s"
            raise Outage(said, maybe_billed=True) from None
        except Exception as error:  # on a garbled body the SDKs raise anything at all
            raise _our_own(error) or classify(error, self._model) from error
        finally:
            self._under_way.discard(answer)


async def _note_settings(request: httpx2.Request) -> None:
    body = json.loads(request.content or b"{}")
    for field, value in body.get("generationConfig", body).items():
        if field in _SETTINGS and value is not None:
            _sent.get()[_SETTINGS[field]] = value


async def _limit_size(response: httpx2.Response) -> None:
    if isinstance(response.stream, httpx2.AsyncByteStream):
        response.stream = _LimitedStream(response.stream)


class _LimitedStream(httpx2.AsyncByteStream):
    """A server may ignore the cap on tokens, or be no model's at all."""

    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > limits.REPLY_BYTES:
                said = f"the reply is over the limit of {limits.REPLY_BYTES // limits.MB} MB"
                raise ModelFailure(Failure.MALFORMED, said, maybe_billed=True)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


def _our_own(error: BaseException | None) -> ModelFailure | None:
    """An SDK wraps what a stream raises, and would have it taken for a lost connection."""
    while error is not None and not isinstance(error, ModelFailure):
        error = error.__cause__
    return error


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="fingerpost-models", daemon=True).start()
    return loop
