//! A scene's view of the assets. The runtime loads the files in the background.

mod groups;
mod handles;

use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock},
};

use glam::{UVec2, Vec2};
use greenroom_protocol::{
    Facts, FaultKind, Settings,
    asset::{Asset, AssetKey, AssetResult},
    draw::{Bitmap, Face, ShaderFile, SpriteSheet},
    fault,
    map::MapData,
};
pub use groups::GroupLoaded;
pub use handles::{Bytes, Font, Handle, JsonFile, MapFile, Shader, Sound, Texture, key_of};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use self::{groups::Groups, handles::sealed::Keyed};
use crate::outbox::RuntimeAccess;

/// Magenta and black squares, drawn in place of an image that failed to load.
static PLACEHOLDER: LazyLock<Arc<Bitmap>> = LazyLock::new(|| {
    let pixel = |at: u32| {
        if (at / 8 + at / 256).is_multiple_of(2) { [255, 0, 255, 255] } else { [0, 0, 0, 255] }
    };
    Arc::new(Bitmap::new(UVec2::splat(32), (0..32 * 32).flat_map(pixel).collect()))
});

/// Textures, fonts, sounds and data files. Each is loaded once, shared, and kept across scenes.
///
/// Paths start from the game's asset folder and use `/`. A handle comes back at once, and what uses
/// it appears when the file has loaded. A file that fails is a fault, and gets a placeholder.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// let mut game = Game::new("waves").embed("waves.json", b"[3, 5]").headless(Level).await?;
/// let file = game.with(|_: &mut Level, cx| cx.assets.json("waves.json")).await?;
/// game.step(1).await?;
/// let waves = game.with(move |_: &mut Level, cx| cx.assets.parse::<Vec<u32>>(&file)).await?;
/// assert_eq!(waves, Some(vec![3, 5]));
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct Assets {
    pub(crate) state: AssetsState,
    pub(crate) runtime: RuntimeAccess,
    settings: Arc<Settings>,
    /// What has been asked for since a load group began to be declared.
    pub(crate) collected: Option<BTreeSet<AssetKey>>,
}

/// The part of [`Assets`] that is saved and hashed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct AssetsState {
    /// Every asset that the scene has asked for.
    #[serde(rename = "asked")]
    requested: BTreeSet<AssetKey>,
    /// The requested assets for which the scene has not had an [`AssetLoaded`] yet.
    #[serde(rename = "awaited")]
    pub(crate) pending: BTreeSet<AssetKey>,
    #[serde(default, skip_serializing_if = "Groups::is_empty")]
    pub(crate) groups: Groups,
}

/// Whether an asset is loading, has loaded or has failed.
///
/// ```
#[doc = in_a_scene!()]
/// fn update(&mut self, cx: &mut Cx) {
///     let tiles = cx.assets.texture("crypt/tiles.png");
///     self.message = match cx.assets.state(&tiles) {
///         AssetState::Ready => "Press Space".into(),
///         AssetState::Failed => "Some files are missing".into(),
///         _ => "Loading".into(),
///     };
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "Press Space");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssetState {
    /// It has neither loaded nor failed yet.
    Loading,
    /// It can be used.
    Ready,
    /// It is missing or bad.
    Failed,
}

/// Emitted on a scene once for each asset that it asked for, when that has loaded or failed.
///
/// For an asset that was loaded already, the event comes in the next frame.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|level, _, asset: &AssetLoaded| {
///         let state = if asset.failed { "missing" } else { "ready" };
///         level.message = format!("{} is {state}", asset.path);
///     });
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.assets.texture("icon.png");
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "icon.png is ready");
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AssetLoaded {
    /// The asset's path, as the scene gave it.
    pub path: String,
    /// Whether it is missing or bad.
    pub failed: bool,
}

impl Assets {
    /// Starts loading a PNG or JPEG image, an Aseprite file, or the JSON of a sheet that Aseprite
    /// exported. `hero.aseprite#Hat` is only that layer or group.
    pub fn texture(&mut self, path: &str) -> Texture {
        self.request(path)
    }

    /// Starts loading a TTF or OTF font. Until it is there, text uses the built-in one.
    pub fn font(&mut self, path: &str) -> Font {
        self.request(path)
    }

    /// Starts loading a sound in WAV, Ogg Vorbis, FLAC or MP3.
    pub fn sound(&mut self, path: &str) -> Sound {
        self.request(path)
    }

    /// Starts loading any file, for [`Assets::contents`].
    pub fn bytes(&mut self, path: &str) -> Bytes {
        self.request(path)
    }

    /// Starts loading a JSON file, for [`Assets::parse`].
    pub fn json(&mut self, path: &str) -> JsonFile {
        self.request(path)
    }

    /// Starts loading a Tiled map or world, or an LDtk project, with all the files that it names.
    pub fn map(&mut self, path: &str) -> MapFile {
        self.request(path)
    }

    /// Starts loading a WGSL file, for a `Material`. One that does not compile is a warning, and
    /// still counts as loaded.
    pub fn shader(&mut self, path: &str) -> Shader {
        self.request(path)
    }

    /// Whether the asset is loading, has loaded or has failed.
    pub fn state(&self, asset: &impl Handle) -> AssetState {
        match self.load_result(&asset.key()) {
            None => AssetState::Loading,
            Some(Ok(_)) => AssetState::Ready,
            Some(Err(_)) => AssetState::Failed,
        }
    }

    /// The fraction of this scene's assets that have loaded or failed. It is 1 if the scene has
    /// none.
    pub fn progress(&self) -> f32 {
        let AssetsState { requested, pending, .. } = &self.state;
        let loading = pending.iter().filter(|key| self.load_result(key).is_none()).count();
        if loading == 0 { 1.0 } else { 1.0 - loading as f32 / requested.len().max(loading) as f32 }
    }

    /// Whether all of this scene's assets have loaded or failed.
    pub fn is_loaded(&self) -> bool {
        self.progress() == 1.0
    }

    /// A texture's width and height in pixels, once it is ready. For Aseprite, those of one frame.
    pub fn size(&self, texture: &Texture) -> Option<Vec2> {
        Some(self.ready_bitmap(texture)?.whole().size())
    }

    /// The frames, tags and slices of a texture from Aseprite, once it is ready.
    pub fn sheet(&self, texture: &Texture) -> Option<&SpriteSheet> {
        self.ready_bitmap(texture)?.sheet.as_ref()
    }

    /// A copy of one frame's pixels, once it is ready: RGBA, row by row. A plain image is frame 0.
    pub fn pixels(&self, texture: &Texture, frame: u32) -> Option<Vec<u8>> {
        let bitmap = self.ready_bitmap(texture)?;
        let area = bitmap.frame(frame)?;
        let (min, max) = (area.min.as_usizevec2(), area.max.as_usizevec2());
        let rows = bitmap.rgba.chunks(bitmap.size.x as usize * 4).take(max.y).skip(min.y);
        Some(rows.flat_map(|row| &row[min.x * 4..max.x * 4]).copied().collect())
    }

    /// A file's bytes, once it is ready.
    pub fn contents(&self, file: &Bytes) -> Option<&[u8]> {
        let Some(Ok(Asset::Bytes(bytes))) = self.load_result(&file.key()) else { return None };
        Some(bytes)
    }

    /// A JSON file as a `T`, once it is ready. One that is not a `T` is a fault. If it has been
    /// reloaded, the result is then the last version that was.
    #[track_caller]
    pub fn parse<T: DeserializeOwned>(&self, file: &JsonFile) -> Option<T> {
        let Some(Ok(Asset::Json(versions))) = self.load_result(&file.key()) else { return None };
        let (newest, earlier) = versions.split_first()?;
        match serde_path_to_error::deserialize(&**newest) {
            Ok(value) => Some(value),
            Err(error) => {
                let (path, wanted) = (file.path(), std::any::type_name::<T>());
                let message =
                    format!("\"{path}\" is not a `{wanted}`: {error}. Fix the file or the type.");
                self.runtime.outbox.misuse(message);
                earlier.iter().find_map(|json| serde_path_to_error::deserialize(&**json).ok())
            }
        }
    }

    /// A JSON file of numbers to tune, as a `T`: `let hero: Hero = cx.assets.tuning("hero.json");`.
    /// Call it wherever they are needed, so that the game follows each save of the file. Until the
    /// file has loaded, and if it is bad, the result is `T::default()`.
    #[track_caller]
    pub fn tuning<T: DeserializeOwned + Default>(&self, path: &str) -> T {
        let file = JsonFile::from_path(path);
        if let Some(Ok(_)) = self.get(&file) {
            self.parse(&file).unwrap_or_default()
        } else {
            T::default()
        }
    }

    fn ready_bitmap(&self, texture: &Texture) -> Option<&Bitmap> {
        let Ok(Asset::Texture(bitmap)) = self.load_result(&texture.key())? else { return None };
        Some(bitmap)
    }

    pub(crate) fn map_data(&self, file: &MapFile) -> Option<Arc<MapData>> {
        let Ok(Asset::Map(data)) = self.load_result(&file.key())? else { return None };
        Some(data.clone())
    }

    pub(crate) fn has_failed(&self, key: &AssetKey) -> bool {
        self.load_result(key).is_some_and(Result::is_err)
    }

    fn request<H: Handle>(&mut self, path: &str) -> H {
        let handle = H::from_path(path);
        self.collected.iter_mut().for_each(|collected| _ = collected.insert(handle.key()));
        if self.state.requested.insert(handle.key()) {
            self.state.pending.insert(handle.key());
            self.runtime.outbox.want_asset(handle.key());
        }
        handle
    }

    /// The asset or its error, or `None` while it loads.
    ///
    /// A handle may come from a file or a migration, so this also starts loading an asset that
    /// nobody has asked for. It does not mark the scene's picture as depending on the facts, since
    /// every scene is redrawn anyway when an asset loads or fails.
    fn load_result(&self, key: &AssetKey) -> Option<&AssetResult> {
        let entry = self.runtime.facts.assets.get(key);
        if entry.is_none() {
            self.runtime.outbox.want_asset(key.clone());
        }
        entry?.as_ref()
    }

    pub(crate) fn new(settings: Arc<Settings>, runtime: RuntimeAccess) -> Self {
        Self { state: AssetsState::default(), runtime, settings, collected: None }
    }

    pub(crate) fn fallback_fonts(&self) -> impl Iterator<Item = Font> {
        self.settings.fallback_fonts.iter().map(|path| Font::from_path(path))
    }

    pub(crate) fn has_pending(&self) -> bool {
        !self.state.pending.is_empty() || self.state.groups.needs_a_frame()
    }

    /// An event for each pending asset that has now loaded or failed. Each failure is also reported
    /// as a fault.
    pub(crate) fn take_finished(&mut self) -> Vec<AssetLoaded> {
        let (catalog, mut events) = (&self.runtime.facts.assets, Vec::new());
        self.state.pending.retain(|key| {
            let Some(Some(result)) = catalog.get(key) else {
                self.runtime.outbox.want_asset(key.clone());
                return true;
            };
            result.as_ref().err().inspect(|message| report(&self.runtime, key, message));
            events.push(AssetLoaded { path: key.1.to_string(), failed: result.is_err() });
            false
        });
        events
    }

    /// The asset, for drawing or playing it: `None` while it loads, and an error if it failed. This
    /// reports the failure only if the scene never requested the asset, since
    /// [`Self::take_finished`] reports the others.
    pub(crate) fn get(&self, asset: &impl Handle) -> Option<Result<&Asset, ()>> {
        let key = asset.key();
        Some(self.load_result(&key)?.as_ref().map_err(|message| {
            if !self.state.requested.contains(&key) {
                report(&self.runtime, &key, message);
            }
        }))
    }

    /// What to draw for a texture, and whether that is the placeholder. None while it loads.
    pub(crate) fn bitmap(&self, texture: &Texture) -> Option<(&Arc<Bitmap>, bool)> {
        Some(match self.get(texture)? {
            Ok(Asset::Texture(bitmap)) => (bitmap, false),
            _ => (&PLACEHOLDER, true),
        })
    }

    pub(crate) fn loaded_bitmaps(&self) -> LoadedBitmaps<'_> {
        LoadedBitmaps(&self.runtime.facts)
    }

    /// The shader to draw with, or `None` while it loads or if it failed.
    pub(crate) fn shader_file(&self, shader: &Shader) -> Option<&Arc<ShaderFile>> {
        let Ok(Asset::Shader(file)) = self.get(shader)? else { return None };
        Some(file)
    }

    /// The font to draw with, or `None` while it loads or if it failed.
    pub(crate) fn face(&self, font: &Font) -> Option<Face> {
        let Ok(Asset::Font(file)) = self.get(font)? else { return None };
        Some(Face::Loaded(file.clone()))
    }
}

/// The textures that have loaded. Unlike [`Assets`], it can be shared between threads, since it
/// neither asks for a missing one nor reports one that failed.
#[derive(Clone, Copy)]
pub(crate) struct LoadedBitmaps<'a>(&'a Facts);

impl<'a> LoadedBitmaps<'a> {
    pub(crate) fn get(self, texture: &Texture) -> Option<&'a Arc<Bitmap>> {
        let Some(Ok(Asset::Texture(bitmap))) = self.0.assets.get(&texture.key())? else {
            return None;
        };
        Some(bitmap)
    }
}

/// Reports an asset that failed to load as a fault.
pub(crate) fn report(runtime: &RuntimeAccess, key: &AssetKey, message: &str) {
    let mut fault = fault::new(FaultKind::Asset, message, None);
    // Without a subject, faults for paths that differ only in a digit would count as one fault.
    fault::details_mut(&mut fault).subject =
        greenroom_protocol::value::Tape::of(key).map_or(0, |tape| tape.digest());
    runtime.outbox.fault(fault);
}
