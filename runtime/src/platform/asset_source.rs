use std::{io, time::SystemTime};

pub(crate) const LARGEST_ASSET: usize = 128 << 20;

/// Where a game's assets come from, in place of the asset folder: an archive, say.
///
/// Paths are relative, use `/`, and never hold `..`. Its methods may block.
///
/// ```
#[doc = in_a_test!()]
/// # use std::{collections::BTreeMap, io};
/// struct Archive(BTreeMap<String, Vec<u8>>);
///
/// impl AssetSource for Archive {
///     fn read(&self, path: &str) -> io::Result<Vec<u8>> {
///         self.0.get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
///     }
/// }
///
/// let archive = Archive([("lives.json".into(), b"3".into())].into());
/// let game = Game::new("quest").asset_source(archive).preload::<JsonFile>("lives.json");
/// let mut game = game.headless(Level).await?;
/// assert_eq!(game.with(|_: &mut Level, cx| cx.assets.tuning::<u32>("lives.json")).await?, 3);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub trait AssetSource: Send + Sync + 'static {
    /// Reads the whole file at this path.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// When the file last changed, or None if that is not known. While assets are
    /// [live](crate::Game::live_assets), one is loaded again whenever this time changes.
    #[expect(unused_variables, reason = "the name documents the method")]
    fn changed_at(&self, path: &str) -> Option<SystemTime> {
        None
    }
}

/// What tells one state of a file from the next, without reading it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct FileVersion {
    pub(crate) changed_at: SystemTime,
    pub(crate) length: u64,
}

pub(crate) fn asset_too_large() -> String {
    format!(
        "the file is larger than the limit of {} MiB. Split it or shrink it",
        LARGEST_ASSET >> 20
    )
}
