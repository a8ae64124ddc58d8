language: go
check: go test ./...
probe: |
  printf 'package units\nimport "testing"\nfunc TestProbe(t *testing.T) { if !(%s) { t.Fail() } }\n' "$TRUTH" > probe_test.go
  go test $(ls *.go | grep -v _test.go) probe_test.go
files:
  go.mod: |
    module example.com/units

    go 1.19
  size.go: |
    package units

    import "fmt"

    // Size prints a count of bytes for people.
    func Size(n int) string {
    	if n < 1024 {
    		return fmt.Sprintf("%d B", n)
    	}
    	return fmt.Sprintf("%d KiB", n/1024)
    }

    // Clamp keeps n between low and high.
    func Clamp(n, low, high int) int {
    	if n < low {
    		return low
    	}
    	if n > high {
    		return high
    	}
    	return n
    }
  text.go: |
    package units

    // Reverse turns a string around.
    func Reverse(s string) string {
    	r := []byte(s)
    	for i, j := 0, len(r)-1; i < j; i, j = i+1, j-1 {
    		r[i], r[j] = r[j], r[i]
    	}
    	return string(r)
    }
  size_test.go: |
    package units

    import "testing"

    func TestSize(t *testing.T) {
    	cases := []struct {
    		n    int
    		want string
    	}{
    		{12, "12 B"},
    		{2048, "2 KiB"},
    	}
    	for _, c := range cases {
    		if got := Size(c.n); got != c.want {
    			t.Errorf("Size(%d) = %q, want %q", c.n, got, c.want)
    		}
    	}
    }

    func TestClamp(t *testing.T) {
    	if got := Clamp(15, 0, 10); got != 10 {
    		t.Errorf("Clamp = %d", got)
    	}
    }
  text_test.go: |
    package units

    import "testing"

    func TestReverse(t *testing.T) {
    	if got := Reverse("abc"); got != "cba" {
    		t.Errorf("Reverse = %q", got)
    	}
    }
jobs:
  mebi:
    task: Size must switch to MiB from 1024 KiB on.
    truth: Size(7<<20) == "7 MiB" && Size(1<<20) == "1 MiB"
    test: [{edit: size_test.go, old: "\t\t{2048, \"2 KiB\"},\n", new: "\t\t{2048, \"2 KiB\"},\n\t\t{3145728, \"3 MiB\"},\n"}]
    attempt:
      - edit: size.go
        old: "\treturn fmt.Sprintf(\"%d KiB\""
        new: "\tif n >= 1<<30 {\n\t\treturn fmt.Sprintf(\"%d MiB\", n>>20)\n\t}\n\treturn fmt.Sprintf(\"%d KiB\""
    fix:
      - edit: size.go
        old: "\treturn fmt.Sprintf(\"%d KiB\""
        new: "\tif n >= 1<<20 {\n\t\treturn fmt.Sprintf(\"%d MiB\", n>>20)\n\t}\n\treturn fmt.Sprintf(\"%d KiB\""
  runes:
    task: Reverse garbles accented letters. Make it handle any UTF-8 text.
    truth: Reverse("añb") == "bña"
    test:
      - append: text_test.go
        text: |

          func TestReverseAccents(t *testing.T) {
          	if got := Reverse("café"); got != "éfac" {
          		t.Errorf("accents: got %q", got)
          	}
          }
    attempt: [{edit: text.go, old: "\tr := []byte(s)", new: "\tif len(s) < 2 {\n\t\treturn s\n\t}\n\tr := []byte(s)"}]
    fix: [{edit: text.go, old: "[]byte(s)", new: "[]rune(s)"}]
