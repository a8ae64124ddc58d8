"""A scripted model on loopback, for the real agent programs.

It speaks OpenAI's Responses API (for Codex) and Anthropic's Messages API (for Claude Code). Each request
takes the next step of the script. A step is one of:

    "text"                  the final message
    {"outcome": "done"}     the final answer, given the way that the program expects one for its schema
    Shell("make test")      a command, which the program runs in its own sandbox
    Tool("Write", {...})    any other tool call; an MCP tool is Tool("mcp__SERVER__TOOL", {...}) for both
    Error(429, "slow down") an HTTP error
    Hang()                  no reply; `hanging` is set once the program waits for it
    a function              called with the Request, and returns one of the above

Every reply counts as USAGE. Like the real services, the server refuses a schema that is not strict.
"""

import json
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple

from sayso.model.agent import Usage

USAGE = Usage(input=900, cached=100, output=40)
_ids = count(1)


class Shell(NamedTuple):
    command: str


class Tool(NamedTuple):
    name: str
    arguments: dict


class Error(NamedTuple):
    status: int
    message: str = "scripted error"
    type: str = "api_error"
    fields: tuple = ()  # more pairs for the error's body
    headers: tuple = ()


class Hang:
    pass


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


class Request(NamedTuple):
    """What a program sent, read the same way for both APIs."""

    body: dict

    @property
    def history(self):
        return self.body.get("input") or self.body.get("messages") or []

    @property
    def text(self):
        """All the text of the conversation so far."""
        return "\n".join(_strings(self.history))

    @property
    def prompt(self):
        """The last thing that the user said."""
        said = [_blocks(item) for item in self.history if item.get("role") == "user"]
        return [block["text"] for blocks in said for block in blocks if "text" in block][-1]

    @property
    def tool_output(self):
        """What the last tool call gave."""
        items = [each for item in self.history for each in (item, *_blocks(item))]
        results = [each for each in items if each.get("type") in ("function_call_output", "tool_result")]
        return "\n".join(_strings(results[-1].get("output") or results[-1].get("content")))

    @property
    def model(self):
        return self.body["model"]

    @property
    def effort(self):
        return (self.body.get("reasoning") or self.body.get("output_config") or {}).get("effort")

    @property
    def tools(self):
        """The tools on offer, by name."""
        offered = [*self.body.get("tools", []), *(t for item in self.history for t in item.get("tools", []))]
        inner = [each for tool in offered for each in tool.get("tools", [])]
        return {tool.get("name") or tool["type"]: tool for tool in offered + inner}

    @property
    def schema(self):
        for_codex = self.body.get("text", {}).get("format", {}).get("schema")
        return for_codex or self.tools.get("StructuredOutput", {}).get("input_schema")


def _blocks(item):
    content = item.get("content") or []
    return [{"text": content}] if isinstance(content, str) else content


def schema_fault(schema, root=True):
    """Why a provider would refuse this schema, or None."""
    if root and schema.get("type") != "object":
        return "the root must be an object"
    if "default" in schema:
        return "'default' is not permitted"
    if not schema.keys() & {"type", "anyOf", "$ref"}:
        return "a schema must have a 'type'"
    properties = schema.get("properties", {})
    if schema.get("type") == "object":
        if schema.get("additionalProperties") is not False:
            return "'additionalProperties' must be false"
        if set(schema.get("required", [])) != set(properties):
            return "'required' must name every property"
    inner = [*properties.values(), *schema.get("anyOf", []), *schema.get("$defs", {}).values()]
    inner += [schema["items"]] if "items" in schema else []
    return next(filter(None, (schema_fault(each, root=False) for each in inner)), None)


def _responses_events(step, request):
    name = f"scripted_{next(_ids)}"
    if isinstance(step, Shell):
        step = Tool("exec_command", {"cmd": step.command, "login": False, "yield_time_ms": 30000})
    if isinstance(step, Tool) and step.name == "tool_search":
        item = {
            "type": "tool_search_call",
            "call_id": name,
            "execution": "client",
            "arguments": step.arguments,
        }
    elif isinstance(step, Tool):
        space, _, tool = step.name.rpartition("__")
        item = {
            "type": "function_call",
            "call_id": name,
            "name": tool,
            "arguments": json.dumps(step.arguments),
        }
        item |= {"namespace": space} if space else {}
    else:
        text = step if isinstance(step, str) else json.dumps(step)
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    usage = {
        "input_tokens": USAGE.input + USAGE.cached,
        "input_tokens_details": {"cached_tokens": USAGE.cached},
        "output_tokens": USAGE.output,
        "total_tokens": USAGE.total,
    }
    yield {"type": "response.created", "response": {"id": name}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": name, "usage": usage}}


def _messages_events(step, request):
    name = f"scripted_{next(_ids)}"
    if isinstance(step, Shell):
        step = Tool("Bash", {"command": step.command})
    if isinstance(step, dict):
        step = Tool("StructuredOutput", step) if request.schema else json.dumps(step)
    if isinstance(step, Tool):
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": step.name, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
    else:
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    usage = {"input_tokens": USAGE.input, "cache_read_input_tokens": USAGE.cached, "output_tokens": 1}
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": request.model}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": USAGE.output}}
    yield {"type": "message_stop"}


_APIS = {"/v1/responses": _responses_events, "/v1/messages": _messages_events}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        api = _APIS.get(self.path.partition("?")[0])
        request = api and Request(json.loads(body))
        step = self.server.next_step(request) if api else Error(404, "no such path")
        if isinstance(step, Hang):
            self.server.hanging.set()
            self.server.closing.wait()
        elif isinstance(step, Error):
            error = {"type": step.type, "code": step.type, "message": step.message, **dict(step.fields)}
            self._send(
                step.status, "application/json", json.dumps({"type": "error", "error": error}), step.headers
            )
        else:
            events = (f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in api(step, request))
            self._send(200, "text/event-stream", "".join(events))

    def _send(self, status, kind, text, headers=()):
        body = text.encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            for name, value in headers:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    """A context manager. `otherwise` is the step that answers once the script has run out.

    A challenger finds nothing, outside the script and `requests`, unless `scripts_challenges` is set.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.steps = deque()
        self.otherwise = Error(400, "the script has no step left")
        self.scripts_challenges = False
        self.hanging = threading.Event()
        self.closing = threading.Event()

    def script(self, *steps):
        """Add steps to the script."""
        self.steps.extend(steps)

    def next_step(self, request):
        if not request.tools:  # a program's own chore, such as naming the conversation
            return "scripted"
        if not self.scripts_challenges and "tests" in (request.schema or {}).get("properties", ()):
            return {"command": "", "files": [], "tests": []}
        self.requests.append(request)
        if request.schema and (fault := schema_fault(request.schema)):
            return Error(400, f"Invalid schema: {fault}", "invalid_request_error")
        step = self.steps.popleft() if self.steps else self.otherwise
        return step(request) if callable(step) else step

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
