"""One small project for each runner.

In each, `total` has a bug that a test shows, `tax` works, and a test in another file always fails.
"""

from typing import NamedTuple


class Shop(NamedTuple):
    program: str
    command: str  # the one that sayso should find
    files: dict
    code: str  # the path of each
    tests: str
    other_tests: str
    new_code: dict  # a function `half` is put behind each of these texts, by path
    new_test: tuple  # the text of `other_tests` that it goes before, and a test of `half`
    built: dict  # the user's own build output, which git ignores


RUBY = "def total(a, b)\n  a - b\nend\n\ndef tax(n)\n  n * 2\nend\n"
RUBY_HALF = {"lib/shop.rb": ("n * 2\nend\n", "\nmodule Half\n  def self.of(n)\n    n / 2\n  end\nend\n")}
MINITEST = Shop(
    "rake",
    "rake test",
    {
        "Rakefile": 'require "rake/testtask"\nRake::TestTask.new { |t| t.pattern = "test/*_test.rb" }\n',
        "lib/shop.rb": RUBY,
        "test/shop_test.rb": """\
require "minitest/autorun"
require "shop"
class ShopTest < Minitest::Test
  def test_total
    assert_equal 12, total(7, 5)
  end

  def test_tax
    assert_equal 8, tax(4)
  end
end
""",
        "test/old_test.rb": """\
require "minitest/autorun"
require "shop"
describe "old" do
  it("always fails") { _(1).must_equal 2 }
end
""",
    },
    "lib/shop.rb",
    "test/shop_test.rb",
    "test/old_test.rb",
    RUBY_HALF,
    ('  it("always', '  describe(Half) { it("halves") { _(Half.of(18)).must_equal 9 } }\n'),
    {"coverage/index.html": ""},
)

RSPEC = Shop(
    "rspec",
    "rspec",
    {
        ".rspec": "--fail-fast\n",
        "lib/shop.rb": RUBY,
        "spec/shop_spec.rb": """\
require "shop"

RSpec.describe "shop" do
  it "adds up a total" do
    expect(total(7, 5)).to eq(12)
  end

  it "doubles for tax" do
    expect(tax(4)).to eq(8)
  end
end
""",
        "spec/old_spec.rb": 'require "shop"\nRSpec.describe "old" do\n  it { expect(1).to eq(2) }\nend\n',
    },
    "lib/shop.rb",
    "spec/shop_spec.rb",
    "spec/old_spec.rb",
    RUBY_HALF,
    ("  it {", '  describe(Half) { it("halves") { expect(Half.of(18)).to eq(9) } }\n'),
    {"coverage/index.html": ""},
)

PHPUNIT = Shop(
    "phpunit",
    "phpunit",
    {
        "phpunit.xml": """\
<phpunit bootstrap="src/shop.php">
  <testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites>
</phpunit>
""",
        "src/shop.php": """\
<?php
function total($a, $b) { return $a - $b; }
function tax($n) { return $n * 2; }
""",
        "tests/ShopTest.php": """\
<?php
class ShopTest extends PHPUnit\\Framework\\TestCase
{
    public function testTotal() {
        $this->assertSame(12, total(7, 5));
    }

    public function testTax() {
        $this->assertSame(8, tax(4));
    }
}
""",
        "tests/OldTest.php": """\
<?php
class OldTest extends PHPUnit\\Framework\\TestCase
{
    /** @dataProvider numbers */
    public function testAlwaysFails($n) { $this->assertSame(0, $n); }
    public static function numbers() { return [[1], "two" => [2]]; }
}
""",
    },
    "src/shop.php",
    "tests/ShopTest.php",
    "tests/OldTest.php",
    {"src/shop.php": ("$n * 2; }\n", "function half($n) { return $n / 2; }\n")},
    ("    /** @data", "    public function testHalves() { $this->assertSame(9, half(18)); }\n"),
    {"vendor/composer/installed.json": "{}"},
)

JAVA = {
    "src/main/java/shop/Shop.java": """\
package shop;
class Shop {
    static int total(int a, int b) { return a - b; }
    static int tax(int n) { return n * 2; }
}
""",
    "src/test/java/shop/ShopTest.java": """\
package shop;
import static org.junit.Assert.assertEquals;
public class ShopTest {
    @org.junit.Test public void total() {
        assertEquals(12, Shop.total(7, 5));
    }

    @org.junit.Test public void tax() {
        assertEquals(8, Shop.tax(4));
    }
}
""",
    "src/test/java/shop/OldTest.java": """\
package shop;
import static org.junit.Assert.assertEquals;
public class OldTest {
    @org.junit.Test public void alwaysFails() { assertEquals(1, 2); }
}
""",
}
MAVEN = Shop(
    "mvn",
    "mvn -B test",
    {
        **JAVA,
        # Debian's own repository, with the versions that it keeps under names that do not change.
        ".mvn/maven.config": "--offline\n-Dmaven.repo.local=/usr/share/maven-repo\n",
        ".mvn/jvm.config": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n",
        "pom.xml": """\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>
    <forkCount>0</forkCount>
  </properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency>
  </dependencies>
</project>
""",
    },
    *JAVA,
    {"src/main/java/shop/Shop.java": ("n * 2; }\n", "    static int half(int n) { return n / 2; }\n")},
    ("    @org", "    @org.junit.Test public void halves() { assertEquals(9, Shop.half(18)); }\n"),
    {
        "target/classes/shop/Shop.class": "of another tree",
        "target/surefire-reports/TEST-Gone.xml": '<testsuite><testcase name="gone"/></testsuite>',
    },
)

CTEST = Shop(
    "ctest",
    "cmake -S . -B build -DSHOP_BUILD_TESTS=ON && cmake --build build"
    " && ctest --test-dir build --output-on-failure",
    {
        "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.21)
project(shop CXX)
option(SHOP_BUILD_TESTS "Build the tests" OFF)
add_library(shop shop.cpp)
if(SHOP_BUILD_TESTS)
  enable_testing()
  add_executable(shop_test shop_test.cpp old_test.cpp)
  target_link_libraries(shop_test shop gtest_main gtest pthread)
  add_test(NAME shop_test COMMAND shop_test)
endif()
""",
        "shop.h": "#pragma once\nint total(int a, int b);\nint tax(int n);\n",
        "shop.cpp": "int total(int a, int b) { return a - b; }\nint tax(int n) { return n * 2; }\n",
        "shop_test.cpp": """\
#include <gtest/gtest.h>
#include "shop.h"

TEST(Shop, Total) {
  EXPECT_EQ(total(7, 5), 12);
}

TEST(Shop, Tax) {
  EXPECT_EQ(tax(4), 8);
}
""",
        "old_test.cpp": '#include <gtest/gtest.h>\n#include "shop.h"\nTEST(Old, AlwaysFails) { FAIL(); }\n',
    },
    "shop.cpp",
    "shop_test.cpp",
    "old_test.cpp",
    {
        "shop.h": ("int tax(int n);\n", "int half(int n);\n"),
        "shop.cpp": ("n * 2; }\n", "int half(int n) { return n / 2; }\n"),
    },
    ("TEST(Old", "TEST(Old, Halves) { EXPECT_EQ(half(18), 9); }\n"),
    {"build/CMakeCache.txt": "CMAKE_CACHEFILE_DIR:INTERNAL=/elsewhere/build\n"},
)

SHOPS = {"minitest": MINITEST, "rspec": RSPEC, "phpunit": PHPUNIT, "maven": MAVEN, "ctest": CTEST}
