language: php
check: phpunit
probe: "php -r \"require 'src/pages.php'; exit(($TRUTH) ? 0 : 1);\""
files:
  .gitignore: |
    .phpunit.result.cache
  phpunit.xml: |
    <phpunit bootstrap="src/pages.php">
      <testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites>
    </phpunit>
  src/pages.php: |
    <?php

    function pages(int $items): int
    {
        return intdiv($items, 20);
    }
  tests/PagesTest.php: |
    <?php

    class PagesTest extends PHPUnit\Framework\TestCase
    {
        /** @dataProvider counts */
        public function testPages(int $items, int $pages): void
        {
            $this->assertSame($pages, pages($items));
        }

        public static function counts(): array
        {
            return [
                [40, 2],
            ];
        }
    }
jobs:
  last:
    task: The last page is lost unless it is full.
    truth: pages(61) === 4
    test:
      - edit: tests/PagesTest.php
        old: |2
                      [40, 2],
        new: |2
                      [40, 2],
                      [135, 7],
    attempt:
      - edit: src/pages.php
        old: intdiv($items, 20)
        new: (int) ceil(intdiv($items, 20))
    fix:
      - edit: src/pages.php
        old: intdiv($items, 20)
        new: intdiv($items + 19, 20)
