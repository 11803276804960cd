//! What follows a panic in a scene.

/// The largest restart budget. It keeps a scene that panics as soon as it is drawn from prolonging
/// one frame for long.
const MAX_RESTARTS: u32 = 50;

/// What follows a scene's panic, at the end of that frame: the value of `Scene::ON_PANIC`.
///
/// A scene that is restarted or stopped has its `exit` run first, with `ExitReason::Panicked`.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// #[derive(Serialize, Deserialize)]
/// struct Level(u32);
///
/// impl Scene for Level {
///     const NAME: &str = "level";
///     const ON_PANIC: OnPanic = OnPanic::RESTART;
///
///     fn update(&mut self, _: &mut Cx) {
///         self.0 += 1;
///         assert!(self.0 < 3, "a bug");
///     }
/// }
///
/// let mut game = Game::new("buggy").collect_faults().headless(Level(0)).await?;
/// game.step(3).await?;
/// assert_eq!(game.take_faults()[0].kind, FaultKind::Panic);
/// assert_eq!(game.with(|level: &mut Level, _| level.0).await?, 0);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OnPanic {
    pub(crate) rule: PanicRule,
}

/// The contents of an [`OnPanic`], which games cannot see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PanicRule {
    /// What is done to the scene.
    pub action: PanicAction,
    /// The scene stops in place of restarting more than this often within `seconds`.
    pub most_restarts: u32,
    /// The period in which restarts are counted, in seconds of game time.
    pub seconds: f32,
}

/// The choice in an [`OnPanic`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is the constant of its name")]
pub enum PanicAction {
    GoOn,
    Restart,
    Checkpoint,
    Stop,
}

impl OnPanic {
    /// The scene loses the rest of that frame's updates, and goes on.
    pub const GO_ON: Self = Self::with_action(PanicAction::GoOn);
    /// The scene enters again with the value that it started with, and keeps its id, place and
    /// mail.
    pub const RESTART: Self = Self::with_action(PanicAction::Restart);
    /// The scene is restored from its last `cx.saves.checkpoint()`, or restarted if there was none.
    pub const CHECKPOINT: Self = Self::with_action(PanicAction::Checkpoint);
    /// The scene stops, and the other scenes get `SceneFailed`.
    pub const STOP: Self = Self::with_action(PanicAction::Stop);

    /// The scene stops in place of restarting more than this often within these seconds of game
    /// time. The default is 3 times in 10 s, and the most is 50 times.
    pub const fn at_most(self, restarts: u32, seconds: f32) -> Self {
        assert!(restarts <= MAX_RESTARTS, "a budget has at most 50 restarts");
        assert!(seconds >= 0.0, "a budget's seconds must be 0 or more");
        Self { rule: PanicRule { most_restarts: restarts, seconds, ..self.rule } }
    }

    const fn with_action(action: PanicAction) -> Self {
        Self { rule: PanicRule { action, most_restarts: 3, seconds: 10.0 } }
    }
}

impl PanicRule {
    /// Whether the scene comes back after a panic.
    pub fn restarts(self) -> bool {
        matches!(self.action, PanicAction::Restart | PanicAction::Checkpoint)
    }
}
