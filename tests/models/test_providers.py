"""Each provider's real SDK, against a loopback server that follows its protocol."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from pydantic import BaseModel

from fingerpost.core import limits
from fingerpost.core.chat import (
    Failure,
    ModelFailure,
    ModelRejected,
    Prompt,
    Reply,
    Request,
    ToolCall,
    Usage,
)
from fingerpost.core.errors import InputError
from fingerpost.core.sufficiency import Seen
from fingerpost.graders.sufficiency import SufficiencyJudge
from fingerpost.models.backoff import Backoff
from fingerpost.models.loop import Conversation, Stop, tool
from fingerpost.models.model import Model
from fingerpost.models.spend_limit import SpendLimit
from fingerpost.models.structured import ask
from tests.models.loopback import Ending, Error, ProviderServer, Raw
from tests.models.scripted import call, in_turn

HELLO = Request(system="Be brief.", messages=[Prompt("Hello")], temperature=0, max_tokens=99)
every_provider = pytest.mark.parametrize(
    "provider", ["anthropic", "openai", "openai-responses", "gemini"]
)


class Clock:
    def __init__(self):
        self.now = 0.0

    def sleep(self, seconds):
        self.now += seconds


class City(BaseModel):
    name: str


@pytest.fixture
def server(monkeypatch):
    with ProviderServer(lambda request: "Hi") as server:
        yield server.use(monkeypatch)


def model_saying(server, provider, *steps, name="test-model"):
    """A model whose server gives these answers in order, then repeats the last."""
    server.script = lambda request: steps[min(len(server.bodies), len(steps)) - 1]
    server.clock = clock = Clock()
    return Model(f"{provider}:{name}", backoff=Backoff(clock.sleep, lambda: clock.now))


def failure_of(model, request=HELLO):
    with pytest.raises(ModelFailure) as raised:
        model.complete(request)
    return raised.value


@every_provider
def test_a_reply_records_who_answered_what_was_sent_and_disjoint_usage(server, provider):
    usage = Usage(input=30, output=5, cache_read=70)
    model = model_saying(server, provider, Reply("Hi", usage=usage))

    assert model.complete(HELLO).text == "Hi"

    use = model.use()
    assert (use.calls, use.usage, use.answered_by) == (1, usage, ("test-model-0101",))
    assert use.settings["max_tokens"] == 99
    # Some versions of Anthropic's API take no temperature. What counts is what was sent.
    sent = "temperature" in json.dumps(server.bodies[0])
    assert ("temperature" in use.settings) == sent
    assert sent or provider == "anthropic"
    assert "Be brief." in json.dumps(server.bodies[0])


@every_provider
def test_a_tool_call_is_served_and_its_result_goes_back(server, provider):
    model = model_saying(server, provider, "")
    server.script = lambda request: in_turn(
        call("weather", name="Oslo"), f"It is {request.messages[-1].text}"
    )(request)
    weather = tool("weather", "Look it up.", City, lambda city: f"cold in {city.name}")
    talk = Conversation(model, "Help.", [weather])

    assert talk.run("Weather?") == Stop.COMPLETED
    assert talk.text == "It is cold in Oslo"


def test_gemini_gets_its_thought_signature_back(server):
    model = model_saying(server, "gemini", call("weather", name="Oslo"), "Cold")
    Conversation(model, "Help.", [tool("weather", "Look.", City, lambda _: "cold")]).run("?")

    assert server.bodies[1]["contents"][1]["parts"][0]["thoughtSignature"] == "c2lnbmVk"


@every_provider
def test_a_typed_question_is_answered(server, provider):
    model = model_saying(server, provider, {"name": "Oslo"})
    assert ask(model, "Name a city.", "Norway", City) == City(name="Oslo")


@every_provider
@pytest.mark.filterwarnings("error::UserWarning")
def test_the_sufficiency_judges_schema_is_taken_without_complaint(server, provider):
    model = model_saying(server, provider, {"quotes": ["Oslo"], "sufficient": True})
    assert SufficiencyJudge(model, "Where?").cite(Seen("", "Oslo", 0)) == ["Oslo"]


@every_provider
def test_a_429_is_tried_again_after_its_retry_after(server, provider):
    model = model_saying(server, provider, Error(429, "rate", {"Retry-After": "7"}), "Hi")

    assert model.complete(HELLO).text == "Hi"
    assert (server.clock.now, len(server.bodies), model.use().calls) == (7, 2, 1)


@every_provider
def test_a_passing_5xx_is_tried_again(server, provider):
    model = model_saying(server, provider, Error(500), Error(529), "Hi")
    assert model.complete(HELLO).text == "Hi"


@every_provider
def test_a_lasting_5xx_is_an_outage_and_the_sdk_adds_no_retries_of_its_own(server, provider):
    failure = failure_of(model_saying(server, provider, Error(503)))

    assert (failure.kind, len(server.bodies)) == (Failure.OUTAGE, 5)
    assert "HTTP 503" in failure.detail


@every_provider
def test_a_body_that_breaks_off_is_tried_again(server, provider):
    model = model_saying(server, provider, Raw(b'{"id": ', promised=500), "Hi")
    assert model.complete(HELLO).text == "Hi"


@every_provider
@pytest.mark.parametrize(
    ("ending", "kind"), [("refusal", Failure.REFUSAL), ("truncated", Failure.TRUNCATED)]
)
def test_a_reply_that_ends_badly_is_a_typed_failure_that_is_still_billed(
    server, provider, ending, kind
):
    model = model_saying(server, provider, Ending(ending))
    failure = failure_of(model)

    assert (failure.kind, len(server.bodies)) == (kind, 1)
    assert failure.text == ("Well," if ending == "truncated" else "")
    assert model.use().usage == failure.usage != Usage()


@every_provider
@pytest.mark.parametrize(
    "body",
    [
        Raw(b"<html>Log in</html>", content_type="text/html"),
        Raw(b'{"id": '),
        Raw(b"{}"),
        Raw(b"[]"),
    ],
    ids=["html", "half", "empty", "list"],
)
def test_a_garbled_body_is_malformed(server, provider, body):
    assert failure_of(model_saying(server, provider, body)).kind == Failure.MALFORMED


@every_provider
def test_a_prompt_past_the_context_is_an_overflow(server, provider):
    failure = failure_of(model_saying(server, provider, Error(400, "overflow")))
    assert (failure.kind, len(server.bodies)) == (Failure.CONTEXT_OVERFLOW, 1)


def test_the_overflow_of_llama_cpp_is_recognised(server):
    error = {"code": 400, "message": "too long", "type": "exceed_context_size_error"}
    model = model_saying(server, "openai", Raw(json.dumps({"error": error}).encode(), 400))
    assert failure_of(model).kind == Failure.CONTEXT_OVERFLOW


@pytest.mark.parametrize(
    "said",
    [
        "Try to load the model with a larger context length, or provide a shorter input",
        "Reached context length of 4096 tokens with model (arch: qwen3)",
    ],
)
def test_the_overflow_of_lm_studio_is_recognised(server, said):
    model = model_saying(server, "openai", Raw(json.dumps({"error": said}).encode(), 400))
    assert failure_of(model).kind == Failure.CONTEXT_OVERFLOW


@pytest.mark.parametrize(
    "body",
    [
        {"error": {"code": 502, "message": "Provider returned error"}},
        {"error": {"code": 429, "message": "Rate limit exceeded"}},
        {"choices": [{"finish_reason": "error", "error": {"code": 503, "message": "Down"}}]},
    ],
)
def test_an_outage_that_is_sent_with_status_200_is_tried_again(server, body):
    model = model_saying(server, "openai", Raw(json.dumps(body).encode()), "Hi")
    assert model.complete(HELLO).text == "Hi"


def test_a_wrong_address_that_is_answered_with_status_200_is_named(server):
    wrong = Raw(b'{"error": "Unexpected endpoint or method."}')
    with pytest.raises(ModelRejected, match="Unexpected endpoint"):
        model_saying(server, "openai", wrong).complete(HELLO)


def test_a_local_server_is_not_asked_through_the_proxy(server, monkeypatch):
    with ProviderServer(lambda request: "The proxy") as proxy:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.env["ANTHROPIC_BASE_URL"])
        assert model_saying(server, "openai", "Hi").complete(HELLO).text == "Hi"


@pytest.mark.parametrize("arguments", ['{"url": "/é"}', {"url": "/é"}])
@pytest.mark.parametrize("more", [{}, {"id": None}, {"id": ""}, {"id": 0, "type": "function"}])
def test_a_compatible_servers_loose_tool_call_is_read(server, arguments, more):
    calls = [{"function": {"name": "fetch", "arguments": arguments}, **more}] * 2
    choice = {"message": {"role": "assistant", "tool_calls": calls}, "finish_reason": "tool_calls"}
    usage = {"prompt_tokens": 7, "completion_tokens": 2, "total_tokens": 9}
    body = {"model": "test-model", "choices": [choice], "usage": usage}
    reply = model_saying(server, "openai", Raw(json.dumps(body).encode())).complete(HELLO)

    assert [(each.name, each.arguments) for each in reply.calls] == [("fetch", {"url": "/é"})] * 2
    assert len({each.id for each in reply.calls}) == 2 and reply.usage.total == 9


def test_a_reply_that_cannot_be_read_counts_against_the_limit(server, tmp_path):
    (tmp_path / "prices.json").write_text('{"test-model": {"input": 0, "output": 1000}}')
    server.script = lambda request: Raw(b"{}")
    model = Model("openai:test-model", SpendLimit(1, tmp_path / "prices.json"))

    assert failure_of(model).kind == Failure.MALFORMED
    assert model.spend_limit.spent == pytest.approx(0.099)


def test_an_abandoned_model_hangs_up_and_is_asked_nothing_more(server):
    asked, released = threading.Event(), threading.Event()
    server.script = lambda request: (asked.set(), released.wait(60), "Hi")[2]
    model = Model("openai:test-model")
    with ThreadPoolExecutor() as pool:
        try:
            under_way = pool.submit(model.complete, HELLO)
            assert asked.wait(30)
            model.abandon()
            assert isinstance(under_way.exception(20), ModelFailure)
        finally:
            released.set()
    with pytest.raises(ModelRejected):
        model.complete(HELLO)
    assert len(server.bodies) == 1


def test_a_server_that_silently_cuts_the_prompt_has_overflowed(server):
    model = model_saying(server, "openai", Reply("Hi", usage=Usage(input=2050, output=1)))
    failure = failure_of(model, replace(HELLO, messages=[Prompt("word " * 6000)]))
    assert failure.kind == Failure.CONTEXT_OVERFLOW


@every_provider
@pytest.mark.parametrize(
    ("error", "names"),
    [
        (Error(401, "key"), "_API_KEY"),
        (Error(403, "forbidden"), "test-model"),
        (Error(404, "model"), "test-model"),
        (Error(400, "request"), "Unsupported parameter"),
    ],
    ids=["key", "forbidden", "model", "request"],
)
def test_a_fatal_error_is_named_and_nothing_more_is_sent(server, provider, error, names):
    model = model_saying(server, provider, error)
    for _ in range(2):
        with pytest.raises(ModelRejected, match=names) as raised:
            model.complete(HELLO)

    assert len(server.bodies) == 1
    assert "test-key-123" not in str(raised.value)


@pytest.mark.parametrize(("provider", "status"), [("openai", 429), ("anthropic", 400)])
def test_an_empty_account_is_not_waited_for(server, provider, status):
    with pytest.raises(ModelRejected, match="out of quota"):
        model_saying(server, provider, Error(status, "quota")).complete(HELLO)


def test_one_rejected_request_does_not_end_a_run_that_works(server):
    model = model_saying(server, "openai", "Hi", Error(400, "request"), "Hi")
    model.complete(HELLO)

    assert failure_of(model).kind == Failure.MALFORMED
    assert model.complete(HELLO).text == "Hi"


def test_a_server_that_cannot_enforce_a_schema_is_asked_without_one(server):
    model = model_saying(server, "openai", Error(400, "request"), {"name": "Oslo"})
    for _ in range(2):
        assert ask(model, "Name a city.", "Norway", City).name == "Oslo"

    assert ["response_format" in body for body in server.bodies] == [True, False, False]


def test_broken_tool_arguments_reach_the_loop_as_none(server):
    broken = Reply(calls=(ToolCall("1", "weather", None),))
    assert model_saying(server, "openai", broken).complete(HELLO).calls[0].arguments is None


def test_a_temperature_that_the_model_does_not_take_is_not_recorded(server, recwarn):
    model = model_saying(server, "anthropic", "Hi", name="claude-opus-4-7")
    model.complete(HELLO)

    assert "temperature" not in server.bodies[0]
    assert model.use().settings == {"max_tokens": 99}
    assert not [warning for warning in recwarn if issubclass(warning.category, UserWarning)]


def test_a_lone_surrogate_in_a_page_can_be_sent(server):
    model = model_saying(server, "openai", "Hi")
    assert model.complete(replace(HELLO, messages=[Prompt("a \ud800 b")])).text == "Hi"


def test_a_server_that_is_not_there_is_an_outage(server, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        assert failure_of(model_saying(server, "openai", "Hi")).kind == Failure.OUTAGE


def test_a_proxy_that_cannot_be_used_is_named(server, monkeypatch):
    monkeypatch.setenv("all_proxy", "gopher://127.0.0.1:1")
    with pytest.raises(ModelRejected, match="proxy"):
        model_saying(server, "openai", "Hi").complete(HELLO)


@every_provider
def test_a_missing_key_is_named_before_any_call_but_a_dry_run_needs_none(provider, monkeypatch):
    for vendor in ("OPENAI", "ANTHROPIC", "GOOGLE", "GEMINI"):
        monkeypatch.delenv(f"{vendor}_API_KEY", raising=False)

    with pytest.raises(ModelRejected, match=f"{provider.split('-')[0].upper()}_API_KEY"):
        Model(f"{provider}:test-model")
    assert Model(f"{provider}:test-model", dry_run=True).use().calls == 0


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("gpt-4o", "Write openai:gpt-4o"),
        ("claude-haiku-4-5", "Write anthropic:claude-haiku-4-5"),
        ("ollama:llama3", "OPENAI_BASE_URL"),
        ("openai:", "openai:NAME"),
        ("", "openai:NAME"),
    ],
)
def test_a_model_without_a_known_provider_gets_advice(typed, advice):
    with pytest.raises(InputError, match=advice):
        Model(typed)


def test_a_name_keeps_its_own_colons_and_case():
    assert Model(" OpenAI:Qwen3:8b ", dry_run=True).name == "openai:Qwen3:8b"


@every_provider
def test_a_reply_that_trickles_is_given_up_at_the_time_limit(server, provider, monkeypatch):
    model = model_saying(server, provider, "Hi", Raw(b"{}", padded_for=3))
    model.complete(HELLO)
    monkeypatch.setattr(limits, "REPLY_SECONDS", 0.2)

    failure = failure_of(model)

    assert failure.kind is Failure.OUTAGE
    assert "no whole reply within 0.2 s" in failure.detail


@every_provider
def test_a_reply_past_the_size_limit_is_unusable_and_not_asked_for_again(server, provider):
    failure = failure_of(model_saying(server, provider, "x" * limits.REPLY_BYTES))

    assert (failure.kind, len(server.bodies)) == (Failure.MALFORMED, 1)
    assert "over the limit of 4 MB" in failure.detail
