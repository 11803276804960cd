//! The plain data that crosses greenroom's channels.
//!
//! This crate is an internal part of `greenroom` and may change in any release. Depend on
//! `greenroom` instead.
//!
//! `greenroom` exports some of these types with all their methods. So what only the engine needs of
//! such a type is a free function.

pub mod announcement;
pub mod asset;
mod button;
mod capture;
mod color;
pub mod draw;
mod effects;
mod facts;
pub mod fault;
mod geometry;
pub mod ids;
mod input;
mod limits;
mod message;
mod packet;
mod policy;
mod prefetch;
mod report;
mod request;
pub mod sound;
pub mod store;
mod supervision;
mod target;
pub mod task;
mod theme;
mod time;
mod transition;
pub mod value;

pub use button::{ActionName, Button, Key, Mouse, Pad, PadAxis, control_named};
pub use capture::{Capture, ExactPhysics, Fallback, Restored, SavedScene};
pub use color::Color;
pub use effects::{Effects, checked_effects};
pub use facts::{Facts, SceneInfo, Settings, SharedValue, SharedValues, Window, scene_info};
pub use fault::{Fault, FaultKind, Site};
pub use geometry::{Letterbox, Rect};
pub use ids::{JobId, SceneId};
pub use input::{Edges, FrameInput, InputEvent, InputState, Stall, UiEvent};
pub use limits::{Limit, Limits};
pub use message::{Envelope, Exit, ExitReason, Message, Tick, Visit, exit};
pub use packet::{Data, Packet};
pub use policy::Policy;
pub use prefetch::prefetch;
pub use report::{Answer, Report};
pub use request::{
    Edit, GameRequest, Newcomer, Removal, Request, Role, SceneRequest, SharedUpdate,
};
pub use supervision::{OnPanic, Remedy, Restarts};
pub use target::{Aim, Target};
pub use theme::{Theme, theme_mistake};
pub use time::{Ticks, check_amount};
pub use transition::{Direction, Transition, TransitionPlan, TransitionStyle};
