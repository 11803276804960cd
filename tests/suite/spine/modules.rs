//! Which module may lean on which.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use super::dependencies::{code_of, rust_files, workspace};

/// For each module of a crate's root, the others that it names.
type Graph = BTreeMap<String, BTreeSet<String>>;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path in `a::b` or `{a::b, c::{d, e}}`.
fn heads(tree: &str) -> Vec<&str> {
    let (mut found, mut depth) = (Vec::from_iter(words(tree).next()), 0);
    for (at, c) in tree.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        if depth == 0 {
            break;
        }
        if depth == 1 && c == ',' && !tree[at + 1..].trim_start().starts_with('}') {
            found.extend(words(&tree[at..]).next());
        }
    }
    found
}

fn graph(source: &Path) -> Graph {
    let root = code_of(&source.join("lib.rs"));
    let mut homes = BTreeMap::new();
    for export in root.split("\npub use ").skip(1).filter_map(|it| it.split(';').next()) {
        homes.extend(words(export).map(|name| (name, words(export).next().unwrap())));
    }
    let mut graph = Graph::new();
    for module in fs::read_dir(source).unwrap().map(|it| it.unwrap().path()) {
        let name = module.file_stem().unwrap().to_str().unwrap();
        for code in rust_files(&module).iter().map(|file| code_of(file)) {
            let named = code.split("crate::").skip(1).flat_map(heads);
            let others = named.map(|it| *homes.get(it).unwrap_or(&it)).filter(|it| *it != name);
            graph.entry(name.into()).or_default().extend(others.map(String::from));
        }
    }
    graph.retain(|name, _| name != "tests");
    graph
}

fn in_cycles(folder: &str) -> Vec<String> {
    let graph = graph(&workspace().join(folder).join("src"));
    let reaches_itself = |start: &&String| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![*start]);
        while let Some(module) = next.pop() {
            next.extend(graph.get(module).into_iter().flatten().filter(|it| seen.insert(*it)));
        }
        seen.contains(*start)
    };
    graph.keys().filter(reaches_itself).cloned().collect()
}

#[test]
fn the_only_cycle_is_that_a_cx_holds_closures_which_take_a_cx() {
    assert_eq!(in_cycles("scenes"), ["cx", "events", "schedule"]);
    for folder in ["protocol", "render", "runtime"] {
        assert_eq!(in_cycles(folder), [""; 0], "in {folder}");
    }
}
