//! The manual leaves nothing out, and points at nothing that is missing.

use std::{fs, path::PathBuf};

use super::dependencies::workspace;

fn read(path: &str) -> String {
    fs::read_to_string(workspace().join(path)).unwrap()
}

fn names_in(folder: &str, extension: &str) -> Vec<String> {
    let files = fs::read_dir(workspace().join(folder)).unwrap();
    let files = files.map(|it| it.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = files.filter_map(|it| it.strip_suffix(extension).map(Into::into)).collect();
    assert!(!names.is_empty(), "{folder} has no {extension} file");
    names
}

#[test]
fn every_page_is_listed_and_compiled() {
    let (readme, compiled) = (read("README.md"), read("tests/src/lib.rs"));
    for page in names_in("docs", ".md") {
        assert!(readme.contains(&format!("](docs/{page}.md)")), "the README lacks {page}");
        // The module `tutorial` checks that page's blocks.
        let is_compiled = page == "tutorial" || compiled.contains(&format!("docs/{page}.md"));
        assert!(is_compiled, "tests/src/lib.rs lacks {page}");
    }
}

#[test]
fn every_example_is_listed_and_played() {
    let readme = read("README.md");
    let played = read("tests/suite/arcade/short_examples.rs")
        + &read("tests/suite/arcade/tutorial.rs")
        + &read("tests/suite/saves/first_test.rs")
        + &read("tests/suite/maps/viewing.rs");
    let folders = ["crates", "viewer"].map(String::from);
    for example in names_in("examples/examples", ".rs").into_iter().chain(folders) {
        assert!(readme.contains(&format!("{example}`")), "the README lacks {example}");
        assert!(
            played.contains(&format!(" {example}::")) || played.contains(&format!("({example}::")),
            "no test plays {example}"
        );
    }
}

#[test]
fn the_first_game_in_the_readme_is_the_example() {
    assert!(read("README.md").contains(&read("examples/examples/catch.rs")));
}

#[test]
fn every_link_leads_somewhere() {
    let pages = names_in("docs", ".md").into_iter().map(|page| format!("docs/{page}.md"));
    for page in pages.chain(["README.md".into()]) {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let mut path: PathBuf = workspace().join(&page);
            if !file.is_empty() {
                path = path.with_file_name(file);
            }
            assert!(path.exists(), "{page} links to {link}");
            if !heading.is_empty() {
                let text = fs::read_to_string(path).unwrap().to_lowercase().replace(' ', "-");
                assert!(text.contains(&format!("#-{heading}\n")), "{page} links to {link}");
            }
        }
    }
}

#[test]
fn every_source_file_that_the_architecture_page_names_exists() {
    let page = read("docs/architecture.md");
    let paths: Vec<_> =
        page.split('`').filter(|it| it.contains("/src/") && !it.contains(' ')).collect();
    assert!(paths.len() > 10, "{paths:?}");
    for path in paths {
        assert!(workspace().join(path).exists(), "{path}");
    }
}

#[test]
fn every_method_that_a_page_names_with_its_type_exists() {
    let api = read("runtime/public-api.txt");
    let mut count = 0;
    for page in names_in("docs", ".md").into_iter().filter(|it| it != "coming-from") {
        let text = read(&format!("docs/{page}.md"));
        for owner in ["Game::", "Headless::", "Transport::"] {
            for rest in text.split(&format!("`{owner}")).skip(1).filter(|it| !it.starts_with('`')) {
                let name =
                    rest.split(|it: char| it != '_' && !it.is_alphanumeric()).next().unwrap();
                let declarations =
                    [format!("fn {name}("), format!("fn {name}<"), format!("const {name}:")];
                assert!(
                    declarations.iter().any(|it| api.contains(it)),
                    "{page} names {owner}{name}"
                );
                count += 1;
            }
        }
    }
    assert!(count > 50, "only {count} were found");
}
