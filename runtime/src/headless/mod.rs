//! The public way to play a game with no window.

mod drawn;
mod input;
mod inspect;
mod saves;
mod screenshot;
mod snapshot;
#[cfg(feature = "sound")]
mod sound;

use std::{
    future::poll_fn,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use glam::Vec2;
use greenroom_protocol::{
    Button, Facts, Fault, InputEvent, Settings, Target, Ticks, TouchPhase, check_amount,
};
use tokio::sync::OwnedMutexGuard;

pub(crate) use self::screenshot::Screenshots;
pub use self::{drawn::Drawn, snapshot::Snapshot};
use crate::{
    error::{Error, ErrorKind},
    online::MatchProgress,
    platform,
    session::{Host, Session, Setup},
};

/// A game with no window, stepped by hand: the way to test one. It runs the same frames as a window.
///
/// A [`Fault`] is returned as an error by the call that it happened in, and the game can go on.
/// Input takes effect in the next frame.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// let mut game = Game::new("quest").scene::<Level>().headless(Level).await?;
/// game.step(30).await?;
/// game.save("quick").await?;
/// let saved = game.state_hash().await?;
///
/// game.step(30).await?;
/// game.load("quick").await?;
/// assert_eq!(game.state_hash().await?, saved);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct Headless {
    host: Host,
    settings: Settings,
    queued: Vec<QueuedInput>,
    last: LastState,
    collect_faults: bool,
    faults: Vec<Fault>,
    warnings: Warnings,
    screenshots: Screenshots,
}

/// The warnings that the test has not taken. If it fails they are printed, since they often say why.
#[derive(Default)]
struct Warnings(Vec<String>);

impl Drop for Warnings {
    fn drop(&mut self) {
        for warning in self.0.iter().filter(|_| platform::is_panicking()) {
            platform::print_error(format_args!("warning: {warning}"));
        }
    }
}

/// Input that waits for the next call that reaches the game.
enum QueuedInput {
    Event(InputEvent),
    PointAt(Vec2),
    PutFinger(u32, Vec2),
    RemoveFinger(u32, TouchPhase),
    Stall(Target, f32),
}

/// The game's state as the last call left it, so that the methods that only read need not be async.
struct LastState {
    facts: Arc<Facts>,
    frames: u64,
    has_ended: bool,
    is_replaying: bool,
    is_in_transition: bool,
    match_progress: Option<MatchProgress>,
}

impl LastState {
    fn of(session: &mut Session) -> Self {
        Self {
            facts: session.game.facts().clone(),
            frames: session.game.frames(),
            has_ended: session.game.has_ended(),
            is_replaying: session.replayed_dt().is_some() && !session.inspector.is_paused,
            is_in_transition: session.game.timeline().transition().is_some(),
            match_progress: session.online.progress.as_ref().map(|it| it.0.clone()),
        }
    }
}

/// Running frames.
impl Headless {
    /// Runs frames of exactly one fixed step each. It stops early at a fault, or if the game quits.
    pub async fn step(&mut self, frames: u32) -> Result<(), Error> {
        self.play(frames, self.settings.step, |_| Ok(())).await
    }

    /// Runs one frame of this many real seconds.
    pub async fn step_by(&mut self, seconds: f32) -> Result<(), Error> {
        let seconds = check_amount("a frame's length", seconds).map_err(Error::invalid)?;
        self.play(1, Ticks::from_secs(seconds), |_| Ok(())).await
    }

    /// Presses, runs one frame, and releases.
    pub async fn tap(&mut self, button: impl Into<Button>) -> Result<(), Error> {
        let button = button.into();
        self.press(button.clone());
        let result = self.step(1).await;
        self.release(button);
        result
    }

    /// Clicks the button with this label, through the real pointer path, and runs one frame.
    pub async fn click(&mut self, label: &str) -> Result<(), Error> {
        let label = label.to_owned();
        self.play(1, self.settings.step, move |session| session.click(&label)).await
    }

    /// Clicks this point of the screen, in logical pixels, and runs one frame.
    pub async fn click_at(&mut self, point: Vec2) -> Result<(), Error> {
        self.play(1, self.settings.step, move |session| {
            session.click_at(point);
            Ok(())
        })
        .await
    }

    /// Taps the button with this label with a finger, and runs one frame. It may be an on-screen
    /// [touch button](crate::View::touch_button).
    pub async fn touch(&mut self, label: &str) -> Result<(), Error> {
        let label = label.to_owned();
        self.play(1, self.settings.step, move |session| session.touch(&label)).await
    }

    /// Taps this point of the screen, in logical pixels, with a finger, and runs one frame.
    pub async fn touch_at(&mut self, point: Vec2) -> Result<(), Error> {
        self.play(1, self.settings.step, move |session| session.touch_at(point)).await
    }

    /// The scene's next hook or frame counts as taking this many seconds of the frames' time, as if
    /// it had stalled in a window. It is late, and frames go on without it until it is back, or
    /// removed. A background scene is only busy. Nothing really waits, so such a test repeats exactly.
    ///
    /// A name may be of a scene that has yet to start. Saving, loading, quitting and [`Headless::with`]
    /// on that scene end every such stall at once.
    pub fn stall(&mut self, scene: impl Into<Target>, seconds: f32) {
        self.queued.push(QueuedInput::Stall(scene.into(), seconds));
    }

    /// Ends the game as closing the window would. Dropping a `Headless` runs no `exit` hook.
    pub async fn quit(&mut self) -> Result<(), Error> {
        self.run(close).await
    }
}

impl Headless {
    pub(crate) async fn start(setup: Setup, collect_faults: bool) -> Result<Self, Error> {
        let settings = setup.start.config.settings.clone();
        let host = Host::open(setup).await?;
        let last = LastState::of(&mut *host.session().await?);
        let mut game = Self {
            host,
            settings,
            queued: Vec::new(),
            last,
            collect_faults,
            faults: Vec::new(),
            warnings: Warnings::default(),
            screenshots: Screenshots::default(),
        };
        game.run(|_| async { Ok(()) }).await?;
        Ok(game)
    }

    /// Calls `first`, and then runs this many frames of length `dt`.
    async fn play(
        &mut self,
        frames: u32,
        dt: Ticks,
        first: impl FnOnce(&mut Session) -> Result<(), Error> + Send + 'static,
    ) -> Result<(), Error> {
        let stops_at_faults = !self.collect_faults;
        self.run(|mut session| async move {
            first(&mut session)?;
            for _ in 0..frames {
                let began = session.real_time.then(platform::now);
                session.frame(dt).await?;
                if let Some(began) = began {
                    session.sleep_until(began + Duration::from_secs_f64(dt.secs())).await;
                }
                if session.game.wants_to_quit()
                    || stops_at_faults && !session.game.outputs().faults().is_empty()
                {
                    break;
                }
            }
            Ok(())
        })
        .await
    }

    /// Hands over the queued input, runs the job, and takes note of how it left the game.
    fn run<R, Job>(
        &mut self,
        job: impl FnOnce(OwnedMutexGuard<Session>) -> Job,
    ) -> impl Future<Output = Result<R, Error>>
    where
        R: Send + 'static,
        Job: Future<Output = Result<R, Error>> + Send + 'static,
    {
        into_sync(async move {
            if self.last.has_ended {
                return Err(Error::new(
                    ErrorKind::Ended,
                    "the game has quit. Check `has_quit` first.",
                ));
            }
            self.send_queued_input().await?;
            let result = self.host.run(job).await;
            if self.host.session().await?.game.wants_to_quit() {
                self.host.run(close).await?;
            }
            let mut session = self.host.session().await?;
            self.last = LastState::of(&mut session);
            self.faults.extend(session.game.outputs_mut().take_faults_from(0));
            self.warnings.0.extend(session.game.outputs_mut().take_warnings());
            if result.is_ok() && !self.collect_faults && !self.faults.is_empty() {
                return Err(Error::faults(&self.take_faults()));
            }
            result
        })
    }
}

/// Makes a future `Sync`, as those of `Headless` have been released. The mutex is never locked.
fn into_sync<T>(work: impl Future<Output = T>) -> impl Future<Output = T> {
    let mut work = Mutex::new(Box::pin(work));
    poll_fn(move |cx| work.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut().poll(cx))
}

async fn close(mut session: OwnedMutexGuard<Session>) -> Result<(), Error> {
    session.close().await
}

impl std::fmt::Debug for Headless {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (frames, stack) = (self.frames(), self.stack());
        f.debug_struct("Headless").field("frames", &frames).field("stack", &stack).finish()
    }
}
