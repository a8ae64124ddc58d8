"""The settings. Each description is a row of the config reference."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

# Set where an agent starts the judgement itself. An install of what it wrote must not get it the network.
CALLED_BY_AGENT = "SAYSO_CALLED_BY_AGENT"

Port = Annotated[int, Meta(ge=1, le=65535)]
Text = Annotated[str, Meta(min_length=1)]


class Section(Struct, kw_only=True, forbid_unknown_fields=True, rename="camel", omit_defaults=True):
    pass


class HarnessConfig(Section, kw_only=True):
    name: Annotated[Text, Meta(description="`codex`, `claude`, or any name for a `command`.")]
    default: Annotated[bool, Meta(description="Use it when no harness is named.")] = False
    default_model: Annotated[str | None, Meta(description="The model when none is named.")] = None
    profile: Annotated[str | None, Meta(description="A Codex profile.")] = None
    command: Annotated[list[str], Meta(description="Any other program, with its arguments.")] = []
    args: Annotated[list[str], Meta(description="Added to an interactive launch only.")] = []


class ReviewConfig(Section):
    critic: Annotated[str | None, Meta(description="The harness that finds faults.")] = None
    validator: Annotated[str | None, Meta(description="The harness that rules on them.")] = None
    web: Annotated[bool, Meta(description="Let the validator check outside facts on the web.")] = False
    ignore: Annotated[list[str], Meta(description="Paths that may change during a read-only turn.")] = field(
        default_factory=lambda: [".idea/", ".vs/", ".vscode/", "*.swp", ".DS_Store"]
    )


class WorktreeConfig(Section):
    copy: Annotated[list[Text], Meta(description="Ignored files or globs to copy into a worktree.")] = []
    setup: Annotated[
        str | None, Meta(description="Makes a new worktree usable; found from the lock file by default.")
    ] = None


class Grants(Section):
    write: Annotated[list[Text], Meta(description="More paths that agents and checks may write.")] = []
    ports: Annotated[list[Port], Meta(description="Ports on the host's loopback that they may reach.")] = []
    sockets: Annotated[list[Text], Meta(description="Unix sockets that they may reach.")] = []
    env: Annotated[list[Text], Meta(description="Secret-looking variables that checks may read.")] = []
    network: Annotated[bool, Meta(description="Allow the whole network.")] = False
    unconfined: Annotated[bool, Meta(description="Run checks with no sandbox; each verdict says so.")] = False


class GitHubConfig(Section):
    repos: Annotated[list[Text], Meta(description="Repositories to poll, as `owner/name`.")] = []
    labels: Annotated[list[Text], Meta(description="An issue needs all of these.")] = field(
        default_factory=lambda: ["sayso"]
    )
    api_url: Annotated[str, Meta(description="The REST API's address.")] = "https://api.github.com"


class Config(Section):
    harnesses: Annotated[
        list[HarnessConfig], Meta(description="The agents; by default, those found on PATH.")
    ] = []
    checks: Annotated[
        list[Text], Meta(description="Suites that guard every run, beside the project's own test command.")
    ] = []
    protect: Annotated[list[Text], Meta(description="Paths or globs that must not change.")] = []
    build: Annotated[
        str | Literal[False] | None,
        Meta(description="Runs before the checks. By default, one is found where they need it; or `false`."),
    ] = None
    backup_limit: Annotated[
        int, Meta(ge=0, description="Megabytes of ignored and large files that are backed up for undo.")
    ] = 1000
    challenger: Annotated[
        Text | bool | None,
        Meta(description="The harness that challenges all work, or `false`; by default, the worker's own."),
    ] = None
    review: ReviewConfig = field(default_factory=ReviewConfig)
    worktree: WorktreeConfig = field(default_factory=WorktreeConfig)
    sandbox: Grants = field(default_factory=Grants)
    notify: Annotated[
        list[Text], Meta(description="Apprise URLs for questions and verdicts; `${NAME}` is a variable.")
    ] = []
    queue: Annotated[str | None, Meta(description="A `postgresql://` URL that workers share.")] = None
    host: Annotated[
        Literal["headless", "tmux"], Meta(description="How the agents of GitHub items are run.")
    ] = "headless"
    github: GitHubConfig = field(default_factory=GitHubConfig)
