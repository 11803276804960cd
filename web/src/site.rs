//! The files that make up a game on the web.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// Where each file is on this machine, by its path in the site, which has `/` on every platform.
pub(crate) type Files = BTreeMap<String, PathBuf>;

pub(crate) struct Site {
    pub(crate) page: PathBuf,
    /// A game may have no such folder.
    pub(crate) assets: PathBuf,
}

impl Site {
    pub(crate) fn files(&self) -> Result<Files> {
        let mut files = Files::new();
        add_folder(&self.page, "", &mut files)?;
        if self.assets.is_dir() {
            add_folder(&self.assets, "assets/", &mut files)?;
        }
        Ok(files)
    }
}

pub(crate) fn check_asset_folder(folder: &Path) -> Result<()> {
    ensure!(folder.is_dir(), "there is no asset folder {}. Check `--assets`.", folder.display());
    Ok(())
}

/// Hidden files, such as `.git` and `.DS_Store`, are not published. As on the desktop, a link must
/// stay inside the folder.
fn add_folder(folder: &Path, prefix: &str, files: &mut Files) -> Result<()> {
    let root = folder.canonicalize()?;
    let entries = WalkDir::new(&root).follow_links(true).min_depth(1).into_iter();
    for entry in entries.filter_entry(|it| !it.file_name().as_encoded_bytes().starts_with(b".")) {
        let entry = entry.with_context(|| format!("cannot list {}", folder.display()))?;
        let (path, shown) = (entry.path(), entry.path().display());
        ensure!(
            !entry.path_is_symlink() || path.canonicalize()?.starts_with(&root),
            "{shown} is a link out of the asset folder. Copy the file in."
        );
        if entry.file_type().is_file() {
            let parts: Option<Vec<_>> =
                path.strip_prefix(&root)?.iter().map(|it| it.to_str()).collect();
            let parts =
                parts.with_context(|| format!("the name of {shown} is not Unicode. Rename it."))?;
            files.insert(format!("{prefix}{}", parts.join("/")), path.into());
        }
    }
    Ok(())
}
