//! The typed handles through which a scene refers to assets.

use std::sync::Arc;

use greenroom_protocol::asset::{AssetKey, AssetKind};
use serde::{Deserialize, Serialize};

/// A cheap reference to a file, loaded or not. It is saved as its path.
///
/// ```
#[doc = in_a_hook!()]
/// fn status(cx: &Cx, asset: &impl Handle) -> String {
///     format!("{}: {:?}", asset.path(), cx.assets.state(asset))
/// }
///
/// let icon = cx.assets.texture("icon.png");
/// assert_eq!(status(cx, &icon), "icon.png: Loading");
/// # });
/// ```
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
    ///
    /// ```
    #[doc = in_a_hook!()]
    /// let icon: Texture = cx.assets.texture("icon.png");
    /// for x in [100.0, 200.0] {
    ///     cx.world.spawn((Transform::at(x, 80.0), Sprite::new(icon.clone())));
    /// }
    /// # });
    /// ```
    Texture Texture;
    /// A TTF or OTF font, from [`Assets::font`](super::Assets::font).
    ///
    /// ```
    #[doc = in_a_hook!()]
    /// let font: Font = cx.assets.font("crypt/mplus-subset.otf");
    /// cx.world.spawn((Transform::at(480.0, 60.0), Text::new("The crypt").font(&font).size(48.0)));
    /// # });
    /// ```
    Font Font;
    /// A sound, from [`Assets::sound`](super::Assets::sound).
    ///
    /// ```
    #[doc = in_a_hook!()]
    /// let coin: Sound = cx.assets.sound("platformer/coin.wav");
    /// cx.audio.play(&coin);
    /// # });
    /// ```
    Sound Sound;
    /// Any file, from [`Assets::bytes`](super::Assets::bytes).
    ///
    /// ```
    #[doc = in_a_test!()]
    /// let mut game = Game::new("maze").embed("maze.txt", b"#.#").headless(Level).await?;
    /// let file: Bytes = game.with(|_: &mut Level, cx| cx.assets.bytes("maze.txt")).await?;
    /// game.step(1).await?;
    /// game.with(move |_: &mut Level, cx| assert_eq!(cx.assets.contents(&file).unwrap(), b"#.#"))
    ///     .await?;
    /// # Ok::<_, Error>(()) }).unwrap();
    /// ```
    Bytes Bytes;
    /// A JSON file, from [`Assets::json`](super::Assets::json).
    ///
    /// ```
    #[doc = in_a_test!()]
    /// let mut game = Game::new("waves").embed("waves.json", b"[3, 5]").headless(Level).await?;
    /// let file: JsonFile = game.with(|_: &mut Level, cx| cx.assets.json("waves.json")).await?;
    /// game.step(1).await?;
    /// let waves = game.with(move |_: &mut Level, cx| cx.assets.parse(&file)).await?;
    /// assert_eq!(waves, Some([3, 5]));
    /// # Ok::<_, Error>(()) }).unwrap();
    /// ```
    JsonFile Json;
    /// A map from Tiled or LDtk, from [`Assets::map`](super::Assets::map).
    ///
    /// ```
    #[doc = in_a_hook!()]
    /// let file: MapFile = cx.assets.map("crypt/crypt.world");
    /// cx.world.spawn((TileMap::new(file).level("hall"),));
    /// # });
    /// ```
    MapFile Map;
    /// A WGSL file, from [`Assets::shader`](super::Assets::shader).
    ///
    /// ```
    #[doc = in_a_hook!()]
    /// let water: Shader = cx.assets.shader("crypt/water.wgsl");
    /// let lake = Shape::rect(960.0, 80.0);
    /// cx.world.spawn((Transform::at(480.0, 500.0), lake, Material::new(water)));
    /// # });
    /// ```
    Shader Shader;
}
