//! The plain data that crosses greenroom's channels.
//!
//! This crate is an internal part of `greenroom` and may change in any release. Depend on
//! `greenroom` instead.

pub mod announcement;
pub mod asset;
mod button;
mod capture;
mod color;
pub mod draw;
mod effects;
mod facts;
mod fault;
mod geometry;
mod ids;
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
pub mod task;
mod theme;
mod time;
mod transition;
pub mod value;

pub use button::{Button, Key, Mouse, Pad, PadAxis};
pub use capture::{Capture, ExactPhysics, Fallback, Restored, SavedScene};
pub use color::Color;
pub use effects::Effects;
pub use facts::{Facts, SceneInfo, Settings, SharedValue, SharedValues, Window};
pub use fault::{Fault, FaultKind};
pub use geometry::{Letterbox, Rect};
pub use ids::{JobId, SceneId, Target};
pub use input::{Edges, FrameInput, InputEvent, InputState, Stall, UiEvent};
pub use limits::{Limit, Limits};
pub use message::{Envelope, Exit, ExitReason, Message, Tick, Visit};
pub use packet::{Data, Packet};
pub use policy::Policy;
pub use prefetch::prefetch;
pub use report::{Answer, Report};
pub use request::{
    Edit, GameRequest, Newcomer, Removal, Request, Role, SceneRequest, SharedUpdate, Site,
};
pub use supervision::{OnPanic, Remedy, Restarts};
pub use theme::Theme;
pub use time::{Ticks, check_amount};
pub use transition::{Direction, Transition, TransitionStyle};
