use std::any::{Any, TypeId};

use crate::{
    AnyEvent, CallSite, Effects, JobId, Limit, Policy, SceneId, Target, TransitionPlan,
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
    /// Start a task, or with None abort it.
    Task(JobId, Option<TaskFuture>),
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

    /// The mail that it carries, if any.
    pub fn letter(&self) -> Option<&AnyEvent> {
        match self {
            Self::Scene(_, SceneRequest::Mail(letter), _) | Self::Broadcast(letter) => Some(letter),
            Self::Edit(edit, _) => edit.answer.as_ref(),
            _ => None,
        }
    }
}

/// Every stack verb: remove some scenes, then add at most one.
pub struct Edit<Start> {
    /// Who goes.
    pub remove: Removal,
    /// Who comes.
    pub add: Option<NewScene<Start>>,
    /// In place of the scenes' default.
    pub transition: Option<TransitionPlan>,
    /// Mail for the opener of the scene that goes.
    pub answer: Option<AnyEvent>,
}

/// The scenes that an [`Edit`] stops.
#[derive(Clone, Debug, PartialEq)]
pub enum Removal {
    /// None.
    Nobody,
    /// The top of the stack.
    Top,
    /// The whole stack. Global scenes stay.
    All,
    /// The scene that asked. A newcomer takes its place and its role.
    Sender,
    /// This one.
    Scene(Target),
}

/// The scene that an [`Edit`] starts.
pub struct NewScene<Start> {
    /// Chosen by the sender, so that it can use it at once.
    pub id: SceneId,
    /// The scene.
    pub start: Start,
    /// In place of the scene's own.
    pub policy: Option<Policy>,
    /// How it takes part in the stack.
    pub role: Role,
}

/// How a scene takes part in the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// As its policy says.
    Stacked,
    /// In the stack, but it blocks and hides nothing.
    Launched,
    /// Outside the stack and above it.
    Global,
}

/// What one scene can ask of another.
#[derive(Debug)]
pub enum SceneRequest {
    /// Pause it by hand, or end that pause.
    SetPaused(bool),
    /// Set its time scale.
    SetTimeScale(f32),
    /// Deliver this at the start of the next frame.
    Mail(AnyEvent),
}

/// What a scene can ask of the whole game.
#[derive(Debug)]
pub enum GameRequest {
    /// Pause or resume everything.
    SetPaused(bool),
    /// Scale everyone's time.
    SetTimeScale(f32),
    /// Whether scenes pause while the window is not focused.
    SetPauseOnBlur(bool),
    /// Hide and hold the pointer, or let it go.
    SetPointerLock(bool),
    /// Apply these to the whole screen.
    SetEffects(Effects),
    /// Open or close the debug overlay.
    ShowDebugOverlay(bool),
    /// Show a line on the debug overlay.
    Log(String),
    /// Warn of something that is allowed, but seldom meant.
    Warn(String),
    /// End the game.
    Quit,
}

/// A change to the shared value of one type.
pub struct SharedUpdate {
    /// The value's type.
    pub kind: TypeId,
    /// That type's name, for the fault if the game has no such value.
    pub name: fn() -> String,
    /// The change.
    pub apply: Change,
}

type Change = Box<dyn FnOnce(&mut dyn Any) + Send>;
