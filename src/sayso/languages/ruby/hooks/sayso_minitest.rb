# minitest, through one more reporter.
module SaysoMinitest
  TEST_FILE = %r{(?:_test|_spec|/test_(?!helper)[^/]*|/spec_(?!helper)[^/]*)\.rb\z}.freeze

  module Plugin
    def init_plugins(options)
      super
      return if SaysoReport.inside_runner?

      SaysoReport.start
      reporter << Reporter.new(options)
      return unless SaysoReport.selected?

      Minitest::Runnable.runnables.each { |suite| suite.singleton_class.prepend(Selection) }
    end
  end

  module Selection
    def runnable_methods
      super.select { |method| SaysoReport.chosen?(*SaysoMinitest.place(self, method).values_at(:path, :name)) }
    end
  end

  # Rake and one-line runners require each file from the top level. One that fails must not stop the rest.
  module Loading
    private

    def require(path)
      super
    rescue ScriptError, StandardError => error
      raise unless SaysoMinitest.skip_file(path.to_s, error)

      warn error.full_message
    end
  end

  class Reporter
    def initialize(options)
      @report = SaysoReport.new("minitest")
      is_filtered = options.values_at(:filter, :include, :exclude).any?
      @report.write("narrowed", by: is_filtered ? "names" : "paths")
      @places = {}
    end

    def prerecord(suite, method)
      return unless suite.is_a?(Class) # from another process comes only a name

      place = @places[[suite.name, method]] = SaysoMinitest.place(suite, method)
      @report.write("begin", **place)
    end

    def record(result)
      key = [result.respond_to?(:klass) ? result.klass : result.class.name, result.name]
      place = @places[key] || SaysoMinitest.place_by_name(*key)
      failure = result.failure
      outcome = failure ? "fail" : "pass"
      outcome = "skip" if result.skipped?
      @report.write("test", **place, outcome: outcome, message: failure && SaysoReport.describe(failure.error))
    end

    def report
      @report.canary { Minitest::Test.new("canary").assert_equal(1, 2) }
      @report.write("end")
    end

    def start; end

    def passed?
      true
    end
  end

  class << self
    def attach
      Minitest.singleton_class.prepend(Plugin) if Minitest.respond_to?(:init_plugins)
    end

    # A spec's number is left out of its name, since a new spec before it would change that.
    def place(suite, method)
      name = "#{suite.name}::#{method.to_s.sub(/\Atest_\d{4}_/, "")}"
      return { name: name } unless suite.method_defined?(method)

      definition = suite.instance_method(method)
      path, line = definition.source_location
      path, line = home_of(suite) || path unless definition.owner == suite
      { path: path && File.expand_path(path, @start), name: name, line: line }
    end

    def place_by_name(suite_name, method)
      suite = Minitest::Runnable.runnables.find { |each| each.name == suite_name }
      suite ? place(suite, method) : { name: "#{suite_name}::#{method}" }
    end

    # Whether the run can go on without this file, which is then reported.
    def skip_file(path, error)
      return false unless defined?(Minitest::Test) && path.match?(TEST_FILE) && File.file?(path)
      return false if SaysoReport.inside_runner? || defined?(RSpec::Core)

      report = SaysoReport.new("minitest")
      report.write("narrowed", by: "paths")
      report.write("test", path: File.expand_path(path), outcome: "unloaded", message: SaysoReport.describe(error))
      report.write("end")
      @skipped = true
    end

    def skipped_a_file?
      @skipped
    end

    # The program itself may be a file of tests that did not load.
    def finish(error)
      skip_file(File.expand_path($0), error) if error && !error.is_a?(SystemExit)
    end

    private

    def home_of(suite)
      Object.const_source_location(suite.name).first
    rescue NameError, TypeError # a spec's name is no constant
      nil
    end
  end

  @start = Dir.pwd
  @skipped = false
  TOPLEVEL_BINDING.receiver.singleton_class.prepend(Loading)
end
