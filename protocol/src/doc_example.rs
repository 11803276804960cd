//! The hidden starts of the reference's examples. They are here since every crate that defines a
//! public type depends on this one.
//!
//! Each imports all of `greenroom`, and a fault fails the example.

/// Starts an example that runs in a hook, with a `cx` and the arcade's assets. It ends with `# });`.
#[macro_export]
macro_rules! in_a_hook {
    () => {
        r#"# use greenroom::*;
# use serde::{Deserialize, Serialize};
# #[derive(Serialize, Deserialize)] struct Example;
# impl Scene for Example { const NAME: &str = "example"; }
# fn in_a_hook(hook: fn(&mut Cx)) {
#     let game = Game::new("example").asset_dir("../examples/assets");
#     let mut game = pollster::block_on(game.headless(Example)).unwrap();
#     pollster::block_on(game.with(move |_: &mut Example, cx| hook(cx))).unwrap();
#     pollster::block_on(game.step(2)).unwrap();
# }
# in_a_hook(|cx| {"#
    };
}

/// Starts an example that is the hooks of a `Level`, which is then played for two seconds with the
/// arcade's assets. It may use the tags `Hero` and `Coin`, and a modal `Pause`. It ends with `# }`.
///
/// Hidden lines after that can go on with the `game`. `level(&mut game)` plays two more frames, and
/// returns the scene's value.
#[macro_export]
macro_rules! in_a_scene {
    () => {
        r#"# use greenroom::*;
# use pollster::block_on;
# use serde::{Deserialize, Serialize};
# #[derive(Clone, Default, Serialize, Deserialize)] struct Level { score: u32, message: String }
# #[derive(Serialize, Deserialize)] struct Hero;
# #[derive(Serialize, Deserialize)] struct Coin;
# #[derive(Serialize, Deserialize)] struct Pause;
# impl Scene for Pause { const NAME: &str = "pause"; const POLICY: Policy = Policy::MODAL; }
# fn level(game: &mut Headless) -> Level {
#     block_on(game.step(2)).unwrap();
#     block_on(game.with(|level: &mut Level, _| level.clone())).unwrap()
# }
# let game = Game::new("example").asset_dir("../examples/assets").scene::<Level>();
# let mut game = block_on(game.action("jump", [Key::Space]).headless(Level::default())).unwrap();
# block_on(game.step(120)).unwrap();
# impl Scene for Level {
# const NAME: &str = "level";"#
    };
}

/// Starts an example that is an async test, with an empty `Level` and a modal `Pause`. It ends with
/// `# Ok::<_, Error>(()) }).unwrap();`.
#[macro_export]
macro_rules! in_a_test {
    () => {
        r#"# use greenroom::*;
# use serde::{Deserialize, Serialize};
# #[derive(Serialize, Deserialize)] struct Level;
# impl Scene for Level { const NAME: &str = "level"; }
# #[derive(Serialize, Deserialize)] struct Pause;
# impl Scene for Pause { const NAME: &str = "pause"; const POLICY: Policy = Policy::MODAL; }
# pollster::block_on(async {"#
    };
}
