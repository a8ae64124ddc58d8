"""Java."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from sayso.languages import files
from sayso.languages.contexts import UserCache
from sayso.languages.language import Language


class Java(Language):
    name = "java"
    extensions = (".java",)
    interpreters = ("java",)
    tool_settings = (".gradle/gradle.properties", ".m2/settings.xml")
    network_errors = (r"\bUnknownHostException\b",)

    def seatbelt_variables(self, env: Mapping[str, str]) -> Mapping[str, str]:
        # The JVM calls the loopback ::ffff:127.0.0.1, which no profile can name. It also ignores TMPDIR.
        options = ["-Djava.net.preferIPv4Stack=true", f"-Djava.io.tmpdir={env['TMPDIR']}"]
        return {"JAVA_TOOL_OPTIONS": " ".join([*options, env.get("JAVA_TOOL_OPTIONS", "")]).strip()}

    def user_caches(self) -> Iterable[UserCache]:
        gradle = files.setting("GRADLE_USER_HOME", Path.home() / ".gradle")
        return [UserCache(gradle), UserCache(Path.home() / ".m2")]


LANGUAGE = Java()
