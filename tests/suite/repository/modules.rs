//! Which file may use which.

use std::collections::BTreeSet;

use super::{
    dependencies::{code_of, rust_files, workspace},
    imports::{Graph, graph, graph_of_folder},
};

const CRATES: [&str; 6] = ["protocol", "scenes", "render", "runtime", "watch", "web"];

/// Each group of nodes that can all reach each other.
fn cycles(graph: &Graph) -> BTreeSet<Vec<String>> {
    let reached_from = |start: &String| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![start.clone()]);
        while let Some(node) = next.pop() {
            let targets = graph.get(&node).into_iter().flatten();
            next.extend(targets.filter(|it| seen.insert((*it).clone())).cloned());
        }
        seen
    };
    let reach: Graph = graph.keys().map(|node| (node.clone(), reached_from(node))).collect();
    let cycle_of = |(node, reached): (&String, &BTreeSet<String>)| {
        Vec::from_iter(reached.iter().filter(|other| reach[*other].contains(node)).cloned())
    };
    reach.iter().map(cycle_of).filter(|cycle| !cycle.is_empty()).collect()
}

/// The same graph between the crate's top modules.
fn between_top_modules(files: &Graph) -> Graph {
    let (top, mut graph) =
        (|file: &String| file.split('/').next().unwrap().to_owned(), Graph::new());
    for (file, used) in files {
        graph
            .entry(top(file))
            .or_default()
            .extend(used.iter().map(top).filter(|it| *it != top(file)));
    }
    graph
}

fn describe(graph: &Graph, cycle: &[String]) -> String {
    let line = |node: &String| {
        let inside = graph[node].iter().filter(|used| cycle.contains(used));
        format!("  {node} uses {:?}\n", Vec::from_iter(inside))
    };
    cycle.iter().map(line).collect()
}

#[test]
fn the_only_cycle_is_that_a_cx_holds_closures_which_take_a_cx() {
    const DECLARED: [&str; 7] = [
        "cx",
        "cx/events",
        "cx/timers",
        "cx/timers/any_script",
        "cx/timers/saved_script",
        "cx/timers/script",
        "cx/timers/table",
    ];
    let (mut found, mut others) = (false, String::new());
    for name in CRATES {
        let files = graph_of_folder(&workspace().join(name).join("src"));
        for graph in [&files, &between_top_modules(&files)] {
            for cycle in cycles(graph) {
                match name == "scenes" && cycle == DECLARED {
                    true => found = true,
                    false => others += &format!("in {name}:\n{}", describe(graph, &cycle)),
                }
            }
        }
    }
    assert!(others.is_empty(), "{others}");
    assert!(found, "the declared cycle is gone, so remove it here and in the manual");
}

#[test]
fn a_cycle_is_found_through_re_exports_globs_and_paths_in_code() {
    let cycles_with = |other: &str| {
        let files = [
            ("lib", "mod a; mod b; pub use a::Thing;"),
            ("a/mod", "mod thing; pub(crate) use self::thing::{Thing, make};"),
            ("a/thing", "pub struct Thing(crate::b::Other); pub fn make() {}"),
            ("b", other),
        ];
        cycles(&graph(files.map(|(name, text)| (name.into(), text.into()))))
    };
    for other in [
        "use crate::{Thing as Renamed};",
        "fn f() { super::a::make() }",
        "use crate::a::{self}; fn f() { a::make() }",
        "use crate::a::*; fn f(_: Thing) {}",
    ] {
        assert_eq!(cycles_with(other), [vec!["a/thing".into(), "b".into()]].into(), "{other}");
    }
    let only_mentions =
        "/// See [`crate::Thing`].\npub struct Other; mod tests { use crate::Thing; }";
    assert_eq!(cycles_with(only_mentions), [].into());
}

#[test]
fn the_runtime_reaches_files_time_threads_and_tasks_only_through_its_platform_module() {
    let reaches_the_system = |code: &str| {
        let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
        let words = ["fs", "env", "tempfile", "directories", "libc", "UNIX_EPOCH"];
        let paths =
            ["thread::sleep", "thread::spawn", "thread::Builder", "std::thread", "Instant::now"];
        let tokio =
            code.match_indices("tokio::").any(|(at, _)| !code[at..].starts_with("tokio::sync"));
        let code = code.replace("env!", "");
        tokio
            || code.split(is_gap).any(|it| words.contains(&it))
            || paths.iter().any(|it| code.contains(it))
    };
    let (source, platform) =
        (workspace().join("runtime/src"), workspace().join("runtime/src/platform"));
    let files = rust_files(&source).into_iter().filter(|file| reaches_the_system(&code_of(file)));
    let (inside, outside): (Vec<_>, Vec<_>) = files.partition(|file| file.starts_with(&platform));
    assert!(!inside.is_empty() && outside.is_empty(), "{outside:#?}");
}
