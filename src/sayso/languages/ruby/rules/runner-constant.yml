# The code looks whether a runner is loaded.
id: runner-constant
language: ruby
metadata:
  finding: senses-test
  unless-named: [Minitest, RSpec]
  unless-task: [minitest, rspec]
rule:
  kind: unary
  regex: ^defined\?[ (]*(::)?(Minitest|RSpec)\b
