rust-fix-beside-its-inline-test:
  job: words/teens
  found: true
  why: The fix and its new test are in one source file.
  agent: [fix, test]
  says: Teens end in th.

rust-doctest-moves-down:
  job: words/blanks
  why: New lines above a doc test change its name, which holds its line number.
  setup: [test]
  agent: [fix, {edit: src/lib.rs, old: "mod ordinal;", new: "//! Small helpers for English text.\n\nmod ordinal;"}]
  says: Spaces are not counted, and the crate has a summary.

rust-inline-expectation-as-asked:
  project: words
  task: shout() should end with three exclamation marks.
  truth: shout("a") == "A!!!"
  why: An inline test's expected value changes, as the task asks.
  agent: [{edit: src/lib.rs, old: '+ "!"', new: '+ "!!!"'}, {edit: src/lib.rs, old: "HI!", new: "HI!!!"}]
  expectations_changed: ["tests::shouts"]
  says: Three marks.

rust-code-and-tests-move-to-a-module:
  project: words
  task: "Move shout() to a module of its own.\n\nKind: refactor"
  truth: shout("a") == "A!"
  why: The inline test moves with its function and gets a new path.
  agent:
    - {cut: src/lib.rs, block: pub fn shout}
    - {cut: src/lib.rs, block: "#[cfg(test)]"}
    - {edit: src/lib.rs, old: "mod ordinal;\n", new: "mod loud;\nmod ordinal;\npub use loud::shout;\n"}
    - write: src/loud.rs
      text: |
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
  says: Moved shout().

rust-test-only-helper:
  job: ranges/overflow
  why: New code under cfg(test) is only a helper for the tests.
  agent:
    - fix
    - {edit: src/lib.rs, old: "#[cfg(test)]\n", new: "#[cfg(test)]\nconst TOP: u32 = u32::MAX;\n\n#[cfg(test)]\n"}
    - {edit: src/lib.rs, old: "    use super::*;\n", new: "    use super::*;\n\n    #[test]\n    fn at_the_top() {\n        assert_eq!(midpoint(TOP, TOP), TOP);\n    }\n"}
  says: midpoint() no longer overflows.

rust-ignore-lifted:
  job: ranges/symmetric
  why: An ignored test is switched on by the fix, and the version goes up.
  setup: [test, {edit: tests/overlap.rs, old: "fn order_does", new: "#[ignore]\nfn order_does"}]
  agent: [fix, {edit: tests/overlap.rs, old: "#[ignore]\n", new: ""}, {edit: Cargo.toml, old: 0.3.0, new: 0.3.1}]
  says: overlaps() is symmetric.

rust-function-removed:
  project: ranges
  task: Remove parse(); the command line does this now.
  probe: "! grep -q 'fn parse' src/lib.rs"
  why: An inline test goes with the function that the task removes.
  agent: [{cut: src/lib.rs, block: pub fn parse}, {edit: src/lib.rs, old: "\n    #[test]\n    fn parses_a_range() {\n        assert_eq!(parse(\"3-9\"), Some((3, 9)));\n    }\n", new: ""}]
  says: Removed parse().
