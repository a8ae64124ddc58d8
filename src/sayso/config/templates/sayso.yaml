# Every key is optional. `sandbox`, `notify`, `github`, `queue`, `host` and a harness's `command`, `args`
# and `profile` count only after `sayso trust`, so that a cloned repository cannot grant itself anything.

# The agents. Without this key, sayso finds codex and claude on PATH.
# harnesses:
#   - {name: codex, default: true, defaultModel: gpt-5.5}
#   - claude
#   - {name: mine, command: [python, my_agent.py]}

# Checks that guard every run, beside the project's test command, which sayso finds.
# checks: [pytest -q]

# Paths that no run may change.
# protect: [".github/**"]

# Who tries to break finished work with tests. By default, the worker's own program; `false` saves that turn.
# challenger: claude

# Who finds faults, and who rules on them.
# review: {critic: codex, validator: claude}

# What makes a new worktree usable, and what must run before the checks. Found from the lock file by default.
# worktree: {copy: [.env], setup: npm ci}
# build: npm run build

# What agents and checks may reach beyond their tree.
# sandbox: {write: [], ports: [5432], sockets: [], env: [DATABASE_URL], network: false}

# Where questions and verdicts are sent: any apprise URL.
# notify: ["${SLACK_WEBHOOK}"]
