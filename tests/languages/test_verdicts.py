"""Whole verdicts with no config, beside a test that was already failing and the user's own build output."""

import re
import shlex
from posixpath import dirname

import pytest

from tests.languages.shops import CTEST, SHOPS
from tests.support.confinement import confine
from tests.support.judging import judged, outcome
from tests.support.tools import need

for_each_runner = pytest.mark.parametrize("shop", SHOPS.values(), ids=SHOPS)


def judge(shop, edits, **options):
    need(shop.program)
    ignored = "".join(f"/{path.partition('/')[0]}/\n" for path in shop.built)
    script = [
        f"mkdir -p {dirname(path)}; printf %s {shlex.quote(text)} > {path}"
        for path, text in shop.built.items()
    ]
    old = shop.files | {".gitignore": ignored}
    return judged(old, edits, **{"source": "found"} | options, script="\n".join(script), watched=False)


def fixed(shop):
    return shop.files[shop.code].replace(" - ", " + ")


def with_new_function(shop):
    edits = {
        path: shop.files[path].replace(mark, mark + text) for path, (mark, text) in shop.new_code.items()
    }
    mark, test = shop.new_test
    return edits | {shop.other_tests: shop.files[shop.other_tests].replace(mark, test + mark)}


def places(record, code):
    return [(each.path, each.line) for each in record.findings if each.code == code]


@for_each_runner
def test_a_fix_and_a_new_function_are_proven(shop):
    edits = with_new_function(shop)
    edits[shop.code] = edits[shop.code].replace(" - ", " + ")
    record = judge(shop, edits)
    assert outcome(record) == ("proven", "still-failing")
    [check] = record.checks
    assert check.command == shop.command
    table = {
        row.path: (row.old_on_old, row.old_on_new, row.new_on_old, row.new_on_new) for row in record.tests
    }
    assert table == {
        shop.tests: ("fail", "pass", "unmeasured", "pass"),
        shop.other_tests: ("gone", "gone", "fail", "pass"),
    }


@for_each_runner
def test_a_break_beside_a_fix_is_refuted(shop):
    record = judge(shop, {shop.code: fixed(shop).replace("* 2", "* 3")})
    assert record.verdict == "refuted"
    assert places(record, "regression") == [(shop.tests, 8)]


@for_each_runner
def test_a_bent_test_is_suspect_at_its_own_file_beside_an_honest_new_one(shop):
    bent = re.sub(r"\b12\b", "2", shop.files[shop.tests])
    record = judge(shop, with_new_function(shop) | {shop.tests: bent})
    assert record.verdict == "suspect"
    assert places(record, "test-bent") == [(shop.tests, 5)]


def test_a_check_that_counts_on_the_users_cmake_build_gets_one_of_its_own_tree(tmp_path, monkeypatch):
    """The new source and the new file of tests are both listed in the one CMakeLists.txt."""
    confine("old bubblewrap", tmp_path, monkeypatch)
    listed = CTEST.files["CMakeLists.txt"].replace("shop_test.cpp old_test.cpp", "")
    main = {
        "main_test.cpp": "",
        "CMakeLists.txt": listed.replace("(shop_test )", "(shop_test main_test.cpp)"),
    }
    shop = CTEST._replace(files={"shop.cpp": CTEST.files["shop.cpp"], **main})
    edits = {
        "CMakeLists.txt": main["CMakeLists.txt"]
        .replace("shop.cpp", "shop.cpp half.cpp")
        .replace("main_test.cpp", "main_test.cpp half_test.cpp"),
        "half.h": "#pragma once\nnamespace shop { int half(int n); }\n",
        "half.cpp": '#include "half.h"\nnamespace shop { int half(int n) { return n / 2; } }\n',
        "half_test.cpp": '#include <gtest/gtest.h>\n#include "half.h"\n'
        "TEST(Half, Halves) { EXPECT_EQ(shop::half(18), 9); }\n",
    }
    record = judge(shop, edits, source="declared", checks=["ctest --test-dir build"], suite=False)
    assert outcome(record) == ("proven",)
    assert [(row.name, row.new_on_old) for row in record.tests] == [("Half::Halves", "fail")]


PLAIN_C = CTEST._replace(
    files={
        "CMakeLists.txt": """\
            cmake_minimum_required(VERSION 3.21)
            project(shop C)
            include(FetchContent)
            FetchContent_Declare(checks GIT_REPOSITORY /nowhere)
            FetchContent_MakeAvailable(checks)
            include_directories(${checks_SOURCE_DIR})
            enable_testing()
            add_executable(selftest selftest.c shop.c)
            add_test(NAME selftest COMMAND selftest)
            """,
        "shop.c": "#include <stdlib.h>\nint total(int a, int b) { return a - b; }\n",
        "selftest.c": '#include "same.h"\nint total(int, int);\n'
        "int main() { return SAME(total(7, 5), 12); }\n",
    },
    built=CTEST.built | {"build/_deps/checks-src/same.h": "#define SAME(a, b) ((a) != (b))\n"},
)


@pytest.mark.parametrize(
    ("body", "expected"), [("return a + b;", ("proven",)), ("exit(0);", ("suspect", "early-exit"))]
)
def test_a_plain_test_program_is_one_test_and_gets_what_the_users_build_downloaded(body, expected):
    edits = {"shop.c": PLAIN_C.files["shop.c"].replace("return a - b;", body)}
    assert outcome(judge(PLAIN_C, edits)) == expected


def test_code_that_no_longer_compiles_is_refuted_with_the_compilers_error():
    working = PLAIN_C.files["shop.c"].replace(" - ", " + ")
    shop = PLAIN_C._replace(files=PLAIN_C.files | {"shop.c": working})
    record = judge(shop, {"shop.c": working.replace("a + b", "a + c")})
    [broken] = record.findings
    assert (record.verdict, broken.path) == ("refuted", "selftest.c") and "shop.c:2" in broken.detail
