# RSpec, by listening to its reporter.
module SaysoRSpec
  module Runner
    def run(*)
      return super if SaysoReport.inside_runner?

      SaysoReport.start
      SaysoRSpec.start
      status = super
      SaysoRSpec.finish
      status
    end
  end

  module Configuration
    def load_spec_files
      super
      world = RSpec.world
      world.wants_to_quit = false # the exit code still says that a file did not load
      world.rspec_is_quitting = false if world.respond_to?(:rspec_is_quitting=)
      is_filtered = full_description || ARGV.any? { |word| word.match?(/\A(-t|--tag|--only-f|--next-f)|[:\[]\d/) }
      SaysoRSpec.report.write("narrowed", by: is_filtered ? "names" : "paths")
      return unless SaysoReport.selected?

      world.all_example_groups.each do |group|
        group.examples.select! { |each| SaysoReport.chosen?(*SaysoRSpec.place(each).values_at(:path, :name)) }
      end
    end

    private

    def load_file_handling_errors(method, file)
      SaysoRSpec.loading = method == :load ? File.expand_path(file) : "." # or a helper that all specs need
      super
    ensure
      SaysoRSpec.loading = nil
    end
  end

  module Reporter
    def example_started(example)
      SaysoRSpec.report.write("begin", **SaysoRSpec.place(example))
      super
    end

    { example_passed: "pass", example_failed: "fail", example_pending: "skip" }.each do |event, outcome|
      define_method(event) do |example|
        error = example.execution_result.exception
        message = error && SaysoReport.describe(error)
        SaysoRSpec.report.write("test", **SaysoRSpec.place(example), outcome: outcome, message: message)
        super(example)
      end
    end

    def notify_non_example_exception(error, *)
      if (path = SaysoRSpec.loading)
        SaysoRSpec.report.write("test", path: path, outcome: "unloaded", message: SaysoReport.describe(error))
      end
      super
    end

    def fail_fast_limit_met?
      false
    end
  end

  class << self
    attr_accessor :loading, :report

    def attach
      RSpec::Core::Runner.prepend(Runner)
    end

    def start
      @start = Dir.pwd
      @report = SaysoReport.new("rspec")
      RSpec::Core::Configuration.prepend(Configuration)
      RSpec::Core::Reporter.prepend(Reporter)
    end

    def finish
      report.canary { Object.new.extend(RSpec::Matchers).instance_eval { expect(1).to eq(2) } }
      report.write("end")
    end

    # A shared example belongs to the file that includes it. A title that RSpec makes up changes with the
    # expectation, so it is not used.
    def place(example)
      facts = example.metadata
      path = File.expand_path(facts[:rerun_file_path], @start)
      groups = example.example_group.parent_groups.reverse.map(&:description)
      title = facts[:description_args].first || "anonymous"
      line = facts[:line_number] if facts[:absolute_file_path] == path
      { path: path, name: [*groups, title].join("::"), line: line }
    end
  end
end
