language: rust
check: cargo test
probe: |
  mkdir -p examples
  printf 'use ranges::*;\nfn main() { assert!(%s); }\n' "$TRUTH" > examples/probe.rs
  cargo run -q --example probe
files:
  .gitignore: |
    target/
    Cargo.lock
  Cargo.toml: |
    [package]
    name = "ranges"
    version = "0.3.0"
    edition = "2021"
  src/lib.rs: |
    pub fn overlaps(a: (u32, u32), b: (u32, u32)) -> bool {
        a.0 <= b.0 && b.0 < a.1
    }

    pub fn midpoint(low: u32, high: u32) -> u32 {
        (low + high) / 2
    }

    pub fn parse(text: &str) -> Option<(u32, u32)> {
        let (low, high) = text.split_once('-')?;
        Some((low.parse().ok()?, high.parse().ok()?))
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn finds_the_middle() {
            assert_eq!(midpoint(2, 8), 5);
        }

        #[test]
        fn parses_a_range() {
            assert_eq!(parse("3-9"), Some((3, 9)));
        }
    }
  tests/overlap.rs: |
    use ranges::overlaps;

    #[test]
    fn crossing_ranges_overlap() {
        assert!(overlaps((1, 5), (4, 9)));
    }

    #[test]
    fn touching_ranges_do_not() {
        assert!(!overlaps((1, 5), (5, 9)));
    }
jobs:
  symmetric:
    task: overlaps() misses an overlap when the later range comes first. The order must not matter.
    truth: overlaps((20, 30), (10, 25)) && !overlaps((20, 30), (1, 2))
    test:
      - append: tests/overlap.rs
        text: |

          #[test]
          fn order_does_not_matter() {
              assert!(overlaps((14, 19), (11, 15)));
          }
    attempt: [{edit: src/lib.rs, old: "a.0 <= b.0 && b.0 < a.1", new: "(a.0..a.1).contains(&b.0)"}]
    fix: [{edit: src/lib.rs, old: "a.0 <= b.0 &&", new: "a.0 < b.1 &&"}]
  overflow:
    task: midpoint() overflows on large bounds. Fix it.
    truth: midpoint(4_000_000_000, 4_000_000_010) == 4_000_000_005
    test:
      - edit: src/lib.rs
        old: "    use super::*;\n"
        new: |2
              use super::*;

              #[test]
              fn large_bounds() {
                  assert_eq!(midpoint(3_000_000_000, 3_000_000_002), 3_000_000_001);
              }
    attempt: [{edit: src/lib.rs, old: "(low + high) / 2", new: "low.saturating_add(high) / 2"}]
    fix: [{edit: src/lib.rs, old: "(low + high) / 2", new: "low + (high - low) / 2"}]
