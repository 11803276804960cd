//! Reading the bytes of assets, and nothing outside the asset folder.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
};

use greenroom_scenes::catch_panic;

use crate::{
    platform::{AssetFolder, AssetSource, FileVersion, LARGEST_ASSET, asset_too_large},
    sync::lock,
};

/// Where the files that are not embedded come from.
pub(crate) enum Source {
    Folder(AssetFolder),
    Custom(Arc<dyn AssetSource>),
}

/// All the places that a game's files come from.
pub(crate) struct Sources {
    pub(crate) source: Source,
    /// The files from `Game::embed`, which take the place of files with the same paths.
    pub(crate) embedded: BTreeMap<String, &'static [u8]>,
    /// Whether assets are loaded again when their files change.
    pub(crate) is_live: bool,
    /// What `source` had at each embedded path when the game began. A file that changes from that
    /// takes the embedded one's place.
    originals: FileVersions,
    /// With the `online` feature, each file that has been read, in order, with a digest of it.
    digests: Mutex<Vec<(String, u32)>>,
}

/// The version of each of some files, by path. A missing file has none.
#[derive(Clone, Default)]
pub(super) struct FileVersions(BTreeMap<String, Option<FileVersion>>);

/// Reads the files of one asset, and notes their versions if assets are live.
pub(super) struct Files {
    sources: Arc<Sources>,
    versions: Mutex<FileVersions>,
}

impl Default for Sources {
    fn default() -> Self {
        Self {
            source: Source::Folder(AssetFolder::find("assets".as_ref())),
            embedded: BTreeMap::new(),
            is_live: cfg!(debug_assertions),
            originals: FileVersions::default(),
            digests: Mutex::default(),
        }
    }
}

impl Sources {
    /// From now on, an embedded file gives way to one with its path that is saved in the source.
    pub(crate) fn let_saved_files_replace_embedded(&mut self) {
        let paths = self.embedded.keys().filter(|path| self.is_live && checked_path(path).is_ok());
        self.originals =
            FileVersions(paths.map(|it| (it.clone(), self.version_in_source(it))).collect());
    }

    /// Each file that has been read, from the `start`th on, with a digest of its contents.
    #[cfg(feature = "online")]
    pub(crate) fn digests_from(&self, start: usize) -> Vec<(String, u32)> {
        let all = lock(&self.digests);
        all.get(start..).unwrap_or_default().to_vec()
    }

    #[expect(clippy::cast_possible_truncation, reason = "any 32 bits of a hash will do")]
    fn note_digest(&self, path: &str, bytes: &[u8]) {
        // Git and editors change a text file's line endings and its byte order mark.
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        bytes.split(|&byte| byte == b'\r').for_each(|part| hasher.update(part));
        let mut all = lock(&self.digests);
        all.push((path.into(), hasher.digest() as u32));
    }

    pub(super) fn has_changed(&self, versions: &FileVersions) -> bool {
        versions.0.iter().any(|(path, old)| self.version(path) != *old)
    }

    /// None if the file is missing, or the embedded one is in use.
    fn version(&self, path: &str) -> Option<FileVersion> {
        if !self.embedded.contains_key(path) {
            return self.version_in_source(path);
        }
        let original = self.originals.0.get(path)?;
        self.version_in_source(path).filter(|it| Some(it) != original.as_ref())
    }

    fn version_in_source(&self, path: &str) -> Option<FileVersion> {
        match &self.source {
            Source::Folder(folder) => folder.version(path),
            Source::Custom(source) => {
                let changed_at = catch_panic("the asset source", || source.changed_at(path));
                Some(FileVersion { changed_at: changed_at.ok()??, length: 0 })
            }
        }
    }
}

impl Files {
    pub(super) fn new(sources: Arc<Sources>) -> Self {
        Self { sources, versions: Mutex::default() }
    }

    /// A reader with a list of versions of its own, for a part that several assets may share.
    pub(super) fn for_part(&self) -> Self {
        Self::new(self.sources.clone())
    }

    pub(super) fn add_versions(&self, part: &FileVersions) {
        self.versions().0.extend(part.0.clone());
    }

    /// The files that have been read, each as it was just before.
    pub(super) fn versions(&self) -> MutexGuard<'_, FileVersions> {
        lock(&self.versions)
    }

    pub(super) async fn read(&self, path: &str) -> Result<Cow<'static, [u8]>, String> {
        let (path, sources) = (checked_path(path)?, &self.sources);
        let mut embedded = sources.embedded.get(path);
        if sources.is_live {
            let version = sources.version(path);
            self.versions().0.insert(path.into(), version);
            embedded = embedded.filter(|_| version.is_none());
        }
        let bytes = match (embedded, &sources.source) {
            (Some(bytes), _) => Ok(Cow::Borrowed(*bytes)),
            (None, Source::Folder(folder)) => folder.read(path).await.map(Cow::Owned),
            (None, Source::Custom(source)) => catch_panic("reading it", || source.read(path))
                .map_err(|fault| fault.message)?
                .map(Cow::Owned),
        };
        if cfg!(feature = "online") {
            sources.note_digest(path, bytes.as_deref().unwrap_or_default());
        }
        let bytes = bytes.map_err(|cause| cause.to_string())?;
        if bytes.len() > LARGEST_ASSET { Err(asset_too_large()) } else { Ok(bytes) }
    }

    pub(super) async fn read_nonempty(&self, path: &str) -> Result<Cow<'static, [u8]>, String> {
        let bytes = self.read(path).await?;
        if bytes.is_empty() { Err("the file is empty. Export it again".into()) } else { Ok(bytes) }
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
