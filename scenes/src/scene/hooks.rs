//! The `Scene` trait, and the type-erased form through which the engine calls its hooks.

use std::any::Any;

use greenroom_protocol::{
    Exit, Policy, Transition,
    value::{Tape, ValueError},
};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    on_panic::OnPanic,
    wire::Wire,
    wiring::{Owner, Wiring},
};
use crate::{
    cx::Cx,
    ui::{Declared, Scrolling, View},
};

/// A level, a menu or a HUD. The value is the scene's arguments and its state.
///
/// Each running scene is an actor with a world, physics and a clock of its own. Hooks are
/// synchronous and run in that actor. One that panics is reported as a fault, and the game goes on,
/// except in a browser.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// #[derive(Serialize, Deserialize)]
/// struct Countdown {
///     left: f32,
/// }
///
/// impl Scene for Countdown {
///     const NAME: &str = "countdown";
///
///     fn update(&mut self, cx: &mut Cx) {
///         self.left -= cx.time.dt();
///     }
///
///     fn view(&self, _: &Cx, view: &mut View<Self>) {
///         view.text(format!("{:.0}", self.left));
///     }
/// }
///
/// let mut game = Game::new("launch").headless(Countdown { left: 3.0 }).await?;
/// game.step(60).await?;
/// assert_eq!(game.texts(), ["2"]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[expect(unused_variables, reason = "the names document the hooks")]
pub trait Scene: Serialize + DeserializeOwned + Send + 'static {
    /// How other scenes, faults and traces refer to it.
    const NAME: &'static str;
    /// What the scene does to the scenes below it.
    const POLICY: Policy = Policy::SCREEN;
    /// Used when a request that gives none starts this scene, or stops it and starts no other.
    const TRANSITION: Transition = Transition::CUT;
    /// False for a scene that saves and the state hash leave out, such as the save menu itself.
    const SAVED: bool = true;
    /// False for a scene that stands outside the history, and that a rewind leaves as it is, such as
    /// the one that counts the rewinds.
    const REWOUND: bool = true;
    /// What happens after the scene panics: it goes on, restarts, goes back to a checkpoint or
    /// stops.
    const ON_PANIC: OnPanic = OnPanic::GO_ON;
    /// True for a scene that frames never wait for, such as a world simulation. It runs at its own
    /// pace on a thread of its own, each `update` gets all the time since the last, and it has mail
    /// but no input.
    const BACKGROUND: bool = false;

    /// Declares listeners and behaviours. It is code and not state: it runs before `enter`, and
    /// again before `restored`.
    fn wire(wire: &mut Wire<Self>) {}

    /// Runs once, when the scene starts.
    fn enter(&mut self, cx: &mut Cx) {}

    /// Runs in place of `enter` after a load, when all saved state is back. Here a scene makes
    /// again what a save leaves out: closures, scripts that are not saved ones, and skipped fields.
    ///
    /// After a rewind it runs for the skipped fields alone, and all else that it does is undone. If
    /// it also changes saved fields, they are not kept, with a warning.
    fn restored(&mut self, cx: &mut Cx) {
        cx.empty_hooks.is_restored_empty = true;
    }

    /// Runs once for each fixed step, before physics.
    fn fixed_update(&mut self, cx: &mut Cx) {}

    /// Runs once a frame, after the fixed steps.
    fn update(&mut self, cx: &mut Cx) {}

    /// Declares UI and extra shapes. It is read-only, so it can run again after any hook or mail.
    fn view(&self, cx: &Cx, view: &mut View<Self>) {}

    /// Runs when the scene is paused by the stack, by hand or by blur, and was not paused before.
    fn pause(&mut self, cx: &mut Cx) {}

    /// Runs when the last reason for its pause ends.
    fn resume(&mut self, cx: &mut Cx) {}

    /// Runs once, when the scene stops. Its entities are still there.
    fn exit(&mut self, cx: &mut Cx, exit: &Exit) {}
}

/// A type-erased scene or plugin: a value that wires handlers, and is passed to them.
pub(crate) trait HandlerOwner: Any + Send {
    fn wire(&self, wiring: &mut Wiring, owner: Owner);
    fn write(&self, tape: &mut Tape) -> Result<(), ValueError>;
}

/// The hooks that take only a `Cx`.
#[derive(Clone, Copy)]
pub(crate) enum Hook {
    Enter,
    Restored,
    FixedUpdate,
    Update,
    Pause,
    Resume,
}

impl Hook {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Enter => "`enter`",
            Self::Restored => "`restored`",
            Self::FixedUpdate => "`fixed_update`",
            Self::Update => "`update`",
            Self::Pause => "`pause`",
            Self::Resume => "`resume`",
        }
    }
}

/// A type-erased scene, so that the code that runs scenes is compiled only once.
pub(crate) trait DynScene: HandlerOwner {
    fn run(&mut self, hook: Hook, cx: &mut Cx);
    fn run_view(&self, cx: &Cx, scrolling: Scrolling) -> Declared;
    fn run_exit(&mut self, cx: &mut Cx, exit: &Exit);
    fn rust_name(&self) -> &'static str;
}

impl<S: Scene> HandlerOwner for S {
    fn wire(&self, wiring: &mut Wiring, owner: Owner) {
        Wire::collect(wiring, owner, S::wire);
    }

    fn write(&self, tape: &mut Tape) -> Result<(), ValueError> {
        tape.write(self)
    }
}

impl<S: Scene> DynScene for S {
    fn run(&mut self, hook: Hook, cx: &mut Cx) {
        match hook {
            Hook::Enter => self.enter(cx),
            Hook::Restored => self.restored(cx),
            Hook::FixedUpdate => self.fixed_update(cx),
            Hook::Update => self.update(cx),
            Hook::Pause => self.pause(cx),
            Hook::Resume => self.resume(cx),
        }
    }

    fn run_view(&self, cx: &Cx, scrolling: Scrolling) -> Declared {
        View::collect(cx, scrolling, |view| self.view(cx, view))
    }

    fn run_exit(&mut self, cx: &mut Cx, exit: &Exit) {
        self.exit(cx, exit);
    }

    fn rust_name(&self) -> &'static str {
        std::any::type_name::<S>()
    }
}
