"""Shell. Every check is a shell command, so `change/commands.py` reads it whatever the project's language."""

from sayso.languages.language import Language
from sayso.languages.syntax.vocabulary import Vocabulary


class Shell(Language):
    name = "shell"
    extensions = (".sh", ".bash", ".bats")
    script_extensions = (".sh",)
    vocabulary = Vocabulary(program_inputs={"$1", "${1", "$@", "$*", "read "})
    interpreters = ("bats",)
    linters = ("shellcheck",)
    linter_settings = {"shellcheck": (".shellcheckrc",)}
    suppressions = {"line": r"#\s*shellcheck\s+disable[^\r\n]*"}
    steering_variables = ("PATH", "IFS", "BASH_ENV")


LANGUAGE = Shell()
