//! What the coordinator sends to a scene.

use std::{any::Any, sync::Arc};

use crate::{
    AnyEvent, CapturePurpose, Facts, InputState, JobId, SavedScene, Ticks, UiEvent,
    task::TaskResult,
};

/// A message, with what the scene may know as it handles it.
pub struct Envelope {
    /// The game around the scene.
    pub facts: Arc<Facts>,
    /// Game time since the game began.
    pub game_time: Ticks,
    /// What the scene is asked to do.
    pub message: Message,
}

/// What the coordinator asks of a scene. Each gets exactly one [`Report`](crate::Report).
pub enum Message {
    /// Wire the scene and run `enter`.
    Enter,
    /// In place of `Enter`: wire the scene, read its state and run `restored`.
    Restore(SavedScene),
    /// Play one frame.
    Tick(Tick),
    /// Run the `pause` hook.
    Pause,
    /// Run the `resume` hook.
    Resume,
    /// Set the scene's own time scale, at another scene's request.
    SetTimeScale(f32),
    /// Draw again, without an update.
    Redraw,
    /// Write all of the scene's state, for a hash or a save.
    Capture {
        /// The mail that waits for the scene.
        inbox: Vec<AnyEvent>,
        /// What it is for.
        purpose: CapturePurpose,
    },
    /// Copy all of the scene's state, to go back to it later.
    Snapshot,
    /// Go back to a snapshot, which has been prepared for this one use. It may be the first message.
    Rewind(Box<dyn Any + Send>),
    /// Run a test's or a tool's code between frames.
    Visit(Visit),
    /// Run the engine's code on the whole instance, only to read it.
    Inspect(InstanceCall),
    /// As `Inspect`, to paint a scene of an online match.
    Paint(InstanceCall),
    /// Run the engine's code on the whole instance, to change it between frames.
    Change(InstanceCall),
    /// After a panic: run `exit`, and start again from the last checkpoint, or from the value that
    /// the scene started with.
    Restart,
    /// Run `exit` and the cleanups. It is the last message.
    Exit(Exit),
}

/// Code that is given the scene's value and its `Cx`, and whose result is the report's answer.
pub type Visit = Box<dyn FnOnce(&mut dyn Any, &mut dyn Any) -> Box<dyn Any + Send> + Send>;

/// Code that is given the scene's instance, and whose result is the report's answer.
pub type InstanceCall = Box<dyn FnOnce(&mut dyn Any) -> Box<dyn Any + Send> + Send>;

/// One frame for one scene.
#[derive(Debug, Default)]
pub struct Tick {
    /// Whether updates run. Mail and input are handled either way.
    pub updates: bool,
    /// Whether the whole game is paused in this frame.
    pub game_paused: bool,
    /// The frame's real duration, limited to the game's `max_dt`.
    pub dt: Ticks,
    /// How many fixed steps are due.
    pub steps: u32,
    /// Real time that is left over after those steps.
    pub leftover: Ticks,
    /// The frame's input, or `None` if the stack's policies keep input from this scene.
    pub input: Option<Arc<InputState>>,
    /// What the player did to its UI.
    pub ui: Vec<UiEvent>,
    /// The mail from other scenes and from the engine.
    pub mail: Vec<AnyEvent>,
    /// Its tasks that have finished.
    pub tasks: Vec<(JobId, TaskResult)>,
    /// Whether to draw at the end.
    pub draw: bool,
}

/// Why a scene is stopping, and what comes next.
///
/// ```
#[doc = in_a_scene!()]
/// fn exit(&mut self, cx: &mut Cx, exit: &Exit) {
///     // The music plays on from one level into the next.
///     if exit.next.as_deref() != Some(Self::NAME) {
///         cx.audio.fade_out_music(0.5);
///     }
/// }
/// # }
/// # block_on(game.with(|_: &mut Level, cx| cx.stack.go(Pause))).unwrap();
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exit {
    /// The name of the scene that the same request starts.
    pub next: Option<String>,
    /// What stopped it.
    pub reason: ExitReason,
}

/// What stopped a scene.
///
/// ```
#[doc = in_a_scene!()]
/// fn exit(&mut self, cx: &mut Cx, exit: &Exit) {
///     if exit.reason != ExitReason::Panicked {
///         cx.saves.set_data("last score", &self.score);
///     }
/// }
/// # }
/// # block_on(game.quit()).unwrap();
/// # assert!(game.has_data("last score"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExitReason {
    /// `pop`, `pop_all`, `close` or `stop`.
    Stopped,
    /// `replace`, `change` or `go`, or a new global scene of its name.
    Replaced,
    /// A save has been loaded.
    Load,
    /// The game is ending.
    Quit,
    /// It has panicked, and its `ON_PANIC` restarts or stops it. Its state may be half changed.
    Panicked,
}

/// Makes an [`Exit`].
pub fn exit(reason: ExitReason, next: Option<&str>) -> Exit {
    Exit { next: next.map(Into::into), reason }
}
