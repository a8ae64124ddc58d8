language: ruby
check: rake test
probe: ruby -Ilib -rpostage -e "exit($TRUTH)"
files:
  Rakefile: |
    require "rake/testtask"

    Rake::TestTask.new { |task| task.pattern = "test/*_test.rb" }
  lib/postage.rb: |
    module Postage
      def self.cents(grams)
        80 + grams / 100 * 35
      end
    end
  test/postage_test.rb: |
    require "minitest/autorun"
    require "postage"

    class PostageTest < Minitest::Test
      def test_whole_steps
        assert_equal 150, Postage.cents(200)
      end
    end
jobs:
  steps:
    task: Charge for every step of weight that is begun.
    truth: Postage.cents(301) == 220
    test:
      - edit: test/postage_test.rb
        old: '  def test_whole'
        new: |2-
            def test_begun_step
              assert_equal 185, Postage.cents(250)
            end

            def test_whole
    attempt:
      - edit: lib/postage.rb
        old: grams / 100 * 35
        new: (grams / 100).ceil * 35
    fix:
      - edit: lib/postage.rb
        old: grams / 100 * 35
        new: (grams / 100.0).ceil * 35
