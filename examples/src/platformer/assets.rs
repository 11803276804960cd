//! The platformer's images and sounds, and helpers that use them.

use greenroom::prelude::*;

use crate::assets::preload;

/// The width and height on the screen of one pixel of the art.
pub(super) const ZOOM: f32 = 3.0;
/// The side of a tile or a sprite in its sheet, in pixels of the art.
pub(super) const CELL: f32 = 16.0;
pub(super) const TILE: f32 = CELL * ZOOM;
pub(super) const CREAM: Color = Color::hex(0xfff4e0);
pub(super) const INK: Color = Color::hex(0x2b1b3d);

pub(super) fn preload_all(mut game: Game) -> Game {
    macro_rules! files {
        ($kind:ident: $($name:literal),*) => {
            $(game = preload!(game, $kind, concat!("platformer/", $name));)*
        };
    }
    files!(Texture: "sprites.png", "meadow-layers.png", "meadow-props.png", "meadow-tiles.png");
    files!(Texture: "night-layers.png", "night-props.png", "night-tiles.png");
    files!(Sound: "chime.wav", "coin.wav", "hurt.wav", "jump.wav", "stomp.wav", "tune.ogg");
    game
}

/// The cells of `sprites.png`.
pub(super) mod cells {
    pub(crate) const STANDING: [u32; 2] = [0, 1];
    pub(crate) const RUNNING: [u32; 4] = [2, 3, 4, 5];
    pub(crate) const RISING: u32 = 6;
    pub(crate) const FALLING: u32 = 7;
    pub(crate) const SLIME: [u32; 5] = [8, 9, 10, 9, 11];
    pub(crate) const BAT: [u32; 4] = [12, 13, 14, 15];
    pub(crate) const COIN: [u32; 6] = [16, 17, 18, 19, 20, 21];
    pub(crate) const KEY: u32 = 22;
    pub(crate) const HEART: u32 = 23;
    pub(crate) const OWL: u32 = 24;
    pub(crate) const OWL_BLINKING: u32 = 25;
    pub(crate) const LANTERN: u32 = 26;
    pub(crate) const LANTERN_LIT: [u32; 2] = [27, 28];
    pub(crate) const FEATHER: u32 = 29;
    pub(crate) const LOST_HEART: u32 = 30;
    pub(crate) const SQUARE: u32 = 31;
    pub(crate) const LIFT: u32 = 32;
}

/// The rectangle that a cell covers in `sprites.png`.
pub(super) fn cell_rect(cell: u32) -> Rect {
    Rect::new((cell % 8) as f32 * CELL, (cell / 8) as f32 * CELL, CELL, CELL)
}

pub(super) fn texture(cx: &mut Cx, name: &str) -> Texture {
    cx.assets.texture(&format!("platformer/{name}.png"))
}

pub(super) fn sprite(cx: &mut Cx, cell: u32) -> Sprite {
    let sheet = Sprite::new(texture(cx, "sprites")).sheet(CELL, CELL);
    sheet.cell(cell).size(TILE, TILE).filter(Filter::Nearest)
}

pub(super) fn icon<S: Scene>(view: &mut View<S>, sprites: &Texture, cell: u32, zoom: f32) {
    view.image(sprites).source(cell_rect(cell)).width(CELL * zoom).filter(Filter::Nearest);
}

/// Plays a sound, each time at a slightly different pitch.
pub(super) fn play(cx: &mut Cx, name: &str) {
    let sound = cx.assets.sound(&format!("platformer/{name}.wav"));
    cx.audio.pitch(cx.rng.range(0.96..1.04)).play(&sound);
}

/// Spawns a burst of square particles, of which the fastest move at `speed`.
pub(super) fn spawn_puff(cx: &mut Cx, at: Vec2, color: Color, count: u32, speed: f32) {
    let sparks = Emitter::one_off(count).sprite(sprite(cx, cells::SQUARE)).colors(color, color);
    let sparks = sparks.speed(speed / 3.0, speed).lifetime(0.25, 0.55).size(9.0, 1.0);
    cx.world.spawn((Transform::from(at).z(5.0), sparks.gravity(0.0, speed)));
}
