//! The arcade's images and sounds. They are embedded, so that the program runs from any folder.

use greenroom::prelude::*;

/// Declares a constant for each file's path, and a function `embed` that embeds the files in the
/// game and loads them before the first scene.
macro_rules! files {
    ($($name:ident: $kind:ident = $path:literal;)*) => {
        $(pub(crate) const $name: &str = $path;)*

        pub(crate) fn embed(game: Game) -> Game {
            game$(.embed($path, include_bytes!(concat!("../assets/", $path))).preload::<$kind>($path))*
        }
    };
}

files! {
    INVADERS_CITY: Texture = "invaders/city.png";
    INVADERS_SPRITES: Texture = "invaders/sprites.png";
    INVADERS_THEME: Sound = "invaders/theme.ogg";
    BLAST: Sound = "sounds/blast.ogg";
    BOUNCE: Sound = "sounds/bounce.ogg";
    FANFARE: Sound = "sounds/fanfare.ogg";
    HIT: Sound = "sounds/hit.ogg";
    LOSS: Sound = "sounds/loss.ogg";
    MARCH: Sound = "sounds/march.ogg";
    POP: Sound = "sounds/pop.ogg";
    REWARD: Sound = "sounds/reward.ogg";
    SHOT: Sound = "sounds/shot.ogg";
    SLOW: Sound = "sounds/slow.ogg";
    WARBLE: Sound = "sounds/warble.ogg";
}

/// Plays a sound once. A pitch of 1 plays it as it was recorded.
pub(crate) fn play(cx: &mut Cx, path: &str, pitch: f32) {
    let sound = cx.assets.sound(path);
    cx.audio.pitch(pitch).play(&sound);
}
