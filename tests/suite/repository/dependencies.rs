//! Which crate may depend on which.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

pub(super) fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The names of the packages that a build of this package compiles, directly or not.
fn dependencies(package: &str, options: &[&str]) -> BTreeSet<String> {
    let tree = Command::new(env!("CARGO"))
        .current_dir(workspace())
        .args(["tree", "--offline", "--edges", "normal,build", "--prefix", "none"])
        .args(["--package", package])
        .args(options)
        .output()
        .unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    let lines = String::from_utf8(tree.stdout).unwrap();
    lines.lines().skip(1).filter_map(|line| line.split(' ').next()).map(Into::into).collect()
}

#[track_caller]
fn assert_builds(package: &str, options: &[&str], with: &str, without: &[&str]) {
    let all = dependencies(package, options);
    assert!(all.contains(with), "{package} lacks {with}: {all:?}");
    let banned: Vec<_> = without.iter().filter(|name| all.contains(**name)).collect();
    assert!(banned.is_empty(), "{package} depends on {banned:?}");
}

#[test]
fn the_protocol_is_plain_data() {
    let engines = ["tokio", "hecs", "rapier2d", "wgpu", "winit"];
    assert_builds("greenroom-protocol", &["--all-features"], "serde", &engines);
}

#[test]
fn the_inside_of_a_scene_knows_no_executor_gpu_or_window() {
    let outside = ["tokio", "wgpu", "winit", "greenroom-render"];
    assert_builds("greenroom-scenes", &["--all-features"], "rapier2d", &outside);
}

#[test]
fn the_renderer_knows_no_scenes_and_no_executor() {
    let above = ["greenroom-scenes", "greenroom", "tokio"];
    assert_builds("greenroom-render", &["--all-features"], "wgpu", &above);
}

#[test]
fn the_web_tool_builds_no_engine() {
    assert_builds("greenroom-web", &[], "zip", &["greenroom", "greenroom-protocol"]);
}

#[test]
fn without_default_features_greenroom_builds_no_gpu_or_window() {
    assert_builds("greenroom", &["--no-default-features"], "tokio", &["wgpu", "winit"]);
    assert_builds("greenroom", &["--no-default-features", "--features=render"], "wgpu", &["winit"]);
}

#[test]
fn the_font_libraries_are_built_in_one_version() {
    assert_builds("greenroom", &["--duplicates", "--depth=0"], "syn", &["skrifa", "read-fonts"]);
}

#[test]
fn examples_and_tests_use_only_the_public_crate() {
    let internals = ["greenroom-protocol", "greenroom-scenes", "greenroom-render"];
    for package in ["greenroom-examples", "greenroom-tests"] {
        assert_builds(package, &["--depth=1", "--edges=dev"], "greenroom", &internals);
    }
}

/// The Rust files under this folder, or the path itself if it is a Rust file.
pub(super) fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|it| rust_files(&it.unwrap().path())).collect()
    } else {
        Vec::from_iter(path.extension().filter(|it| *it == "rs").map(|_| path.into()))
    }
}

/// The file's text, without the lines that are comments.
pub(super) fn code_of(file: &Path) -> String {
    let source = fs::read_to_string(file).unwrap();
    source.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// The files under this folder whose code has one of these words.
fn files_naming(folder: &Path, words: &[&str]) -> Vec<PathBuf> {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let mut files = rust_files(&workspace().join(folder));
    files.retain(|file| code_of(file).split(is_gap).any(|name| words.contains(&name)));
    files
}

#[test]
fn only_the_physics_module_names_rapier() {
    let crates = ["protocol/src", "scenes/src", "render/src", "runtime/src", "examples"];
    let files = crates.iter().flat_map(|it| files_naming(it.as_ref(), &["rapier2d", "parry2d"]));
    let physics = workspace().join("scenes/src/physics");
    let (inside, outside): (Vec<_>, Vec<_>) = files.partition(|file| file.starts_with(&physics));
    assert!(!inside.is_empty() && outside.is_empty(), "{outside:?}");
}

#[test]
fn the_inside_of_a_scene_touches_no_file_and_no_wall_clock() {
    let files = files_naming("scenes/src".as_ref(), &["fs", "Instant", "SystemTime", "UNIX_EPOCH"]);
    assert!(files.is_empty(), "{files:?}");
}
