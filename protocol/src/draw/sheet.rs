//! What an Aseprite file says besides its pixels.

use glam::Vec2;

use crate::Rect;

/// The frames, tags and slices of a texture from Aseprite.
///
/// ```
#[doc = in_a_scene!()]
/// fn update(&mut self, cx: &mut Cx) {
///     let gate = cx.assets.texture("crypt/gate.aseprite");
///     if let Some(sheet) = cx.assets.sheet(&gate) {
///         let (frames, seconds) = (sheet.seconds.len(), sheet.seconds.iter().sum::<f32>());
///         self.message = format!("{frames} frames of {}, in {seconds} s", sheet.size);
///     }
/// }
/// # }
/// # assert!(!level(&mut game).message.is_empty());
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SpriteSheet {
    /// The width and height of every frame.
    pub size: Vec2,
    /// How many seconds each frame shows for. Frames count from 0.
    pub seconds: Vec<f32>,
    /// The named animations.
    pub tags: Vec<SheetTag>,
    /// The named rectangles. One that moves is listed once for each frame in which it does.
    pub slices: Vec<SheetSlice>,
}

/// A named range of frames.
///
/// ```
#[doc = in_a_scene!()]
/// fn update(&mut self, cx: &mut Cx) {
///     let skeleton = cx.assets.texture("crypt/skeleton.aseprite");
///     let Some(sheet) = cx.assets.sheet(&skeleton) else { return };
///     let loops = sheet.tags.iter().filter(|tag| tag.repeats == 0);
///     self.message = Vec::from_iter(loops.map(|tag| tag.name.as_str())).join(" ");
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "idle walk");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SheetTag {
    /// Its name.
    pub name: String,
    /// Its lowest frame.
    pub first: u32,
    /// Its highest frame.
    pub last: u32,
    /// Whether it starts at its highest frame.
    pub reversed: bool,
    /// Whether it turns round at each end.
    pub ping_pong: bool,
    /// How many times it goes from one end to the other, or 0 for ever.
    pub repeats: u32,
}

/// A named rectangle, from one frame on.
///
/// ```
#[doc = in_a_test!()]
/// # let json = br#"{"frames": [{"frame": {"w": 16, "h": 16}}], "meta": {"image": "frame.png",
/// #   "slices": [{"name": "sword",
/// #   "keys": [{"frame": 0, "bounds": {"x": 10, "w": 6, "h": 4}}]}]}}"#;
/// # let game = Game::new("art").asset_dir("../examples/assets").embed("hero.json", json);
/// # let mut game = game.preload::<Texture>("hero.json").headless(Level).await?;
/// # game.with(|_: &mut Level, cx| {
/// // A hit box that the artist has drawn.
/// let hero = cx.assets.texture("hero.json");
/// let sword: &SheetSlice = cx.assets.sheet(&hero).unwrap().slice("sword", 0).unwrap();
/// assert_eq!(sword.bounds, Rect::new(10.0, 0.0, 6.0, 4.0));
/// # }).await?;
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SheetSlice {
    /// Its name.
    pub name: String,
    /// The first frame in which it is here.
    pub frame: u32,
    /// Where it is in the frame.
    pub bounds: Rect,
    /// The middle part of a nine-slice, from the corner of `bounds`.
    pub center: Option<Rect>,
    /// Its pivot, from the corner of `bounds`.
    pub pivot: Option<Vec2>,
}

impl SpriteSheet {
    /// The slice with this name as it is in this frame. None if the frame has no such slice.
    pub fn slice(&self, name: &str, frame: u32) -> Option<&SheetSlice> {
        let so_far = self.slices.iter().filter(|it| it.name == name && it.frame <= frame);
        so_far.max_by_key(|it| it.frame).filter(|it| it.bounds.size().min_element() > 0.0)
    }
}
