//! Files that a game loads, and what is known of each.

use std::{any::Any, collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    Cursor, TransitionPlan, TransitionStyle, cursor_picture,
    draw::{Bitmap, FontFile, ShaderFile},
    map::MapData,
    value::Json,
};

/// What a file is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is named for its kind")]
pub enum AssetKind {
    Texture,
    Font,
    Sound,
    Bytes,
    Json,
    Map,
    Shader,
}

/// One asset: its kind, and its path in the asset folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AssetKey(pub AssetKind, pub Arc<str>);

/// The image that a cursor shows, if any.
pub fn cursor_asset(cursor: &Cursor) -> Option<AssetKey> {
    let (path, _) = cursor_picture(cursor)?;
    Some(AssetKey(AssetKind::Texture, path.clone()))
}

/// The shader that a transition draws with, if any.
pub fn transition_asset(plan: TransitionPlan) -> Option<AssetKey> {
    let TransitionStyle::Shader(path) = plan.style else { return None };
    Some(AssetKey(AssetKind::Shader, path.into()))
}

/// A decoded file.
#[derive(Clone, Debug)]
pub enum Asset {
    /// An image.
    Texture(Arc<Bitmap>),
    /// A font.
    Font(Arc<FontFile>),
    /// A sound, in a form that only the mixer knows.
    Sound(Arc<dyn Any + Send + Sync>),
    /// The file as it is.
    Bytes(Arc<[u8]>),
    /// A parsed file, and then the versions that it has replaced while the game ran, newest first.
    Json(Arc<[Arc<Json>]>),
    /// A tile map, with all the files that it names.
    Map(Arc<MapData>),
    /// A WGSL file, whether it compiles or not.
    Shader(Arc<ShaderFile>),
}

impl Asset {
    /// Whether the two come from the same reading of a file.
    pub fn is_same_version(&self, other: &Self) -> bool {
        let address = |asset: &Self| match asset {
            Self::Texture(it) => Arc::as_ptr(it).addr(),
            Self::Font(it) => Arc::as_ptr(it).addr(),
            Self::Sound(it) => Arc::as_ptr(it).addr(),
            Self::Bytes(it) => Arc::as_ptr(it).addr(),
            Self::Json(it) => Arc::as_ptr(it).addr(),
            Self::Map(it) => Arc::as_ptr(it).addr(),
            Self::Shader(it) => Arc::as_ptr(it).addr(),
        };
        address(self) == address(other)
    }
}

/// An asset, or a message that names its path and says why there is none.
pub type AssetResult = Result<Asset, Arc<str>>;

/// Every asset that the game has asked for. The value is `None` while the asset is loading.
///
/// The frame in which an asset loads or fails is part of the game's state, so loading a save
/// rewinds the catalog too.
pub type AssetCatalog = BTreeMap<AssetKey, Option<AssetResult>>;

/// An asset that has loaded or failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LoadedAsset {
    /// The asset's kind and path.
    pub key: AssetKey,
    /// The asset or its error. A replay stores only the key, so this is `None` until the replay's
    /// driver has read the file again.
    #[serde(skip)]
    pub result: Option<AssetResult>,
}
