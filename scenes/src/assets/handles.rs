//! The typed handles through which a scene refers to assets.

use std::sync::Arc;

use greenroom_protocol::asset::{AssetKey, AssetKind};
use serde::{Deserialize, Serialize};

/// A cheap reference to a file, loaded or not. It is saved as its path.
pub trait Handle: sealed::Keyed {
    /// Its path in the asset folder.
    fn path(&self) -> &str;
}

pub(crate) mod sealed {
    use greenroom_protocol::asset::AssetKey;

    #[expect(unnameable_types, reason = "it seals the trait")]
    pub trait Keyed {
        fn from_path(path: &str) -> Self;
        fn key(&self) -> AssetKey;
    }
}

/// The key of the asset that a handle of this type and path would stand for.
pub fn key_of<H: Handle>(path: &str) -> AssetKey {
    H::from_path(path).key()
}

macro_rules! handles {
    ($($(#[$doc:meta])* $handle:ident $kind:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $handle(Arc<str>);

        impl Handle for $handle {
            #[inline]
            fn path(&self) -> &str {
                &self.0
            }
        }

        impl sealed::Keyed for $handle {
            fn from_path(path: &str) -> Self {
                Self(path.into())
            }

            fn key(&self) -> AssetKey {
                AssetKey(AssetKind::$kind, self.0.clone())
            }
        }
    )*};
}

handles! {
    /// A PNG, JPEG or Aseprite image, from [`Assets::texture`](super::Assets::texture).
    Texture Texture;
    /// A TTF or OTF font, from [`Assets::font`](super::Assets::font).
    Font Font;
    /// A sound, from [`Assets::sound`](super::Assets::sound).
    Sound Sound;
    /// Any file, from [`Assets::bytes`](super::Assets::bytes).
    Bytes Bytes;
    /// A JSON file, from [`Assets::json`](super::Assets::json).
    JsonFile Json;
    /// A map from Tiled or LDtk, from [`Assets::map`](super::Assets::map).
    MapFile Map;
    /// A WGSL file, from [`Assets::shader`](super::Assets::shader).
    Shader Shader;
}
