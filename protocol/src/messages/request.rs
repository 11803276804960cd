//! What a scene can ask the coordinator to do.

use std::any::TypeId;

use crate::{
    AnyEvent, CallSite, Cursor, Effects, JobId, Limit, Policy, PreferenceChange, SceneId,
    SharedValue, Target, Ticks, TransitionPlan,
    online::OnlineRequest,
    sound::SoundRequest,
    store::{SaveFailed, StoreRequest},
    task::TaskFuture,
};

/// Something that a scene asks of the coordinator. It applies at the end of the frame.
pub enum Request<Start> {
    /// Change the stack.
    Edit(Box<Edit<Start>>, CallSite),
    /// Do something to one scene.
    Scene(Target, SceneRequest, CallSite),
    /// Mail every other scene.
    Broadcast(AnyEvent),
    /// Change a shared value.
    Shared(SharedUpdate, CallSite),
    /// Save, load, or the like.
    Store(Box<StoreRequest>, CallSite),
    /// Tell every scene that a call of `cx.saves` was refused before it left its scene.
    StoreRefused(Box<SaveFailed>),
    /// Start a task that was spawned on this line, or with None abort it.
    Task(JobId, Option<(TaskFuture, CallSite)>),
    /// Start, stop or change a sound.
    Sound(SoundRequest),
    /// Change the whole game.
    Game(GameRequest),
}

impl<Start> Request<Start> {
    /// The quota that it counts against.
    pub fn limit(&self) -> Limit {
        match self {
            Self::Scene(_, SceneRequest::Mail(_), _) | Self::Broadcast(_) => Limit::Mail,
            Self::Sound(_) => Limit::Sounds,
            _ => Limit::Requests,
        }
    }

    /// Whether it changes keyed data or the player's preferences, which no load rewinds.
    pub fn outlasts_loads(&self) -> bool {
        match self {
            Self::Store(request, _) => request.action.is_data(),
            other => matches!(other, Self::Game(GameRequest::Prefer(_))),
        }
    }

    /// The mail that it carries, if any.
    pub fn letter(&self) -> Option<&AnyEvent> {
        match self {
            Self::Scene(_, SceneRequest::Mail(letter), _) | Self::Broadcast(letter) => Some(letter),
            Self::Edit(edit, _) => edit.answer.as_ref(),
            _ => None,
        }
    }
}

/// A change of the stack. Each one, such as `push`, `pop` or `go`, removes some scenes and then
/// adds at most one.
pub struct Edit<Start> {
    /// The scenes to stop.
    pub remove: Removal,
    /// The scene to start, if any.
    pub add: Option<NewScene<Start>>,
    /// The transition to use in place of the scenes' default.
    pub transition: Option<TransitionPlan>,
    /// A letter for the scene that opened the one that is stopped.
    pub answer: Option<AnyEvent>,
}

/// The scenes that an [`Edit`] stops.
#[derive(Clone, Debug, PartialEq)]
pub enum Removal {
    /// No scene.
    Nobody,
    /// The top of the stack.
    Top,
    /// The whole stack. Global scenes stay.
    All,
    /// The scene that asked. If the edit adds a scene, that one takes its place and its role.
    Sender,
    /// The scene that the target names.
    Scene(Target),
}

/// The scene that an [`Edit`] starts.
pub struct NewScene<Start> {
    /// The new scene's id. The sender chooses it, so that it can use the id at once.
    pub id: SceneId,
    /// The value that starts the scene.
    pub start: Start,
    /// The policy to use in place of the scene's own.
    pub policy: Option<Policy>,
    /// How it takes part in the stack.
    pub role: Role,
}

/// How a scene takes part in the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// In the stack, where its policy says what it blocks and hides.
    Stacked,
    /// In the stack, but it blocks and hides nothing.
    Launched,
    /// Outside the stack and above it.
    Global,
}

/// What one scene can ask of another.
#[derive(Clone, Debug)]
pub enum SceneRequest {
    /// Pause the scene whatever the stack's policies say, or end that pause.
    SetPaused(bool),
    /// Set its time scale.
    SetTimeScale(f32),
    /// Deliver this at the start of the next frame.
    Mail(AnyEvent),
}

/// What a scene can ask of the whole game.
#[derive(Clone, Debug)]
pub enum GameRequest {
    /// Pause or resume everything.
    SetPaused(bool),
    /// Scale everyone's time.
    SetTimeScale(f32),
    /// Whether scenes pause while the window is not focused.
    SetPauseOnBlur(bool),
    /// Hide and hold the pointer, or let it go.
    SetPointerLock(bool),
    /// Change what the pointer looks like.
    SetCursor(Cursor),
    /// Change one of the player's own settings.
    Prefer(Box<PreferenceChange>),
    /// Keep the next press from every scene and announce it, or stop waiting for one.
    CapturePress(bool),
    /// Take this player's gamepad away, and let them join again.
    Leave(usize),
    /// Vibrate a player's gamepad.
    Rumble {
        /// The player.
        player: usize,
        /// From 0 to 1.
        strength: f32,
        /// How long it lasts.
        seconds: f32,
    },
    /// Put this text on the clipboard.
    Copy(String),
    /// Type the clipboard's text, in a later frame.
    Paste,
    /// Apply these to the whole screen.
    SetEffects(Effects),
    /// Open or close the debug overlay.
    ShowDebugOverlay(bool),
    /// Show a line on the debug overlay.
    Log(String),
    /// Warn of something that is allowed, but seldom meant.
    Warn(String),
    /// Go back by this much real time.
    Rewind(Ticks, CallSite),
    /// Forget the past, so that no rewind goes back before the end of this frame.
    ClearHistory,
    /// Start, leave or act on an online match.
    Online(Box<OnlineRequest>),
    /// End the game.
    Quit,
}

/// A change to the shared value of one type.
pub struct SharedUpdate {
    /// The value's type.
    pub kind: TypeId,
    /// That type's name, for the fault if the game has no such value.
    pub name: fn() -> String,
    /// The change. Its error is the message of a fault.
    pub apply: Change,
}

type Change = Box<dyn FnOnce(&mut Box<dyn SharedValue>) -> Result<(), String> + Send>;
