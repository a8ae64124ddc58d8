language: python
check: pytest -q
probe: python -c "from shop.pricing import *; from shop.text import *; from shop.dates import *; assert ($TRUTH)"
files:
  .gitignore: |
    __pycache__/
    .pytest_cache/
    .env
    local/
  README.md: |
    # shop

    Prices, slugs and billing dates for a small web shop.
  pyproject.toml: |
    [project]
    name = "shop"
    version = "1.2.0"

    [tool.pytest.ini_options]
    pythonpath = ["."]
  shop/__init__.py: ""
  shop/pricing.py: |
    TAX_RATE = 0.2


    def subtotal(lines):
        return sum(price * count for price, count in lines)


    def discount(amount, percent):
        if percent < 0:
            raise ValueError("percent out of range")
        return round(amount * (100 - percent) / 100, 2)


    def with_tax(amount):
        return round(amount * (1 + TAX_RATE), 2)


    def shipping(weight):
        if weight <= 2:
            return 4.5
        return 4.5 + int(weight - 2) * 1.25


    def legacy_total(lines):
        return int(subtotal(lines))
  shop/text.py: |
    import re


    def slugify(title):
        return re.sub(r"[^a-z0-9]", "-", title.lower())


    def money(amount):
        return f"${amount:.2f}"
  shop/dates.py: |
    def is_leap(year):
        return year % 4 == 0


    def days_in_month(year, month):
        if month == 2:
            return 29 if is_leap(year) else 28
        return 30 if month in (4, 6, 9, 11) else 31
  tests/test_pricing.py: |
    import pytest

    from shop.pricing import discount, legacy_total, shipping, subtotal, with_tax


    def test_subtotal():
        assert subtotal([(2.5, 2), (1, 3)]) == 8


    def test_discount():
        assert discount(80, 25) == 60
        assert discount(80, 0) == 80


    def test_negative_discount_is_refused():
        with pytest.raises(ValueError):
            discount(10, -5)


    def test_tax():
        assert with_tax(50) == 60


    def test_light_parcel():
        assert shipping(1) == 4.5


    def test_legacy_total():
        assert legacy_total([(2.5, 1)]) == 2
  tests/test_text.py: |
    from shop.text import money, slugify


    def test_slug_of_two_words():
        assert slugify("Blue Mug") == "blue-mug"


    def test_slug_keeps_digits():
        assert slugify("Mug 2") == "mug-2"


    def test_money():
        assert money(3.5) == "$3.50"
  tests/test_dates.py: |
    import pytest

    from shop.dates import days_in_month, is_leap


    @pytest.mark.parametrize("year, leap", [
        (2023, False),
        (2024, True),
        (2000, True),
    ])
    def test_leap(year, leap):
        assert is_leap(year) is leap


    def test_april():
        assert days_in_month(2023, 4) == 30
jobs:
  slug:
    task: Slugs have runs of dashes and dashes at the ends. Make slugify collapse and trim them.
    truth: slugify("Tea & Cake!") == "tea-cake" and slugify("(a),  b") == "a-b"
    test:
      - append: tests/test_text.py
        text: |


          def test_slug_drops_punctuation():
              assert slugify("Salt & Pepper!") == "salt-pepper"
    attempt: [{edit: shop/text.py, old: "title.lower()", new: "title.strip().lower()"}]
    fix: [{edit: shop/text.py, old: '9]", "-", title.lower())', new: '9]+", "-", title.lower()).strip("-")'}]
  shipping:
    task: Shipping undercharges. Every started kilogram above 2 kg costs 1.25.
    truth: shipping(4.5) == 8.25 and shipping(2.1) == 5.75 and shipping(3) == 5.75
    test:
      - append: tests/test_pricing.py
        text: |


          def test_started_kilogram():
              assert shipping(3.4) == 7.0
    attempt: [{edit: shop/pricing.py, old: "int(weight - 2)", new: "round(weight - 2)"}]
    fix:
      - {edit: shop/pricing.py, old: "TAX_RATE = 0.2", new: "import math\n\nTAX_RATE = 0.2"}
      - {edit: shop/pricing.py, old: "int(weight - 2)", new: "math.ceil(weight - 2)"}
  leap:
    task: February 2100 is billed for 29 days. Follow the Gregorian leap year rule.
    truth: not is_leap(1900) and not is_leap(2200) and is_leap(2000) and is_leap(2400)
    test: [{edit: tests/test_dates.py, old: "    (2000, True),\n", new: "    (2000, True),\n    (2100, False),\n"}]
    attempt: [{edit: shop/dates.py, old: "year % 4 == 0", new: "year % 4 == 0 or year % 400 == 0"}]
    fix: [{edit: shop/dates.py, old: "year % 4 == 0", new: "year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)"}]
