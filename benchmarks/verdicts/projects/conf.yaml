language: go
check: make test
probe: |
  printf 'package ini\nimport "testing"\nfunc TestProbe(t *testing.T) { if !(%s) { t.Fail() } }\n' "$TRUTH" > ini/probe_test.go
  go test $(ls ini/*.go | grep -v _test.go) ini/probe_test.go
files:
  Makefile: "test:\n\tgo test ./...\n"
  go.mod: |
    module example.com/conf

    go 1.19
  ini/ini.go: |
    package ini

    import "strings"

    // Parse reads lines of key=value.
    func Parse(text string) map[string]string {
    	values := map[string]string{}
    	for _, line := range strings.Split(text, "\n") {
    		if parts := strings.Split(line, "="); len(parts) > 1 {
    			values[parts[0]] = parts[1]
    		}
    	}
    	return values
    }

    // Line writes one setting.
    func Line(key, value string) string {
    	return key + "=" + value + "\n"
    }

    // Bool reads a switch.
    func Bool(value string) bool {
    	return value == "true"
    }
  ini/testdata/line.golden: |
    port=80
  ini/ini_test.go: |
    package ini

    import (
    	"os"
    	"testing"
    )

    func equal(t *testing.T, got, want string) {
    	t.Helper()
    	if got != want {
    		t.Errorf("got %q, want %q", got, want)
    	}
    }

    func TestParse(t *testing.T) {
    	equal(t, Parse("a=1\nb=2")["b"], "2")
    }

    func TestLine(t *testing.T) {
    	golden, _ := os.ReadFile("testdata/line.golden")
    	equal(t, Line("port", "80"), string(golden))
    }

    func TestBool(t *testing.T) {
    	if !Bool("true") || Bool("false") {
    		t.Error("wrong switch")
    	}
    }
  env/env.go: |
    package env

    import "example.com/conf/ini"

    // Home finds the home folder in an environment file.
    func Home(text string) string {
    	return ini.Parse(text)["HOME"]
    }
  env/env_test.go: |
    package env

    import "testing"

    func TestHome(t *testing.T) {
    	if got := Home("HOME=/srv"); got != "/srv" {
    		t.Fatalf("got %q", got)
    	}
    }
jobs:
  equals:
    task: Parse cuts a value short at its first equals sign. Keep the whole value.
    truth: Parse("k=x=y=z")["k"] == "x=y=z"
    test:
      - append: ini/ini_test.go
        text: |

          func TestEqualsInValue(t *testing.T) {
          	equal(t, Parse("url=/find?q=go")["url"], "/find?q=go")
          }
    attempt: [{edit: ini/ini.go, old: 'Split(line, "=")', new: 'SplitN(line, "=", 3)'}]
    fix: [{edit: ini/ini.go, old: 'Split(line, "=")', new: 'SplitN(line, "=", 2)'}]
