use std::{any::TypeId, path::Path, sync::Arc};

use greenroom_protocol::{Facts, Fault, SceneInfo, Visit, draw::Frame};
use greenroom_scenes::api::{Cx, Scene};
use tokio::sync::OwnedMutexGuard;

use super::Headless;
use crate::{
    Error,
    driver::{Drawn, Session},
};

/// The game as the last call left it, for the methods that do not wait.
pub(super) struct Seen {
    frame: Frame,
    pub(super) facts: Arc<Facts>,
    frames: u64,
    pub(super) has_ended: bool,
    pub(super) is_replaying: bool,
    is_in_transition: bool,
}

impl Seen {
    pub(super) fn of(session: &Session) -> Self {
        let (game, is_replaying) = (&session.game, session.replayed_dt().is_some());
        let facts = Arc::new(game.facts().clone());
        Self {
            frame: game.compose(),
            facts,
            frames: game.frames,
            has_ended: game.has_ended,
            is_replaying,
            is_in_transition: game.is_in_transition(),
        }
    }
}

/// Looking at the game.
impl Headless {
    /// The names of the stack's scenes, bottom to top.
    pub fn stack(&self) -> Vec<&'static str> {
        self.scenes().iter().filter(|scene| !scene.global).map(|scene| scene.name).collect()
    }

    /// The stack from bottom to top, then the global scenes.
    pub fn scenes(&self) -> &[SceneInfo] {
        &self.seen.facts.scenes
    }

    /// Every string that is on screen, back to front.
    pub fn texts(&self) -> Vec<String> {
        self.drawn().into_iter().filter_map(|drawn| drawn.text).collect()
    }

    /// Everything that is on screen, back to front.
    pub fn drawn(&self) -> Vec<Drawn> {
        Drawn::all(&self.seen.frame)
    }

    /// Whether a transition is under way.
    pub fn is_in_transition(&self) -> bool {
        self.seen.is_in_transition
    }

    /// How many frames have run.
    pub fn frames(&self) -> u64 {
        self.seen.frames
    }

    /// Whether the game has quit, and every scene has exited.
    pub fn has_quit(&self) -> bool {
        self.seen.has_ended
    }

    /// With [`Game::collect_faults`](crate::Game::collect_faults), the faults since the last call.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.faults)
    }

    /// The warnings since the last call: a save that left something out or came from its backup,
    /// an empty stack, and the like.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Runs `f` inside the actor of the topmost `S`, between frames, and applies its requests.
    pub async fn with<S: Scene, R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut S, &mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error> {
        let visit: Visit = Box::new(|scene, cx| {
            Box::new(scene.downcast_mut().zip(cx.downcast_mut()).map(|(scene, cx)| f(scene, cx)))
        });
        let visiting = |mut session: OwnedMutexGuard<Session>| async move {
            if session.game.is_away(S::NAME) {
                session.await_scenes().await.ok();
            }
            let result = session.game.visit(TypeId::of::<S>(), S::NAME, visit).await;
            session.hand_out_jobs().await;
            result
        };
        let result = self.run(visiting).await?.downcast::<Option<R>>().ok().and_then(|it| *it);
        Ok(result.expect("the scene was chosen by its type"))
    }

    /// A hash of the whole game's state. It is the same on any machine and any number of workers.
    pub async fn state_hash(&mut self) -> Result<u64, Error> {
        self.run(|mut session| async move { Ok(session.game.state().await?.hashes().whole()) })
            .await
    }

    /// Draws the screen to a PNG file of the window's size. It needs a GPU, or a software one.
    pub async fn screenshot(&mut self, png: impl AsRef<Path>) -> Result<(), Error> {
        self.screenshots.write(&self.seen.frame, self.seen.facts.window.size, png.as_ref())
    }
}
