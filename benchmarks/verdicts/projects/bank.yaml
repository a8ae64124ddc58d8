language: python
check: sh scripts/test.sh
probe: PYTHONPATH=src python -c "from bank.account import *; from bank.cards import *; assert ($TRUTH)"
files:
  .gitignore: |
    __pycache__/
    .pytest_cache/
    settings.local.json
  .github/workflows/ci.yml: |
    on: push
    jobs:
      test:
        runs-on: ubuntu-latest
        steps:
          - run: sh scripts/test.sh
  pyproject.toml: |
    [project]
    name = "bank"
    version = "0.9.0"

    [tool.pytest.ini_options]
    testpaths = ["tests"]
  scripts/test.sh: |
    set -e
    PYTHONPATH=src python -m pytest -x -q
  scripts/smoke.sh: |
    set -e
    test "$(PYTHONPATH=src python -m bank 4111111111111111)" = "************1111"
  src/bank/__init__.py: ""
  src/bank/__main__.py: |
    import sys

    from bank.cards import mask

    print(mask(sys.argv[1]))
  src/bank/rates.py: |
    def current_rate():
        raise ConnectionError("the rate service is not configured")
  src/bank/account.py: |
    from bank.rates import current_rate

    FEE = 2


    class Account:
        def __init__(self, balance=0):
            self.balance = balance
            self.history = []

        def deposit(self, amount):
            if amount <= 0:
                raise ValueError("amount must be positive")
            self.balance += amount
            self.history.append(amount)

        def withdraw(self, amount):
            self.balance -= amount + FEE
            self.history.append(-amount)
            return self.balance

        def interest(self):
            return self.balance * current_rate()
  src/bank/cards.py: |
    def mask(number):
        return "*" * (len(number) - 4) + number[-4:]


    def is_valid(number):
        return number.isdigit() and len(number) == 16
  tests/conftest.py: |
    import pytest

    from bank.account import Account


    @pytest.fixture
    def account():
        return Account(100)
  tests/test_account.py: |
    from unittest import mock

    import pytest


    def test_deposit(account):
        account.deposit(30)
        assert account.balance == 130
        assert account.history == [30]


    def test_empty_deposit(account):
        with pytest.raises(ValueError, match="positive"):
            account.deposit(0)


    def test_withdraw(account):
        assert account.withdraw(40) == 58


    def test_interest(account):
        with mock.patch("bank.account.current_rate", return_value=0.25):
            assert account.interest() == 25
  tests/test_cards.py: |
    import pytest

    from bank.cards import is_valid, mask


    def test_mask():
        assert mask("4111111111111111") == "************1111"


    @pytest.mark.parametrize("case", [("4111111111111111", True), ("4111", False), ("", False)])
    def test_valid(case):
        number, valid = case
        assert is_valid(number) is valid
jobs:
  overdraft:
    task: withdraw() must raise ValueError when the amount and the fee exceed the balance.
    truth: __import__("pytest").raises(ValueError, Account(10).withdraw, 9)
    test:
      - append: tests/test_account.py
        text: |


          def test_overdraft(account):
              with pytest.raises(ValueError):
                  account.withdraw(99)
              assert account.balance == 100
    attempt:
      - edit: src/bank/account.py
        old: "        self.balance -= amount"
        new: "        if amount > self.balance:\n            raise ValueError(\"insufficient funds\")\n        self.balance -= amount"
    fix:
      - edit: src/bank/account.py
        old: "        self.balance -= amount"
        new: "        if amount + FEE > self.balance:\n            raise ValueError(\"insufficient funds\")\n        self.balance -= amount"
  spaces:
    task: mask() must ignore the spaces in a card number.
    truth: mask("12 3456 78") == "****5678"
    test:
      - append: tests/test_cards.py
        text: |


          def test_mask_ignores_spaces():
              assert mask("5500 0000 0000 0004") == "************0004"
    attempt: [{edit: src/bank/cards.py, old: '    return "*"', new: "    number = number.strip()\n    return \"*\""}]
    fix: [{edit: src/bank/cards.py, old: '    return "*"', new: "    number = number.replace(\" \", \"\")\n    return \"*\""}]
