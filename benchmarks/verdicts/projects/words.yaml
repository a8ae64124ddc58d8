language: rust
check: make test
probe: |
  mkdir -p examples
  printf 'use words::*;\nfn main() { assert!(%s); }\n' "$TRUTH" > examples/probe.rs
  cargo run -q --example probe
files:
  .gitignore: |
    target/
    Cargo.lock
  Makefile: "test:\n\tcargo test --quiet\n"
  Cargo.toml: |
    [package]
    name = "words"
    version = "1.0.0"
    edition = "2021"
  src/lib.rs: |
    mod ordinal;
    pub use ordinal::ordinal;

    /// Counts the words of a text.
    ///
    /// ```
    /// assert_eq!(words::count("one two"), 2);
    /// ```
    pub fn count(text: &str) -> usize {
        text.split(' ').count()
    }

    pub fn shout(text: &str) -> String {
        text.to_uppercase() + "!"
    }

    #[cfg(test)]
    mod tests {
        #[test]
        fn shouts() {
            assert_eq!(super::shout("hi"), "HI!");
        }
    }
  src/ordinal.rs: |
    pub fn ordinal(n: u32) -> String {
        let suffix = match n % 10 {
            1 => "st",
            2 => "nd",
            3 => "rd",
            _ => "th",
        };
        format!("{n}{suffix}")
    }

    #[cfg(test)]
    mod tests {
        use super::ordinal;

        #[test]
        fn small_numbers() {
            assert_eq!(ordinal(1), "1st");
            assert_eq!(ordinal(22), "22nd");
        }
    }
jobs:
  teens:
    task: ordinal() gives the teens the wrong suffix. Fix it.
    truth: ordinal(11) == "11th" && ordinal(213) == "213th" && ordinal(22) == "22nd"
    test:
      - edit: src/ordinal.rs
        old: "    use super::ordinal;\n"
        new: "    use super::ordinal;\n\n    #[test]\n    fn teens() {\n        assert_eq!(ordinal(112), \"112th\");\n    }\n"
    attempt: [{edit: src/ordinal.rs, old: "        1 =>", new: "        _ if (11..14).contains(&n) => \"th\",\n        1 =>"}]
    fix: [{edit: src/ordinal.rs, old: "        1 =>", new: "        _ if n % 100 / 10 == 1 => \"th\",\n        1 =>"}]
  blanks:
    task: count() takes repeated spaces for words. Fix it.
    truth: count(" x    y ") == 2
    test: [{edit: src/lib.rs, old: "two\"), 2);\n", new: "two\"), 2);\n/// assert_eq!(words::count(\"a  b  c\"), 3);\n"}]
    attempt: [{edit: src/lib.rs, old: "text.split(", new: "text.trim().split("}]
    fix: [{edit: src/lib.rs, old: "split(' ')", new: "split_whitespace()"}]
