//! The tutorial's blocks are parts of files, so they cannot be doctests. These checks tie them to
//! the files that `arcade/tutorial.rs` compiles and plays.

use std::fs;

use super::dependencies::workspace;

/// What the reader's `main.rs` is made of after each step that changes it.
const STEPS: [&[&str]; 6] = [
    &["steps/1.rs"],
    &["steps/2.rs"],
    &["steps/3.rs"],
    &["steps/4.rs"],
    &["game.rs"],
    &["game.rs", "test.rs"],
];

fn page() -> String {
    fs::read_to_string(workspace().join("docs/tutorial.md")).unwrap()
}

fn example(file: &str) -> String {
    fs::read_to_string(workspace().join("examples/examples/crates").join(file)).unwrap()
}

fn blocks<'a>(text: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = text.split("```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap());
    fenced.filter(|(label, _)| label.starts_with(language)).map(|(_, code)| code).collect()
}

/// Without indentation, which the page leaves off a part of a function.
fn lines(code: &str) -> Vec<&str> {
    code.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

#[test]
fn each_step_shows_only_its_own_code_and_all_that_is_new() {
    let page = page();
    let (mut before, mut checked) = (String::new(), 0);
    for (number, files) in (1..).zip(STEPS) {
        let heading = format!("{number}. ");
        let section = page.split("\n## ").find(|it| it.starts_with(&heading)).unwrap();
        let after: String = files.iter().map(|file| example(file)).collect();
        let (code, mut known) = (lines(&after), lines(&before));
        for block in blocks(section, "rust") {
            let shown = lines(block);
            assert!(code.windows(shown.len()).any(|it| it == shown), "{files:?} lacks\n{block}");
            known.extend(shown);
            checked += 1;
        }
        for line in code {
            let Some(at) = known.iter().position(|it| *it == line) else {
                panic!("step {number} does not show `{line}`");
            };
            known.swap_remove(at);
        }
        before = after;
    }
    assert_eq!(checked, blocks(&page, "rust").len(), "a Rust block is outside those steps");
}

#[test]
fn the_tiled_files_on_the_page_are_the_examples() {
    assert_eq!(blocks(&page(), "xml"), ["assets/tiles.tsx", "assets/room1.tmx"].map(example));
}
