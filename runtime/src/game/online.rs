//! The methods of [`Game`] for online matches.

use greenroom_scenes::{ReadyScene, api::Scene};

use super::Game;
use crate::launch::Invitation;

/// Online matches.
impl Game {
    /// Adds `--host ADDR` and `--join ADDR` to the standard flags. With either, the game starts in the
    /// scene that `lobby` makes, which is to host or join the match.
    pub fn lobby<S: Scene>(mut self, lobby: impl Fn(Invitation) -> S + Send + 'static) -> Self {
        self.launch.lobby = Some(Box::new(move |invitation| ReadyScene::new(lobby(invitation))));
        self.scene::<S>()
    }

    /// Has every match use this simulated network, whatever transport it names.
    #[cfg(feature = "online")]
    pub fn link(mut self, link: &crate::online::Link) -> Self {
        self.options.online.network.link = Some(link.clone());
        self
    }
}
