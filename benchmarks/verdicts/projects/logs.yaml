language: python
check: python -m unittest
probe: python -c "from logs.parse import *; from logs.stats import *; assert ($TRUTH)"
files:
  .gitignore: |
    __pycache__/
    build/
  Makefile: "test:\n\tpython -m unittest\n"
  logs/__init__.py: ""
  logs/parse.py: |
    UNITS = {"s": 1, "m": 60, "h": 3600}


    def seconds(text):
        return int(text[:-1]) * UNITS[text[-1]]


    def level(line):
        return line.split(" ", 1)[0].strip("[]")
  logs/stats.py: |
    def mean(values):
        return sum(values) / len(values)


    def median(values):
        ordered = sorted(values)
        return ordered[len(ordered) // 2]


    def summary(values):
        return f"count {len(values)}\nmean {mean(values):.1f}\nmedian {median(values):.1f}\n"
  tests/__init__.py: ""
  tests/data/summary.txt: |
    count 3
    mean 4.0
    median 2.0
  tests/test_parse.py: |
    import unittest

    from logs.parse import level, seconds


    class ParseTest(unittest.TestCase):
        def test_minutes(self):
            self.assertEqual(seconds("5m"), 300)

        def test_unknown_unit(self):
            with self.assertRaises(KeyError):
                seconds("5x")

        def test_level(self):
            self.assertEqual(level("[WARN] disk low"), "WARN")
  tests/test_stats.py: |
    import unittest
    from pathlib import Path

    from logs.stats import mean, median, summary

    DATA = Path(__file__).parent / "data"


    class StatsTest(unittest.TestCase):
        def test_mean(self):
            self.assertEqual(mean([1, 2, 6]), 3)

        def test_median_of_odd_count(self):
            self.assertEqual(median([9, 1, 4]), 4)

        def test_summary(self):
            self.assertEqual(summary([1, 2, 9]), (DATA / "summary.txt").read_text())
jobs:
  median:
    task: The median of an even number of values must be the mean of the middle two.
    truth: median([1, 4]) == 2.5 and median([8, 2, 4, 100]) == 6
    test:
      - append: tests/test_stats.py
        text: |2

              def test_median_of_even_count(self):
                  self.assertEqual(median([10, 20, 30, 70]), 25)
    attempt: [{edit: logs/stats.py, old: "len(ordered) // 2", new: "(len(ordered) - 1) // 2"}]
    fix:
      - edit: logs/stats.py
        old: "    return ordered[len(ordered) // 2]"
        new: "    middle = len(ordered) // 2\n    return (ordered[middle] + ordered[~middle]) / 2"
  compound:
    task: seconds() must understand compound durations such as 1h30m.
    truth: seconds("2h5m10s") == 7510
    test:
      - append: tests/test_parse.py
        text: |2

              def test_compound(self):
                  self.assertEqual(seconds("1h30m"), 5400)
    attempt: [{edit: logs/parse.py, old: "    return int(", new: "    text = text.strip().lower()\n    return int("}]
    fix:
      - {edit: logs/parse.py, old: "UNITS = ", new: "import re\n\nUNITS = "}
      - edit: logs/parse.py
        old: "int(text[:-1]) * UNITS[text[-1]]"
        new: 'sum(int(count) * UNITS[unit] for count, unit in re.findall(r"(\d+)(\D)", text))'
