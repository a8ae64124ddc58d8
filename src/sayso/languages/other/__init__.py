"""Languages and tools that sayso knows only by their names. Their tests are read from JUnit XML."""

from sayso.languages.language import Language
from sayso.languages.syntax.vocabulary import Vocabulary


class Other(Language):
    name = "other"
    extensions = (".kt", ".scala", ".groovy", ".cs", ".swift", ".lua", ".pl")
    vocabulary = Vocabulary(program_inputs={"ARGV"})
    runner_settings = ("justfile",)
    recipe_files = ("justfile", "Justfile", "Taskfile.yml")
    build_folders = ("bin", "obj")
    interpreters = ("perl", "lua", "tclsh", "Rscript", "awk", "expect")
    linters = ("codespell",)
    linter_settings = {"codespell": (".codespell*",)}
    tool_settings = (".nuget/NuGet/NuGet.Config",)


LANGUAGE = Other()
