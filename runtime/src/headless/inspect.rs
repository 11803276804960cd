//! The methods of [`Headless`] that read the game's state and its screen.

use std::{any::TypeId, path::Path};

use greenroom_protocol::{Color, Fault, SceneInfo, Settings, Visit, draw::Frame};
use greenroom_scenes::api::{Cx, Scene};
use tokio::sync::OwnedMutexGuard;

use super::{Headless, drawn::Drawn};
use crate::{coordinator::rewind, error::Error, online::MatchProgress, session::Session};

/// Looking at the game.
impl Headless {
    /// The names of the stack's scenes, bottom to top.
    pub fn stack(&self) -> Vec<&'static str> {
        self.scenes().iter().filter(|scene| !scene.global).map(|scene| scene.name).collect()
    }

    /// The stack from bottom to top, then the global scenes.
    pub fn scenes(&self) -> &[SceneInfo] {
        self.last.facts.scenes()
    }

    /// Every string that is on screen, back to front.
    pub fn texts(&self) -> Vec<String> {
        self.drawn().into_iter().filter_map(|drawn| drawn.text).collect()
    }

    /// Everything that is on screen, back to front.
    pub fn drawn(&self) -> Vec<Drawn> {
        Drawn::all(&self.frame())
    }

    /// Whether a transition is under way.
    pub fn is_in_transition(&self) -> bool {
        self.last.is_in_transition
    }

    /// How many frames have run.
    pub fn frames(&self) -> u64 {
        self.last.frames
    }

    /// How far the game's online match has come, or had when it ended. None until one has started.
    pub fn match_progress(&self) -> Option<&MatchProgress> {
        self.last.match_progress.as_ref()
    }

    /// Whether the game has quit, and every scene has exited.
    pub fn has_quit(&self) -> bool {
        self.last.has_ended
    }

    /// With [`Game::collect_faults`](crate::Game::collect_faults), the faults since the last call.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.faults)
    }

    /// The warnings since the last call: a save that left something out or came from its backup,
    /// an empty stack, and the like. A test that panics prints those that it has not taken.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings.0)
    }

    /// Runs `f` inside the actor of the topmost `S`, between frames, and applies its requests.
    /// A scene inside an online match can only be read.
    pub async fn with<S: Scene, R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut S, &mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error> {
        let visit: Visit = Box::new(|scene, cx| {
            Box::new(scene.downcast_mut().zip(cx.downcast_mut()).map(|(scene, cx)| f(scene, cx)))
        });
        let visiting = |mut session: OwnedMutexGuard<Session>| async move {
            if session.is_in_match(TypeId::of::<S>()) {
                return Box::pin(session.visit_match((TypeId::of::<S>(), S::NAME), visit)).await;
            }
            session.play_on().await.map_err(Error::invalid)?;
            let stack = session.game.timeline().stack();
            if stack.index_of_name(S::NAME).is_some_and(|index| stack[index].is_stalled()) {
                session.await_stalled().await.ok();
            }
            let result = session.game.visit(TypeId::of::<S>(), S::NAME, visit).await;
            rewind::apply_request(&mut session.game).await;
            session.dispatch_jobs().await;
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
        self.screenshots.write(&self.frame(), self.last.facts.window.size, png.as_ref())
    }

    /// Composes what is on screen. That visits every visible scene, so it is done only on demand.
    /// The frame is blank if an earlier call is still stuck in the game.
    fn frame(&self) -> Frame {
        let Settings { size, scaling, .. } = self.settings;
        let blank = || Frame { size, scaling, background: Color::BLACK, layers: Vec::new() };
        self.host.idle_session().map_or_else(blank, |session| session.compose())
    }
}
