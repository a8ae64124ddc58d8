"""The commands of a CMakeLists.txt that build and register tests."""

import re
from difflib import SequenceMatcher

from sayso.languages.reach import Reach
from sayso.parsing.words import words_of

# CMake has no grammar here. A command runs from the start of a line to the start of the next command.
_COMMAND_START = re.compile(r"(?m)^(?=[ \t]*\w+[ \t]*\()")
_BLOCK = re.compile(r"(?i)\s*(?:end)?(?:if|else|elseif|foreach|while|function|macro|block)\s*\(")
_TEST_WORDS = {"test", "tests", "testing", "gtest", "gmock", "googletest", "ctest", "unittest", "unittests"}


def _is_for_tests(command: str) -> bool:
    return not _TEST_WORDS.isdisjoint(words_of(re.sub("#.*", "", command)))


def with_test_commands_of(_path: str, code: str, tests: str, _reach: Reach) -> str:
    mine, theirs = _COMMAND_START.split(code), _COMMAND_START.split(tests)
    joined = []
    for tag, start, end, other_start, other_end in SequenceMatcher(None, mine, theirs, False).get_opcodes():
        own, other = mine[start:end], theirs[other_start:other_end]
        if tag == "equal" or not any(map(_is_for_tests, own + other)):
            joined += own
        elif any(map(_BLOCK.match, own + other)):  # half of a block would not parse
            joined += other
        else:
            joined += [command for command in own if not _is_for_tests(command)]
            joined += filter(_is_for_tests, other)
    return "".join(joined)
