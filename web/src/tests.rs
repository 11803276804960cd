use std::{
    fs::{self, File},
    io::{Read, Write},
    net::TcpStream,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use crate::{
    cargo::only_program,
    export::{check_destination, export},
    page::index_html,
    server::{listen, serve},
    site::Site,
};

fn write(path: PathBuf, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Each asset holds its own name.
fn site_with(assets: &[&str]) -> (TempDir, Site) {
    let root = tempfile::tempdir().unwrap();
    let site = Site { page: root.path().join("page"), assets: root.path().join("art") };
    write(site.page.join("index.html"), &index_html("quest", 4));
    write(site.page.join("game_bg.wasm"), "wasm");
    assets.iter().for_each(|name| write(site.assets.join(name), name));
    (root, site)
}

fn names_in(zip: &Path) -> Vec<String> {
    let mut zip = zip::ZipArchive::new(File::open(zip).unwrap()).unwrap();
    (0..zip.len()).map(|index| zip.by_index(index).unwrap().name().unwrap().into()).collect()
}

#[test]
fn an_export_has_the_page_at_its_top_and_every_asset_that_is_not_hidden() {
    let (root, site) = site_with(&["Hero é.png", "maps/1.json", ".DS_Store", ".git/config"]);
    export(&site, &root.path().join("v1.2/")).unwrap();
    let all = ["assets/Hero é.png", "assets/maps/1.json", "game_bg.wasm", "index.html"];
    assert_eq!(names_in(&root.path().join("v1.2.zip")), all);
    let copy = fs::read_to_string(root.path().join("v1.2/assets/maps/1.json"));
    assert_eq!(copy.unwrap(), "maps/1.json");
}

#[test]
fn a_second_export_drops_old_assets_and_keeps_what_was_put_beside_the_page() {
    let (root, site) = site_with(&["old.png", "kept.png"]);
    let out = root.path().join("out");
    export(&site, &out).unwrap();
    fs::remove_file(site.assets.join("old.png")).unwrap();
    write(out.join("keys.txt"), "1 tap space");
    check_destination(&out).unwrap();
    export(&site, &out).unwrap();
    let exists = ["assets/old.png", "assets/kept.png", "keys.txt"].map(|it| out.join(it).exists());
    assert_eq!(exists, [false, true, true]);
}

#[test]
fn no_export_replaces_what_someone_else_wrote() {
    let (root, site) = site_with(&["hero.png"]);
    write(root.path().join("blog/index.html"), "<h1>My blog</h1>");
    for taken in ["blog", "blog/index.html", "art"] {
        let error = check_destination(&root.path().join(taken)).unwrap_err();
        assert!(error.to_string().contains("did not write"), "{error}");
    }
    for overlapping in [root.path(), &site.assets.join("web")] {
        let error = export(&site, overlapping).unwrap_err();
        assert!(error.to_string().contains("overlaps the asset folder"), "{error}");
    }
    assert!(site.assets.join("hero.png").exists());
}

#[test]
fn a_game_with_too_many_files_for_itch_gets_its_folder_and_no_zip() {
    let names: Vec<_> = (0..999).map(|number| format!("{number}.png")).collect();
    let (root, site) = site_with(&Vec::from_iter(names.iter().map(String::as_str)));
    let error = export(&site, &root.path().join("out")).unwrap_err();
    assert!(error.to_string().contains("1001 files"), "{error}");
    assert!(
        root.path().join("out/assets/998.png").exists() && !root.path().join("out.zip").exists()
    );
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_asset_folder_is_not_published() {
    let (root, site) = site_with(&["hero.png"]);
    std::os::unix::fs::symlink("hero.png", site.assets.join("alias.png")).unwrap();
    assert!(site.files().unwrap().contains_key("assets/alias.png"));
    write(root.path().join("private.txt"), "");
    std::os::unix::fs::symlink("../private.txt", site.assets.join("notes.txt")).unwrap();
    assert!(site.files().unwrap_err().to_string().contains("notes.txt is a link out of"));
}

#[test]
fn the_server_gives_only_the_sites_files_and_finds_new_assets_on_a_reload() {
    let (root, site) = site_with(&["a b.png"]);
    write(root.path().join("private.txt"), "");
    let server = listen(0).unwrap();
    let address = server.server_addr().to_ip().unwrap();
    assert!(address.ip().is_loopback());
    assert!(listen(address.port()).err().unwrap().to_string().contains("`--port`"));
    let assets = site.assets.clone();
    std::thread::spawn(move || serve(&server, &site));
    let get = |url: &str| {
        let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
        write!(stream, "GET {url} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    };
    assert!(get("/game_bg.wasm").contains("application/wasm"));
    assert!(get("/assets/a%20b.png?v=2").ends_with("\r\n\r\na b.png"));
    write(assets.join("new.png"), "new");
    for missing in
        ["/assets/A%20B.png", "/../private.txt", "/assets/../../private.txt", "/assets/new.png"]
    {
        assert!(get(missing).starts_with("HTTP/1.0 404"), "{missing}");
    }
    assert!(get("/?rally").contains("<title>quest</title>"));
    assert!(get("/assets/new.png").ends_with("new"));
}

#[test]
fn a_package_with_no_program_or_several_is_told_how_to_choose() {
    let line = |name: &str, executable: &str| {
        format!(
            r#"{{"manifest_path":"/q/Cargo.toml","target":{{"name":"{name}"}},"executable":{executable}}}"#
        )
    };
    let (library, quest, editor) = (
        line("hecs", "null"),
        line("quest", r#""/t/quest.wasm""#),
        line("editor", r#""/t/e.wasm""#),
    );
    let choose =
        |lines: &[&str]| only_program(lines.join("\n").as_bytes()).map_err(|it| it.to_string());
    assert_eq!(choose(&[&library, &quest]).unwrap().package_folder, Path::new("/q"));
    assert!(choose(&[&library]).err().unwrap().contains("no program"));
    assert!(
        choose(&[&quest, &editor])
            .err()
            .unwrap()
            .contains("editor, quest. Choose one with `--bin`")
    );
}
