"""Stands in for `claude` and `codex`, by the name that it is run under. It prints what the real ones do."""

import json
import os
import sys
import time

program, arguments = os.path.basename(sys.argv[0]), sys.argv[1:]
home = os.environ["HOME"]
with open(f"{home}/script.json") as file:
    script = json.load(file)

if "status" in arguments:
    if program == "claude":
        print(json.dumps({"authMethod": "claude.ai" if script["subscribed"] else "api_key"}))
    else:
        print("Logged in using ChatGPT" if script["subscribed"] else "API key configured", file=sys.stderr)
    sys.exit()
if arguments == ["features", "list"]:
    print("hooks  stable  true\nshell_tool  stable  true")
    sys.exit()

step = script["steps"][len(script["runs"])]
run = {"arguments": arguments, "prompt": sys.stdin.read(), "env": dict(os.environ), "files": os.listdir()}
script["runs"].append(run)
with open(f"{home}/script.json", "w") as file:
    json.dump(script, file)

if "stall" in step:
    # The test sees the pipe close once this process and its child are both gone.
    os.open(step["stall"], os.O_WRONLY)
    os.fork()
    time.sleep(60)
if "crash" in step:
    sys.exit(step["crash"])
if program == "claude":
    usage = {"input_tokens": 70, "output_tokens": 20, "cache_read_input_tokens": 30}
    result = {
        "is_error": "error" in step,
        "result": step.get("error"),
        "structured_output": step.get("answer"),
    }
    print(json.dumps(result | {"usage": usage, "total_cost_usd": 0.25}))
elif "error" in step:
    print(json.dumps({"type": "turn.failed", "error": {"message": step["error"]}}))
else:
    item = {"type": "agent_message", "text": json.dumps(step["answer"])}
    usage = {"input_tokens": 100, "cached_input_tokens": 30, "output_tokens": 20}
    print("a line that is no event")
    print(json.dumps({"type": "item.completed", "item": item}))
    print(json.dumps({"type": "turn.completed", "usage": usage}))
