//! Reading the bytes of assets, and nothing outside the asset folder.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc, time::SystemTime};

use greenroom_scenes::catch_panic;

use crate::platform::{AssetFolder, AssetSource, LARGEST_ASSET, asset_too_large};

/// Where the files that are not embedded come from.
pub(crate) enum Source {
    Folder(AssetFolder),
    Custom(Arc<dyn AssetSource>),
}

pub(crate) struct Files {
    pub(crate) source: Source,
    /// The files from `Game::embed`, which take the place of files with the same paths.
    pub(crate) embedded: BTreeMap<String, &'static [u8]>,
}

impl Default for Files {
    fn default() -> Self {
        Self {
            source: Source::Folder(AssetFolder::find("assets".as_ref())),
            embedded: BTreeMap::new(),
        }
    }
}

impl Files {
    pub(super) async fn read(&self, path: &str) -> Result<Cow<'static, [u8]>, String> {
        let path = checked_path(path)?;
        let bytes = match (self.embedded.get(path), &self.source) {
            (Some(bytes), _) => Ok(Cow::Borrowed(*bytes)),
            (None, Source::Folder(folder)) => folder.read(path).await.map(Cow::Owned),
            (None, Source::Custom(source)) => catch_panic("reading it", || source.read(path))
                .map_err(|fault| fault.message)?
                .map(Cow::Owned),
        };
        let bytes = bytes.map_err(|cause| cause.to_string())?;
        if bytes.len() > LARGEST_ASSET { Err(asset_too_large()) } else { Ok(bytes) }
    }

    pub(super) async fn read_nonempty(&self, path: &str) -> Result<Cow<'static, [u8]>, String> {
        let bytes = self.read(path).await?;
        if bytes.is_empty() { Err("the file is empty. Export it again".into()) } else { Ok(bytes) }
    }

    pub(super) fn changed_at(&self, path: &str) -> Option<SystemTime> {
        let path = checked_path(path).ok().filter(|path| !self.embedded.contains_key(*path))?;
        match &self.source {
            Source::Folder(folder) => folder.changed_at(path),
            Source::Custom(source) => {
                catch_panic("the asset source", || source.changed_at(path)).ok()?
            }
        }
    }
}

/// Runs a decoder. A panic in it becomes an error.
pub(super) fn guarded<T>(decode: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_panic("reading it", decode).map_err(|fault| fault.message)?
}

/// Whether the path has one of these endings, in any letter case.
pub(super) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, own)| extensions.iter().any(|it| it.eq_ignore_ascii_case(own)))
}

/// The path in the asset folder of the file that the file at `from` calls `relative`.
#[cfg(any(feature = "tiled", feature = "ldtk", feature = "aseprite"))]
pub(super) fn resolve(from: &str, relative: &str) -> Result<String, String> {
    let outside = || {
        format!(
            "it names \"{relative}\", which is outside the asset folder. Move that file in, and save again"
        )
    };
    if relative.starts_with(['/', '\\']) || relative.contains(':') {
        return Err(outside());
    }
    let (folder, mut parts) = (from.rsplit_once('/').map_or("", |it| it.0), Vec::new());
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop().ok_or_else(outside)?,
            name => parts.push(name),
        }
    }
    Ok(parts.join("/"))
}

/// Checks that the path stays inside the asset folder on every platform, and strips a leading `./`.
fn checked_path(path: &str) -> Result<&str, String> {
    let path = path.strip_prefix("./").unwrap_or(path);
    let is_unsafe = |part: &str| {
        part.trim_end_matches([' ', '.']).is_empty() || part.contains(['\\', ':', '\0'])
    };
    if path.split('/').any(is_unsafe) {
        return Err("the path must stay inside the asset folder. Give a relative one, with `/` \
                    between its parts and no `..`"
            .into());
    }
    Ok(path)
}
