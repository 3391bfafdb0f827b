"""What goes wrong between a client and OpenAI-compatible servers."""

import time
from email.utils import formatdate

import pytest

from numhg import Filler, InputError, NumhgError
from numhg.llm.server import api_key
from support import write_jsonl
from support.chat import fails, says
from support.news import FUND, made_up

KEY = "sk-made-up-for-this-test"


def ask(server, **options):
    return Filler("m", base_url=server.url, **options).fill(FUND["news"], FUND["masked headline"])


@pytest.mark.parametrize(
    "failure",
    [
        fails(401, "Incorrect API key"),
        fails(404, "The model does not exist"),
        fails(400, "Invalid model name passed in"),
        (400, {"detail": "Server is pinned to 'a'; requested 'b'."}, {}),
        fails(429, "You exceeded your current quota", "insufficient_quota"),
        fails(429, "Slow down", headers={"Retry-After": "3600"}),
        (200, "<html>a web page</html>", {}),
    ],
)
def test_what_would_fail_every_row_stops_the_job_after_one_request(numhg, server, tmp_path, failure):
    server.reply = lambda _: failure
    done = numhg("fill", write_jsonl(tmp_path / "in.jsonl", made_up(40)), "-o", "out.jsonl", *server.options)
    assert (done.status, len(server.requests), done.err.count("\n")) == (2, 1, 1)


def test_a_dated_retry_after_is_waited_for(server):
    until = int(time.time()) + 3
    server.script = [fails(429, "Slow down", headers={"Retry-After": formatdate(until, usegmt=True)})]
    server.reply = lambda _: says("Answer: 184")
    assert ask(server).ans == "184"
    assert server.requests[1].at >= until - 0.05


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(says("Answer: 18", "length"), "cut off"), (says(None), "empty"), ((200, {"choices": []}, {}), "empty")],
)
def test_a_cut_or_empty_reply_is_no_answer(server, reply, cause):
    server.reply = lambda _: reply
    with pytest.raises(NumhgError, match=cause):
        ask(server)


def test_one_token_limit_is_sent_and_it_is_the_one_that_the_model_takes(server):
    server.script = [
        fails(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        fails(400, "Unsupported value: 'temperature' does not support 0 with this model."),
        says("Answer: 184"),
    ]
    assert ask(server).ans == "184"
    sent = [{k: v for k, v in r.body.items() if k not in ("model", "messages")} for r in server.requests]
    assert (sent[0], sent[2]) == ({"max_tokens": 512, "temperature": 0}, {"max_completion_tokens": 512})


def test_each_sample_is_its_own_request_in_one_user_turn(server):
    server.reply = lambda _: says("Answer: 184")
    ask(server, samples=5)
    assert sorted(r.body["temperature"] for r in server.requests) == [0, 0.7, 0.7, 0.7, 0.7]
    assert all(
        "n" not in r.body and [m["role"] for m in r.body["messages"]] == ["user"] for r in server.requests
    )


def test_a_row_that_is_too_long_fails_alone(server):
    server.script = [fails(400, "This model's maximum context length is 512 tokens")]
    server.reply = lambda _: says("Answer: 184")
    results = Filler("m", base_url=server.url, concurrency=1).fill_many([(FUND["news"], "$____K")] * 2)
    assert [isinstance(result, NumhgError) for result in results] == [True, False]


def test_the_key_is_sent_and_reaches_no_file_or_message(numhg, server, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.script = [
        says(f"Your key is {KEY}"),
        fails(400, f"Bad request from {KEY}"),
        fails(401, f"Revoked: {KEY}"),
    ]
    write_jsonl(tmp_path / "in.jsonl", made_up(3))
    done = numhg("fill", "in.jsonl", "-o", "out.jsonl", "--concurrency", 1, *server.options)
    assert server.requests[0].key == f"Bearer {KEY}" and "Revoked: [key]" in done.err
    assert KEY not in done.err + "".join(path.read_text() for path in tmp_path.iterdir())


def test_the_openai_key_is_not_offered_to_other_hosts(monkeypatch):
    for name in ("NUMHG_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert (api_key("https://api.openai.com/v1"), api_key("https://models.example/v1")) == (KEY, "")
    monkeypatch.setenv("NUMHG_API_KEY", "other")
    assert api_key("https://models.example/v1") == "other"


@pytest.mark.parametrize(
    "address", ["localhost:8000", "http://me:secret@localhost/v1", "http://localhost/?key=secret"]
)
def test_a_bad_address_is_refused_without_being_repeated(address):
    with pytest.raises(InputError) as refusal:
        Filler("m", base_url=address)
    assert "secret" not in str(refusal.value)


def test_refusals_of_every_row_stop_the_job(numhg, server, tmp_path):
    server.reply = lambda _: fails(400, "Your credit balance is too low")
    done = numhg(
        "distill", write_jsonl(tmp_path / "in.jsonl", made_up(20)), "-o", "out.jsonl", *server.options
    )
    assert (done.status, len(server.requests)) == (2, 3)


def test_a_rerun_asks_only_for_the_rows_that_failed(numhg, server, tmp_path):
    server.script, server.reply = (
        [says("Answer: 1"), says("Answer: 1", "length")],
        lambda _: says("Answer: 1"),
    )
    command = ["fill", write_jsonl(tmp_path / "in.jsonl", made_up(6)), "-o", "out.jsonl", *server.options]
    assert [numhg(*command).status, numhg(*command).status, len(server.requests)] == [1, 0, 7]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


WRONG = "Perhaps the boat.\nSummary: math methods: Copy(12)\nAnswer: 12\nNo."


@pytest.mark.parametrize(
    "content",
    [
        *(f"<{tag}>{WRONG}</{tag}>\nAnswer: 184" for tag in ("think", "thinking", "thought", "reasoning")),
        f"[THINK]{WRONG}[/THINK]Answer: 184",
        f"{WRONG}</think>Answer: 184",
        f"<|channel|>analysis<|message|>{WRONG}<|end|><|channel|>final<|message|>184",
        r"It was 12 before. Now: $\boxed{\$184{,}000}$",
        r"The final answer is $\boxed{184\,000 \text{ dollars}}$",
        r"Answer: $184,\!000$",
        [
            {"type": "thinking", "thinking": [{"type": "text", "text": WRONG}]},
            {"type": "text", "text": "Answer: 1"},
            {"type": "reasoning", "text": WRONG},
            {"type": "text", "text": "84"},
        ],
    ],
)
def test_thought_parts_and_latex_do_not_hide_the_answer(server, content):
    server.script = [says(content)]
    assert ask(server).ans == "184"


@pytest.mark.parametrize(
    "spent",
    [
        says("", "length"),
        says(f"<think>{WRONG}", "length"),
        says(WRONG, "length"),
        fails(400, "model output limit was reached"),
    ],
)
def test_a_model_that_thinks_gets_room_for_it_and_keeps_it(server, spent):
    server.reply = lambda _: says("Answer: 184") if server.requests[-1].body["max_tokens"] > 3000 else spent
    results = Filler("m", base_url=server.url, concurrency=1).fill_many([(FUND["news"], "$____K")] * 2)
    assert [result.ans for result in results] == ["184", "184"]
    assert [r.body["max_tokens"] for r in server.requests] == [512, 2048, 8192, 8192]


def test_more_room_for_thought_keeps_within_the_context(server):
    def reply(_):
        limit = server.requests[-1].body["max_tokens"]
        if limit > 8000:
            return fails(400, "this model's maximum context length is 8192 tokens")
        return says("Answer: 184") if limit > 2500 else says("", "length")

    server.reply = reply
    assert Filler("m", base_url=server.url).fill(FUND["news"], "$____K").ans == "184"


def test_a_reply_that_filled_the_context_is_not_asked_for_again(server):
    def reply(_):
        written = min(server.requests[-1].body["max_tokens"], 1900)
        return 200, says(WRONG, "length")[1] | {"usage": {"completion_tokens": written}}, {}

    server.reply = reply
    with pytest.raises(NumhgError, match="cut off"):
        ask(server)
    assert [r.body["max_tokens"] for r in server.requests] == [512, 2048]


def test_endless_thought_ends(server):
    server.reply = lambda _: says("", "length")
    with pytest.raises(NumhgError, match="cut off"):
        ask(server)
    assert server.requests[-1].body["max_tokens"] == 32_768


@pytest.mark.parametrize(
    ("sentences", "read", "context", "sound"),
    [
        (200, 2048, 2048, False),
        (200, 2045, 2048, False),  # the reply pushed the opening out
        (200, 2048, None, False),
        (340, 2050, 4096, False),
        (200, 2048, 8192, True),
        (200, 2050, 4096, True),
        (200, 1900, None, True),
        (900, 2500, 8192, False),
    ],
)
def test_a_reply_to_a_prompt_that_ollama_cut_is_no_answer(server, sentences, read, context, sound):
    counts = {"usage": {"prompt_tokens": read, "completion_tokens": 10}, "system_fingerprint": "fp_ollama"}
    server.script = [(200, says("Answer: 184")[1] | counts, {})]
    server.loaded = [{"name": "m:latest", "context_length": context}] if context else []
    news = FUND["news"] + " Neighbours applauded the crews." * sentences
    (result,) = Filler("m", base_url=server.url).fill_many([(news, "$____K")])
    assert result.ans == "184" if sound else "OLLAMA_CONTEXT_LENGTH" in str(result)


def test_a_teachers_settings_reach_the_server_and_its_limit_holds(numhg, server, tmp_path):
    command = ["distill", write_jsonl(tmp_path / "in.jsonl", made_up(1)), "-o", "o.jsonl", *server.options]
    server.script = [says("", "length")]
    numhg(*command, "--temperature", 0.9, "--max-tokens", 77, "--extra", '{"top_k": 5}')
    sent = [(r.body["temperature"], r.body["max_tokens"], r.body["top_k"]) for r in server.requests]
    assert sent == [(0.9, 77, 5)] * 2
    for extra, cause in (("top_k=5", "JSON object"), ("[5]", "dictionary"), ('{"stream": true}', "stream")):
        assert cause in numhg(*command, "--extra", extra).err
