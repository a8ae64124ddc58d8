"""Files in the shape of Codex's rollouts."""

import json
import os
import time
import uuid


def write_rollout(home, prompt, cwd, *, written=None, **meta):
    """Gives the conversation's id and its file. `meta` replaces fields of the first record."""
    thread = str(uuid.uuid4())
    said = {"type": "item_completed", "item": {"type": "UserMessage", "content": [{"text": prompt}]}}
    records = [
        {"type": "session_meta", "payload": {"id": thread, "cwd": cwd and str(cwd), **meta}},
        {"type": "event_msg", "payload": said},
    ]
    path = (
        home / "sessions" / time.strftime("%Y/%m/%d", time.localtime(written)) / f"rollout-x-{thread}.jsonl"
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    if written:
        os.utime(path, (written, written))
    return thread, path
