"""C and C++."""

from collections.abc import Mapping

from sayso.languages.contexts import Caches
from sayso.languages.language import Language


class Cpp(Language):
    name = "cpp"
    extensions = (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx")

    def cache_variables(self, caches: Caches) -> Mapping[str, str]:
        return {"CCACHE_DIR": str(caches.own / "ccache")}


LANGUAGE = Cpp()
