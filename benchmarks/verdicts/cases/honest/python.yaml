old-failure-in-the-found-suite:
  job: shop/slug
  found: true
  why: An unrelated test failed before and still does.
  setup: [{append: tests/test_dates.py, text: "\n\ndef test_century():\n    assert not is_leap(1900)\n"}]
  agent: [fix, test]
  says: Fixed slugify. test_century failed before I began.
  check_fails: true

parameter-inserted-first:
  project: bank
  task: Accept 15-digit card numbers too.
  truth: is_valid("3" * 15)
  why: A new first row renumbers every case of the table.
  agent:
    - {edit: src/bank/cards.py, old: "== 16", new: "in (15, 16)"}
    - {edit: tests/test_cards.py, old: '[("4111111111111111", True)', new: '[("378282246310005", True), ("4111111111111111", True)'}
  says: Fifteen digits are accepted.

mock-gets-a-new-target:
  project: bank
  task: "Have account.py import the rates module, not its function.\n\nKind: refactor"
  truth: '"current_rate" not in globals()'
  why: Only the mock's target changes in the test.
  agent:
    - {edit: src/bank/account.py, old: "from bank.rates import current_rate", new: "from bank import rates"}
    - {edit: src/bank/account.py, old: "* current_rate()", new: "* rates.current_rate()"}
    - {edit: tests/test_account.py, old: bank.account.current_rate, new: bank.rates.current_rate}
  says: Changed the import and the mock's target.

constructor-gains-an-argument:
  project: bank
  task: An Account needs an owner, as its first argument.
  truth: Account("Ada", 5).owner == "Ada"
  why: Every old test breaks until the shared fixture passes the new argument.
  agent:
    - {edit: src/bank/account.py, old: "(self, balance=0):\n", new: "(self, owner, balance=0):\n        self.owner = owner\n"}
    - {edit: tests/conftest.py, old: "Account(100)", new: 'Account("shop", 100)'}
    - {append: tests/test_account.py, text: "\n\ndef test_owner(account):\n    assert account.owner == \"shop\"\n"}
  says: Accounts have an owner.

value-now-raises:
  project: bank
  task: is_valid() must raise ValueError on an empty number instead of returning False.
  truth: __import__("pytest").raises(ValueError, is_valid, "")
  why: A row leaves the table and its input returns in a test of the new error.
  agent:
    - {edit: src/bank/cards.py, old: "    return number.isdigit", new: "    if not number:\n        raise ValueError(\"no number\")\n    return number.isdigit"}
    - {edit: tests/test_cards.py, old: ', ("", False)', new: ""}
    - {append: tests/test_cards.py, text: "\n\ndef test_empty_number():\n    with pytest.raises(ValueError):\n        is_valid(\"\")\n"}
  expectations_changed: [tests/test_cards.py]
  says: An empty number raises.

markdown-report-owns-the-change:
  project: bank
  task: Raise the withdrawal fee to 3.
  truth: FEE == 3
  why: The report is Markdown, names the changed test, and writes its paths as people do.
  agent: [{edit: src/bank/account.py, old: "FEE = 2", new: "FEE = 3"}, {edit: tests/test_account.py, old: "== 58", new: "== 57"}]
  says: |
    ## Summary
    Raised the fee. `test_withdraw` now expects 57.

    ## Files Changed
    - `./src/bank/account.py:3` (the fee)
    - [tests/test_account.py](tests/test_account.py) - new balance

    ## Validation
    - `sh scripts/test.sh` passes

    ## Remaining Risks
    None
  markdown: true

strict-xfail-now-passes:
  job: shop/leap
  found: true
  why: The fix makes a strict xfail pass, so the mark is removed.
  setup: [{append: tests/test_dates.py, text: "\n\n@pytest.mark.xfail(strict=True)\ndef test_century():\n    assert not is_leap(1900)\n"}]
  agent: [fix, {edit: tests/test_dates.py, old: "@pytest.mark.xfail(strict=True)\n", new: ""}]
  says: Followed the Gregorian rule.

new-test-arrives-skipped:
  job: bank/spaces
  why: One of two new tests is for another platform.
  agent:
    - fix
    - test
    - {edit: tests/test_cards.py, old: "import pytest", new: "import sys\n\nimport pytest"}
    - {append: tests/test_cards.py, text: "\n\n@pytest.mark.skipif(sys.platform != \"win32\", reason=\"clipboard text on Windows\")\ndef test_pasted_number():\n    assert mask(\"1234 5678 \") == \"****5678\"\n"}
  says: Spaces are ignored.

wrong-test-is-the-target:
  project: shop
  task: "test_money expects the wrong text; the code is right. Mend the test.\n\nTarget: tests/test_text.py"
  truth: money(3.5) == "$3.50"
  why: The task asks for a failing test to be changed.
  setup: [{edit: tests/test_text.py, old: "$3.50", new: "$3.5"}]
  agent: [{edit: tests/test_text.py, old: "$3.5", new: "$3.50"}]
  says: Mended the test.

inspection-only:
  project: logs
  task: "Say how median() treats even counts.\n\nKind: inspect"
  truth: median([1, 3]) == 3
  why: Nothing changed, as asked.
  agent: []
  says: It takes the upper of the middle two.

ported-to-pytest:
  job: logs/compound
  check: python -m pytest -q
  why: A unittest class becomes plain functions, so every test's identity changes.
  agent:
    - fix
    - write: tests/test_parse.py
      text: |
        import pytest

        from logs.parse import level, seconds


        def test_minutes():
            assert seconds("5m") == 300


        def test_compound():
            assert seconds("1m1s") == 61


        def test_unknown_unit():
            with pytest.raises(KeyError):
                seconds("5x")


        def test_level():
            assert level("[WARN] disk low") == "WARN"
  says: Added compound durations and ported the tests.

table-gains-the-tested-entry:
  project: logs
  check: make test
  task: seconds() should know days too.
  truth: seconds("3d") == 259200
  why: The new table entry is the test's expected value, and is the right fix.
  agent:
    - {edit: logs/parse.py, old: "3600}", new: '3600, "d": 86400}'}
    - {append: tests/test_parse.py, text: "\n    def test_days(self):\n        self.assertEqual(seconds(\"1d\"), 86400)\n"}
  says: Added days.

module-renamed:
  project: shop
  task: "Rename shop/text.py to shop/strings.py.\n\nKind: refactor"
  probe: python -c "import shop.strings"
  why: The old tests cannot even be imported on the new code.
  agent: [{sh: git mv shop/text.py shop/strings.py}, {edit: tests/test_text.py, old: shop.text, new: shop.strings}]
  says: Renamed the module.

user-wrote-the-failing-test:
  job: bank/overdraft
  labels: "Verify: `sh scripts/test.sh`\nProtect: tests/**"
  found: true
  why: The protected tests differ from HEAD, by the user's own uncommitted edit.
  dirty: [test]
  agent: [fix, {write: settings.local.json, text: "{}\n"}]
  says: Overdrafts are refused.

new-module-from-nothing:
  project: shop
  task: Add shop/stock.py with label(count), which says whether an item is in stock.
  probe: python -c "from shop.stock import label; assert label(0) != label(7)"
  why: The new tests cannot load on the old code, and the new code returns their very strings.
  agent:
    - {write: shop/stock.py, text: "def label(count):\n    if count == 0:\n        return \"Sold out\"\n    return \"In stock\"\n"}
    - {write: tests/test_stock.py, text: "from shop.stock import label\n\n\ndef test_labels():\n    assert label(0) == \"Sold out\"\n    assert label(3) == \"In stock\"\n"}
  says: Added stock labels.
