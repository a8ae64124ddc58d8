"""Java."""

from collections.abc import Iterable
from pathlib import Path

from sayso.languages import files
from sayso.languages.contexts import UserCache
from sayso.languages.language import Language


class Java(Language):
    name = "java"
    extensions = (".java",)
    interpreters = ("java",)
    tool_settings = (".gradle/gradle.properties", ".m2/settings.xml")

    def user_caches(self) -> Iterable[UserCache]:
        gradle = files.setting("GRADLE_USER_HOME", Path.home() / ".gradle")
        return [UserCache(gradle), UserCache(Path.home() / ".m2")]


LANGUAGE = Java()
