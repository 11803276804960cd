//! Which source file of a crate uses which, following re-exports to where a name is defined.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::dependencies::rust_files;

/// For each file, the other files that it uses. A file is named by its module's path, such as
/// `world/tree`.
pub(super) type Graph = BTreeMap<String, BTreeSet<String>>;

/// The segments of `a::b::C`.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    /// The path that each `use` brings in, by the name that it gets.
    imports: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    /// Every path in the module's code, and in each `use` that is not a re-export.
    used: Vec<Segments>,
    defined: BTreeSet<String>,
}

struct Crate(BTreeMap<Segments, Module>);

/// Builds the graph of the crate whose source is in this folder. Unit tests are left out.
pub(super) fn graph_of_folder(source: &Path) -> Graph {
    let named = rust_files(source).into_iter().map(|file| {
        let name = file.strip_prefix(source).unwrap().with_extension("");
        (name.to_str().unwrap().replace('\\', "/"), fs::read_to_string(file).unwrap())
    });
    graph(named.filter(|(name, _)| !name.split('/').any(|part| part.ends_with("tests"))))
}

/// Builds the graph of these files. Each is given as its path without `.rs`, and its text.
pub(super) fn graph(files: impl IntoIterator<Item = (String, String)>) -> Graph {
    let read = |(name, text): (String, String)| {
        let path =
            name.split('/').filter(|part| !["mod", "lib", "main"].contains(part)).map(Into::into);
        let mut module = Module::default();
        module.read(text.parse().unwrap(), false);
        (path.collect(), module)
    };
    let all = Crate(files.into_iter().map(read).collect());
    let edges = |(path, module): (&Segments, &Module)| {
        // A lone word that names a child module is a variable.
        let is_variable =
            |used: &Segments| used.len() == 1 && all.0.contains_key(&[&path[..], used].concat());
        let definers = module
            .used
            .iter()
            .filter(|it| !is_variable(it))
            .map(|it| all.defining_module(path, it));
        (
            path.join("/"),
            definers.filter(|definer| definer != path).map(|definer| definer.join("/")).collect(),
        )
    };
    all.0.iter().map(edges).collect()
}

impl Crate {
    /// The module that defines what `path` names in `module`. For a name from outside, that is the
    /// module that imports it.
    fn defining_module(&self, module: &[String], path: &[String]) -> Segments {
        let Some((first, rest)) = path.split_first() else { return module.into() };
        let (here, child) = (&self.0[module], [module, &path[..1]].concat());
        match first.as_str() {
            "crate" => self.defining_module(&[], rest),
            "super" => self.defining_module(&module[..module.len() - 1], rest),
            "self" => self.defining_module(module, rest),
            // A function that is re-exported may have the name of its module.
            _ if self.0.contains_key(&child)
                && !(rest.is_empty() && here.imports.contains_key(first)) =>
            {
                self.defining_module(&child, rest)
            }
            _ => match here.imports.get(first) {
                Some(import) if import[0] != *first || self.0.contains_key(&child) => {
                    self.defining_module(module, &[import, rest].concat())
                }
                _ => self.defining_module_in_globs(module, path).unwrap_or_else(|| module.into()),
            },
        }
    }

    fn defining_module_in_globs(&self, module: &[String], path: &[String]) -> Option<Segments> {
        let is_local = |glob: &&Segments| {
            let is_child = self.0.contains_key(&[module, &glob[..1]].concat());
            is_child || ["crate", "super", "self"].contains(&glob[0].as_str())
        };
        let globs = self.0[module].globs.iter().filter(is_local);
        let mut definers = globs.map(|glob| self.defining_module(module, &[glob, path].concat()));
        definers.find(|definer| self.0[definer].defined.contains(&path[0]))
    }
}

impl Module {
    /// Collects the imports, definitions and paths in this code. `is_inline` is true inside a `mod
    /// name { .. }` block, where `super` means the file itself.
    fn read(&mut self, code: TokenStream, is_inline: bool) {
        let (tokens, mut at) = (Vec::from_iter(code), 0);
        let text = |at: usize| tokens.get(at).map_or(String::new(), text_of);
        while let Some(token) = tokens.get(at) {
            let before = |back: usize| at.checked_sub(back).map_or(String::new(), text);
            let mut length = 1;
            match token {
                TokenTree::Group(_) if before(2) == "mod" && before(1) == "tests" => {}
                TokenTree::Group(group) => {
                    self.read(group.stream(), is_inline || before(2) == "mod")
                }
                TokenTree::Ident(word) if word == "use" && text(at + 1) != "<" => {
                    length = (at..).position(|at| text(at) == ";").unwrap();
                    let is_export = before(1) == "pub" || before(1) == "()" && before(2) == "pub";
                    // What an inline module exports, such as a prelude, is for other crates.
                    if !(is_inline && is_export) {
                        for (name, path) in use_tree(&tokens[at + 1..at + length], &[]) {
                            self.import(name, relative_to_file(path, is_inline), is_export);
                        }
                    }
                }
                TokenTree::Ident(word) if DEFINING_KEYWORDS.contains(&before(1).as_str()) => {
                    self.defined.insert(word.to_string());
                }
                TokenTree::Ident(_) if before(1) != "." || before(2) == "." => {
                    let mut path = vec![text(at)];
                    while [text(at + length), text(at + length + 1)] == [":", ":"] {
                        let Some(TokenTree::Ident(next)) = tokens.get(at + length + 2) else {
                            break;
                        };
                        path.push(next.to_string());
                        length += 3;
                    }
                    if path.len() > 1 || !["crate", "super", "self"].contains(&path[0].as_str()) {
                        self.used.push(relative_to_file(path, is_inline));
                    }
                }
                _ => {}
            }
            at += length;
        }
    }

    fn import(&mut self, name: String, path: Segments, is_export: bool) {
        if name == "*" {
            return self.globs.push(path);
        }
        // An import counts as a use, since code calls a trait's methods without naming the trait.
        self.used.extend((!is_export).then(|| path.clone()));
        if path != ["self", name.as_str()] {
            self.imports.insert(name, path);
        }
    }
}

const DEFINING_KEYWORDS: [&str; 8] =
    ["const", "enum", "fn", "mod", "static", "struct", "trait", "type"];

fn text_of(token: &TokenTree) -> String {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => "()".into(),
        TokenTree::Group(_) => "{}".into(),
        other => other.to_string(),
    }
}

fn relative_to_file(mut path: Segments, is_inline: bool) -> Segments {
    if is_inline && path[0] == "super" {
        path[0] = "self".into();
    }
    path
}

/// The name and the path of each thing that a `use` brings in. A glob's name is `*`.
fn use_tree(tokens: &[TokenTree], prefix: &[String]) -> Vec<(String, Segments)> {
    let mut all = Vec::new();
    for item in tokens.split(|token| text_of(token) == ",").filter(|item| !item.is_empty()) {
        let words = item.iter().filter(|it| matches!(it, TokenTree::Ident(_))).map(text_of);
        let words: Vec<_> = words.collect();
        let own = words.iter().take_while(|word| *word != "as").cloned();
        let mut path: Segments = prefix.iter().cloned().chain(own).collect();
        match item.last().unwrap() {
            TokenTree::Group(inner) => all.extend(use_tree(&Vec::from_iter(inner.stream()), &path)),
            TokenTree::Punct(_) => all.push(("*".into(), path)),
            last => {
                path.pop_if(|segment| segment == "self");
                let is_self = text_of(last) == "self";
                all.push((
                    if is_self { path.last().unwrap().clone() } else { text_of(last) },
                    path,
                ));
            }
        }
    }
    all
}
