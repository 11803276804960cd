//! The arcade's images and sounds.

use greenroom::prelude::*;

/// With the `embed` feature, puts this file into the program, which then runs from any folder.
macro_rules! embed {
    ($game:expr, $path:expr) => {{
        let game = $game;
        #[cfg(feature = "embed")]
        let game = game
            .embed($path, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $path)));
        game
    }};
}
pub(crate) use embed;

/// Embeds a file, and has the game load it before its first scene.
macro_rules! preload {
    ($game:expr, $kind:ident, $path:expr) => {
        $crate::assets::embed!($game, $path).preload::<$kind>($path)
    };
}
pub(crate) use preload;

/// Declares a constant for each file's path, and a function `preload_all` for them.
macro_rules! files {
    ($($name:ident: $kind:ident = $path:literal;)*) => {
        $(pub(crate) const $name: &str = $path;)*

        pub(crate) fn preload_all(mut game: Game) -> Game {
            $(game = preload!(game, $kind, $path);)*
            game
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
