//! A 2D game runtime in which every running scene is an actor: a tokio task that owns its world,
//! its physics and its clock.
//!
//! A game is a [`Game`] and some [`Scene`]s. A scene reaches everything through its [`Cx`], and
//! [`Headless`] plays the same game in a test.
//!
//! ```no_run
//! use greenroom::prelude::*;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Serialize, Deserialize)]
//! struct Hello;
//!
//! impl Scene for Hello {
//!     const NAME: &str = "hello";
//!
//!     fn view(&self, _: &Cx, view: &mut View<Self>) {
//!         view.panel(Anchor::Center, |view| {
//!             view.text("Hello").size(32.0);
//!             view.button("Quit", |_, cx| cx.game.quit());
//!         });
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Game::new("hello").run(Hello)
//! }
//! ```

#[macro_use(in_a_test)]
extern crate greenroom_protocol;

mod assets;
mod cli;
mod config;
mod coordinator;
mod error;
mod executor;
mod format;
mod game;
mod headless;
mod input;
mod inspector;
mod launch;
mod online;
mod overlay;
mod platform;
mod profiling;
mod session;
mod shutdown;
mod sound;
mod store;
mod sync;
mod tasks;
mod text;
mod timeline;
mod watch;
#[cfg(feature = "window")]
mod window;

pub use error::{Error, ErrorKind};
pub use format::OldSave;
pub use game::Game;
pub use glam::{Vec2, vec2};
pub use greenroom_protocol::{
    Button, Buttons, Color, Cursor, Data, Direction, Effects, Exit, ExitReason, Fault, FaultKind,
    JobId, Key, Limit, Mouse, Pad, PadAxis, Policy, Rect, Scaling, SceneId, SceneInfo, Target,
    Touch, Transition,
    announcement::{
        AssetReloaded, FocusChanged, Quitting, Ready, Rewound, SceneEntered, SceneExited,
        SceneFailed, SceneRestarted,
    },
    online::{MatchEnd, MatchEvent, Transport},
    players::{ButtonCaptured, PadConnected, PadDisconnected, PlayerJoined, Rumble},
    sound::SoundId,
    store::{
        DataWritten, Loaded, SaveDeleted, SaveExported, SaveFailed, SaveImported, Saved, SlotInfo,
    },
    value::Json,
};
pub use greenroom_scenes::api::*;
pub use headless::{Drawn, Headless, Snapshot};
pub use launch::Invitation;
#[cfg(feature = "online")]
pub use online::Link;
pub use online::MatchProgress;
pub use platform::{AssetSource, FolderStorage, MemoryStorage, Storage};
pub use profiling::profiling_layer;
pub use tasks::sleep;

/// What most games need: `use greenroom::prelude::*;`.
// It gains no names, since a new one could clash with another `*` import in a game.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Added, Align, Anchor, Animation, AnimationEnded, AnyScene, AssetLoaded, Behaviour,
        BehaviourWire, Body, Button, Clicked, Collided, Collider, Color, Cx, Data, Destroyed, Died,
        Direction, Ease, EffectId, Effects, Emitter, EnteredScreen, Entity, Error, ErrorKind, Exit,
        ExitReason, Fault, FaultKind, Filter, FocusChanged, Font, Game, Headless, Healed, Health,
        Hidden, HoverEnded, HoverStarted, Hurt, Joint, JointId, Key, Landed, LeftScreen, Limit,
        ListenerId, Loaded, Mouse, Name, OnPanic, Opacity, Pad, PadAxis, Phase, Pivot, Plugin,
        Policy, Quitting, Ready, Rect, SaveFailed, Saved, Scene, SceneEntered, SceneExited,
        SceneFailed, SceneId, SceneRestarted, ScreenSpace, Script, Separated, Shape, Sound,
        SoundId, Sprite, Text, Texture, Theme, Tile, TileGrid, TimerId, Touching, Transform,
        Transition, Vec2, View, WatchScreen, Wire, With, Without, vec2,
    };
}
