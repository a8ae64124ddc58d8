"""A bare remote, and a maintainer who works on it from a clone of their own."""

from tests.support.loop import with_remote


class Maintainer:
    def __init__(self, project):
        self.project, self.remote = project, with_remote(project)
        self.clone = project.folder / "maintainer"
        project.git("clone", "-q", self.remote, self.clone)

    def git(self, *arguments):
        return self.project.git(*arguments, cwd=self.clone)

    def read(self, branch, path):
        return self.project.git("show", f"{branch}:{path}", cwd=self.remote)

    def log(self, branch, base="main"):
        return self.project.git("log", "--format=%s", f"{base}..{branch}", cwd=self.remote).splitlines()

    @property
    def branches(self):
        return self.project.git("for-each-ref", "--format=%(refname:short)", cwd=self.remote).split()

    def _switch(self, branch):
        self.git("fetch", "-q")
        self.git("switch", "-qC", "work", f"origin/{branch}")

    def commit(self, branch, files, message="By hand"):
        self._switch(branch)
        self.project.write({self.clone / name: text for name, text in files.items()})
        self.git("add", "-A")
        self.git("commit", "-qm", message)
        self.git("push", "-q", "origin", f"HEAD:{branch}")

    def merge(self, branch, squash=False):
        """As the button does. The squash keeps none of the messages."""
        self._switch("main")
        self.git("merge", "-q", "--no-commit", "--squash" if squash else "--no-ff", f"origin/{branch}")
        self.git("commit", "-qm", "Merged")
        self.git("push", "-q", "origin", "HEAD:main")
