use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

/// F11 switches full screen. This is a global scene, so the key works in every game and menu.
#[derive(Serialize, Deserialize)]
pub(crate) struct FullscreenKey;

impl Scene for FullscreenKey {
    const NAME: &str = "fullscreen_key";
    const SAVED: bool = false;

    fn wire(wire: &mut Wire<Self>) {
        wire.while_paused()
            .on_press(Key::F11, |_, cx| cx.game.set_fullscreen(!cx.game.is_fullscreen()));
    }
}
