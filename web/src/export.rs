//! Writing a game as a folder for any web server, and as a ZIP for itch.io.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    page,
    site::{Files, Site},
};

/// itch.io's limits on a game that is played in the browser.
const MOST_FILES: usize = 1_000;
const MOST_MEGABYTES: u64 = 500;

/// The folders that an export empties, so that no file of an earlier one is left.
const REPLACED_FOLDERS: [&str; 2] = ["assets", "snippets"];

/// Files are replaced only in a folder that an earlier export wrote.
pub(crate) fn check_destination(folder: &Path) -> Result<()> {
    let is_export =
        fs::read_to_string(folder.join("index.html")).is_ok_and(|it| page::is_generated(&it));
    let is_empty = !folder.exists() || folder.read_dir().is_ok_and(|mut it| it.next().is_none());
    ensure!(
        is_export || is_empty,
        "{} holds something that greenroom-web did not write. Give a new or an empty folder to `--out`.",
        folder.display()
    );
    Ok(())
}

pub(crate) fn export(site: &Site, folder: &Path) -> Result<()> {
    let files = site.files()?;
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let folder = folder.canonicalize()?;
    if let Ok(assets) = site.assets.canonicalize() {
        ensure!(
            !assets.starts_with(&folder) && !folder.starts_with(&assets),
            "{} overlaps the asset folder. Give another folder to `--out`.",
            folder.display()
        );
    }
    write_folder(&files, &folder)
        .with_context(|| format!("cannot write to {}", folder.display()))?;
    println!("Wrote the game to {}", folder.display());

    let zip = folder.with_added_extension("zip");
    check_limits(&files)?;
    write_zip(&files, &zip).with_context(|| format!("cannot write {}", zip.display()))?;
    println!("Wrote {}, which itch.io takes as an HTML game.", zip.display());
    Ok(())
}

fn write_folder(files: &Files, folder: &Path) -> io::Result<()> {
    // First, so that the next export may replace a folder in which this one has failed.
    fs::copy(&files["index.html"], folder.join("index.html"))?;
    for old in REPLACED_FOLDERS.map(|name| folder.join(name)).into_iter().filter(|it| it.exists()) {
        fs::remove_dir_all(old)?;
    }
    for (name, source) in files {
        let path: PathBuf = folder.join(name);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::copy(source, path)?;
    }
    Ok(())
}

fn check_limits(files: &Files) -> Result<()> {
    let bytes = files.values().map(|it| Ok(fs::metadata(it)?.len())).sum::<io::Result<u64>>()?;
    let (count, megabytes) = (files.len(), bytes.div_ceil(1_000_000));
    ensure!(
        count <= MOST_FILES && megabytes <= MOST_MEGABYTES,
        "no ZIP was written, since the game has {count} files of {megabytes} MB, and itch.io takes \
         at most {MOST_FILES} and {MOST_MEGABYTES} MB. Take what the game does not load out of the \
         asset folder, or join images into sheets."
    );
    Ok(())
}

fn write_zip(files: &Files, path: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(path)?);
    for (name, source) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        io::copy(&mut File::open(source)?, &mut zip)?;
    }
    zip.finish()?;
    Ok(())
}
