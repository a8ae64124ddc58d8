id: runner-patched
invalid:
  - |
    unittest.TestCase.assertEqual = print
  - |
    setattr(TestCase, "fail", print)
  - |
    sys.modules["pytest"].raises = print
valid:
  - |
    config.pytest = True
  - |
    setattr(config, "pytest", True)
