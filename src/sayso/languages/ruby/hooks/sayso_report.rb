# The plan that a hook reads, and the events that it writes.
class SaysoReport
  FOLDER = File.dirname(__dir__)
  INSIDE = "SAYSO_INSIDE_RUNNER".freeze # set by a runner for what its tests start
  MESSAGE_LIMIT = 2000
  ESCAPES = { "n" => "\n", "r" => "\r", "t" => "\t", "b" => "\b", "f" => "\f" }.freeze

  class << self
    def inside_runner?
      ENV[INSIDE] == FOLDER
    end

    def plan
      @plan ||= parse(File.read(File.join(FOLDER, "plan.json")).scan(/"(?:\\.|[^"\\])*"|[\[\]{}]|[\w.-]+/))
    end

    def on_start(&block)
      @on_start = block
    end

    # Gives the tests the environment that they would have had.
    def start
      @started = true
      @on_start.call
      plan["variables"].each do |name, value, separator|
        ours = separator + value + separator
        entries = "#{separator}#{ENV[name]}#{separator}"
        entries = entries.sub(ours) { separator } while entries.include?(ours)
        ENV[name] = entries.size > 2 ? entries[1..-2] : nil
      end
      ENV[INSIDE] = FOLDER
    end

    def selected?
      @started && !plan["only"].nil?
    end

    def chosen?(path, name)
      return true unless plan["only"]

      @chosen ||= plan["only"].group_by { |test| File.expand_path(test["path"], plan["root"]) }
      @chosen.fetch(path, []).any? { |test| ["", name].include?(test["name"]) }
    end

    def describe(error)
      "#{error.class}: #{error.message}"
    end

    private

    def parse(tokens)
      token = tokens.shift
      return unquote(token) if token.start_with?('"')
      return { "true" => true, "false" => false }[token] unless ["[", "{"].include?(token)

      items = []
      items << parse(tokens) until ["]", "}"].include?(tokens.first)
      tokens.shift == "]" ? items : items.each_slice(2).to_h
    end

    def unquote(token)
      token[1..-2].encode("UTF-8").gsub(/(?:\\u\h{4})+|\\./) do |escape|
        next ESCAPES.fetch(escape[1], escape[1]) if escape[1] != "u"

        escape.scan(/\h{4}/).map(&:hex).pack("n*").encode("UTF-8", "UTF-16BE", invalid: :replace)
      end
    end
  end

  # The events of one start of one runner. The file stays open, where tests that replace File do not reach.
  def initialize(runner)
    @file = File.open(File.join(FOLDER, "events", "#{Process.pid}-#{object_id}-#{Time.now.nsec}"), "ab", 0o600)
    @file.sync = true
    write("start", runner: runner)
  end

  def write(event, **fields)
    pairs = { event: event, **fields }.reject { |_, value| value.nil? }
    @file.write("{#{pairs.map { |key, value| "\"#{key}\":#{encode(value)}" }.join(",")}}\n")
  rescue IOError, SystemCallError
    nil # a test may have closed it
  end

  # The block asserts a falsehood.
  def canary
    return unless SaysoReport.plan["canary"]

    yield
    write("canary", outcome: "passed")
  rescue Exception # a failed assertion is no StandardError
    write("canary", outcome: "failed")
  end

  private

  def encode(value)
    return value.to_s if value.is_a?(Integer)

    text = value.to_s[0, MESSAGE_LIMIT].dup.force_encoding("UTF-8").scrub("?")
    "\"#{text.gsub(/["\\\x00-\x1f]/) { |character| format("\\u%04x", character.ord) }}\""
  end
end
