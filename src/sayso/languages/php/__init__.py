"""PHP."""

from sayso.languages.language import Language


class Php(Language):
    name = "php"
    extensions = (".php",)
    interpreters = ("php",)
    registry_logins = (".composer/auth.json", ".config/composer/auth.json")


LANGUAGE = Php()
