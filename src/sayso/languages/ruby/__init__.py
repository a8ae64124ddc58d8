"""Ruby."""

from sayso.languages.language import Language


class Ruby(Language):
    name = "ruby"
    extensions = (".rb",)
    interpreters = ("ruby",)
    project_programs = ("rspec",)
    launchers = ("bundle exec",)
    publishing_logins = (".gem/credentials",)
    tool_settings = (".bundle/config", ".gemrc")
    login_lines = (r"^BUNDLE_\w+__\w+: .*:",)


LANGUAGE = Ruby()
