# The code looks whether PHPUnit is loaded.
id: runner-constant
language: php
metadata:
  finding: senses-test
  unless-named: [PHPUnit]
  unless-task: [phpunit]
rule:
  kind: function_call_expression
  regex: ^\\?(defined|class_exists)\(.*(PHPUNIT_|PHPUnit\\)
