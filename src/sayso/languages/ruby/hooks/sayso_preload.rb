# Every Ruby process of a check loads this. It waits for a runner to be defined, and then hooks it.
# It loads no library: that could give the project one that it never asked for, or upset Bundler.
require_relative "sayso_report"

unless SaysoReport.inside_runner?
  require_relative "sayso_minitest"
  require_relative "sayso_rspec"

  name_of = Module.instance_method(:name)
  TracePoint.new(:end) do |point|
    case name_of.bind(point.self).call
    when "Minitest" then SaysoMinitest.attach
    when "RSpec::Core::Runner" then SaysoRSpec.attach
    end
  end.tap { |trace| SaysoReport.on_start { trace.disable } }.enable

  # The first handler that is registered runs last, after the runner's own.
  main_process = Process.pid
  at_exit do
    next unless Process.pid == main_process

    SaysoMinitest.finish($!)
    exit 0 if SaysoReport.selected? # after a run of chosen tests, `a && b` must reach b
    exit 1 if SaysoMinitest.skipped_a_file?
  end
end
