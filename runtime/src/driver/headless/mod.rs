mod saves;
#[cfg(feature = "sound")]
mod sound;

use std::{any::TypeId, path::Path, sync::Arc, time::Duration};

use glam::{UVec2, Vec2};
use greenroom_protocol::{
    Button, Facts, Fault, InputEvent, PadAxis, SceneInfo, Settings, Target, Ticks, Visit, Window,
    check_amount, draw::Frame,
};
use greenroom_scenes::api::{Cx, Scene};
use tokio::{sync::OwnedMutexGuard, time::Instant};

use super::{Drawn, Host, Screenshots, Session, Setup};
use crate::{Error, ErrorKind};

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
    queued: Vec<Gesture>,
    seen: Seen,
    collect_faults: bool,
    faults: Vec<Fault>,
    warnings: Vec<String>,
    screenshots: Screenshots,
}

/// Input that waits for the next call that reaches the game.
enum Gesture {
    Event(InputEvent),
    PointAt(Vec2),
    Stall(Target, f32),
}

/// The game as the last call left it, for the methods that do not wait.
struct Seen {
    frame: Frame,
    facts: Arc<Facts>,
    frames: u64,
    has_ended: bool,
    is_replaying: bool,
    is_in_transition: bool,
}

impl Seen {
    fn of(session: &Session) -> Self {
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

    /// The scene's next hook or frame counts as taking this many seconds of the frames' time, as if
    /// it had stalled in a window. It is late, and frames go on without it until it is back, or
    /// removed. A background scene is only busy. Nothing really waits, so such a test repeats exactly.
    ///
    /// A name may be of a scene that has yet to start. Saving, loading, quitting and [`Headless::with`]
    /// on that scene end every such stall at once.
    pub fn stall(&mut self, scene: impl Into<Target>, seconds: f32) {
        self.queued.push(Gesture::Stall(scene.into(), seconds));
    }

    /// Ends the game as closing the window would. Dropping a `Headless` runs no `exit` hook.
    pub async fn quit(&mut self) -> Result<(), Error> {
        self.run(close).await
    }
}

/// Input.
impl Headless {
    /// Holds a key, a mouse or gamepad button, or an action down.
    pub fn press(&mut self, button: impl Into<Button>) {
        self.queue(InputEvent::Down(button.into()));
    }

    /// Lets it go.
    pub fn release(&mut self, button: impl Into<Button>) {
        self.queue(InputEvent::Up(button.into()));
    }

    /// Moves the pointer to this point of the screen, in logical pixels.
    pub fn point_at(&mut self, point: Vec2) {
        self.queued.push(Gesture::PointAt(point));
    }

    /// Moves the pointer to this physical pixel of the window.
    pub fn point_at_pixel(&mut self, pixel: Vec2) {
        self.queue(InputEvent::Pointer(pixel));
    }

    /// Moves the mouse itself, which `cx.input.motion()` reads, and not the pointer.
    pub fn move_mouse(&mut self, by: Vec2) {
        self.queue(InputEvent::Motion(by));
    }

    /// Moves a gamepad's stick or trigger, which stays there. The dead zone applies to it.
    pub fn move_axis(&mut self, axis: PadAxis, to: f32) {
        self.queue(InputEvent::Axis(axis, to));
    }

    /// Turns the wheel.
    pub fn scroll(&mut self, notches: Vec2) {
        self.queue(InputEvent::Wheel(notches));
    }

    /// Gives the window the keyboard, or takes it away.
    pub fn set_focus(&mut self, focused: bool) {
        self.queue(InputEvent::Focus(focused));
    }

    /// Gives the window this many physical pixels. It starts at the game's logical size.
    pub fn resize(&mut self, width: u32, height: u32, dpi_scale: f32) {
        self.queue(InputEvent::Window(Window { size: UVec2::new(width, height), dpi_scale }));
    }

    fn queue(&mut self, event: InputEvent) {
        self.queued.push(Gesture::Event(event));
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

impl Headless {
    pub(crate) async fn start(setup: Setup, collect_faults: bool) -> Result<Self, Error> {
        let settings = setup.opening.config.settings.clone();
        let host = Host::open(setup).await?;
        let seen = Seen::of(&*host.session().await?);
        let (queued, faults, screenshots) = (Vec::new(), Vec::new(), Screenshots::default());
        let mut game = Self {
            host,
            settings,
            queued,
            seen,
            collect_faults,
            faults,
            warnings: Vec::new(),
            screenshots,
        };
        game.run(|_| async { Ok(()) }).await?;
        Ok(game)
    }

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
                let began = session.real_time.then(Instant::now);
                session.frame(dt).await?;
                if let Some(began) = began {
                    tokio::time::sleep_until(began + Duration::from_secs_f64(dt.secs())).await;
                }
                if session.game.wants_to_quit || stops_at_faults && !session.game.faults.is_empty()
                {
                    break;
                }
            }
            Ok(())
        })
        .await
    }

    /// Hands over the queued input, runs the job, and takes note of how it left the game.
    pub(super) async fn run<R, Job>(
        &mut self,
        job: impl FnOnce(OwnedMutexGuard<Session>) -> Job,
    ) -> Result<R, Error>
    where
        R: Send + 'static,
        Job: Future<Output = Result<R, Error>> + Send + 'static,
    {
        if self.seen.has_ended {
            return Err(Error::new(ErrorKind::Ended, "the game has quit. Check `has_quit` first."));
        }
        self.hand_over_input().await?;
        let result = self.host.run(job).await;
        if self.host.session().await?.game.wants_to_quit {
            self.host.run(close).await?;
        }
        let mut session = self.host.session().await?;
        self.seen = Seen::of(&session);
        self.faults.append(&mut session.game.faults);
        self.warnings.append(&mut session.game.warnings);
        if result.is_ok() && !self.collect_faults && !self.faults.is_empty() {
            return Err(Error::faults(&self.take_faults()));
        }
        result
    }

    async fn hand_over_input(&mut self) -> Result<(), Error> {
        let (mut session, mut mistake) = (self.host.session().await?, None);
        for gesture in self.queued.drain(..) {
            match gesture {
                Gesture::PointAt(point) => session.point_at(point),
                Gesture::Stall(scene, seconds) => match check_amount("a stall's length", seconds) {
                    Ok(_) => session.game.attendance.plan_stall(scene, Ticks::from_secs(seconds)),
                    Err(message) => mistake = Some(message),
                },
                Gesture::Event(InputEvent::Down(button))
                    if self.settings.unknown_action(&button).is_some() =>
                {
                    mistake = self.settings.unknown_action(&button);
                }
                Gesture::Event(event) => session.events.push(event),
            }
        }
        mistake.map_or(Ok(()), |message| Err(Error::invalid(message)))
    }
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
