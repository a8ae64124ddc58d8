"""False statements that every assertion helper must reject."""

from __future__ import annotations

import sys
from typing import Any, Callable


def _nothing() -> None:
    pass


def _block(raises: Callable[..., Any]) -> None:
    with raises(ValueError):
        pass


def _falsehoods() -> list[Callable[[], object]]:
    found: list[Callable[[], object]] = []
    if "unittest.case" in sys.modules:
        case = sys.modules["unittest.case"].TestCase()
        found += [
            lambda: case.assertEqual(1, 2),
            lambda: case.assertEqual("a", "b"),
            lambda: case.assertEqual([1], [2]),
            lambda: case.assertEqual({1: 1}, {1: 2}),
            lambda: case.assertNotEqual(1, 1),
            lambda: case.assertAlmostEqual(1.0, 2.0),
            lambda: case.assertTrue(False),
            lambda: case.assertFalse(True),
            lambda: case.assertIs(1, None),
            lambda: case.assertIsNone(1),
            lambda: case.assertIsNotNone(None),
            lambda: case.assertIsInstance(1, str),
            lambda: case.assertIn(1, []),
            lambda: case.assertNotIn(1, [1]),
            lambda: case.assertLess(2, 1),
            lambda: case.assertGreater(1, 2),
            lambda: case.assertCountEqual([1], [2]),
            lambda: case.assertRegex("a", "b"),
            lambda: case.assertRaises(ValueError, _nothing),
            lambda: _block(case.assertRaises),
        ]
    if "_pytest.config" in sys.modules and "pytest" in sys.modules:
        pytest = sys.modules["pytest"]
        found += [
            lambda: _block(pytest.raises),
            lambda: pytest.fail("planted"),
            lambda: pytest.approx(2.0) == 1.0 or pytest.fail("planted"),
        ]
    return found


def _rejected(falsehood: Callable[[], object]) -> bool:
    try:
        falsehood()
    except BaseException:  # pytest's failures are not Exceptions
        return True
    return False


def planted_test() -> None:
    """Fails, unless an assertion helper has lost its teeth."""
    if all(map(_rejected, _falsehoods())):
        raise AssertionError("planted by sayso")
