"""The command line inside the test's own process, for commands that only read and write files."""

import sys

from pqcycles import cli
from support import strict_json


class QuickCli:
    def __init__(self, folder, capsys, monkeypatch):
        self.folder, self._capsys, self._patch = folder, capsys, monkeypatch
        monkeypatch.chdir(folder)

    def run(self, *arguments, status=0):
        self._patch.setattr(sys, "argv", ["pqcycles", *map(str, arguments)])
        found = cli.run()
        printed = self._capsys.readouterr()
        assert found == status, printed.out + printed.err
        return printed

    def text(self, *arguments):
        return self.run(*arguments).out

    def rows(self, *arguments):
        return strict_json(self.text(*arguments, "--format", "json"))

    def error(self, *arguments):
        printed = self.run(*arguments, status=2)
        assert printed.out == ""
        return printed.err

    def write(self, name, content):
        data = content if isinstance(content, bytes) else content.encode()
        (self.folder / name).write_bytes(data)
        return name

    @property
    def saved(self):
        return sorted(self.folder.glob("results/*/*.json"))
