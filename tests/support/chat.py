"""An OpenAI-compatible server that does what a test tells it to."""

import json
import re
import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace

from support.http import QuietHandler, serving


def says(content, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}, {}


def fails(status, message, code=None, headers=()):
    return status, {"error": {"message": message, "code": code}}, dict(headers)


def laid_out(calculation, answer, middle="It is a count."):
    return (
        "1. Identifying the Relevant Information: The article gives the figures.\n"
        f"2. Interpreting the Numerical Information: {middle}\n"
        f"3. Choosing and Applying the Math Method: That makes {answer}.\n"
        f"Summary: math methods: {calculation}\nAnswer: {answer}"
    )


def good_teacher(prompt):
    calculation, answer = re.findall(r"#Calculation\n(.*)\n#Correct answer\n(.*)", prompt)[-1]
    return says(laid_out(calculation, answer, f"The operands are in {calculation}."))


@contextmanager
def chat_server():
    """It answers from `script` while that lasts, and then with `reply(prompt)`."""
    state = SimpleNamespace(
        script=[], reply=good_teacher, delay=0, requests=[], in_flight=0, peak=0, loaded=[]
    )
    lock = threading.Lock()

    class Handler(QuietHandler):
        def do_GET(self):
            self.send(200 if self.path == "/api/ps" else 404, json.dumps({"models": state.loaded}).encode())

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            prompt = body["messages"][-1]["content"]
            with lock:
                key = self.headers["Authorization"]
                state.requests.append(SimpleNamespace(body=body, prompt=prompt, key=key, at=time.time()))
                status, content, headers = state.script.pop(0) if state.script else state.reply(prompt)
                state.in_flight += 1
                state.peak = max(state.peak, state.in_flight)
            time.sleep(state.delay)
            with lock:
                state.in_flight -= 1
            text = content if isinstance(content, str) else json.dumps(content)
            self.send(status, text.encode(), {"Content-Type": "application/json"} | headers)

    with serving(Handler) as address:
        state.url = f"{address}/v1"
        state.options = ["--model", "teacher", "--base-url", state.url]
        yield state
