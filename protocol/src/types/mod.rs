//! The small values that messages and draw lists are made of.

mod button;
mod color;
mod cursor;
mod effects;
mod event;
pub mod fault;
mod geometry;
pub mod ids;
mod limits;
mod policy;
mod scaling;
mod target;
mod theme;
mod time;
mod touch;
mod transition;

pub use button::{ActionName, Button, Buttons, Key, Mouse, Pad, PadAxis};
pub use color::Color;
pub use cursor::{Cursor, CursorPicture, cursor_picture};
pub use effects::{Effects, checked_effects};
pub use event::{AnyEvent, Data};
pub use fault::{CallSite, Fault, FaultKind};
pub use geometry::Rect;
pub use ids::{JobId, SceneId};
pub use limits::{Limit, Limits};
pub use policy::Policy;
pub use scaling::{Letterbox, Scaling, screen_size};
pub use target::{Target, TargetKind};
pub use theme::{Skin, Theme};
pub use time::{Ticks, check_amount};
pub use touch::{HeldTouchControl, Touch, TouchBinding, TouchControl, touch};
pub use transition::{Direction, Transition, TransitionPlan, TransitionStyle};
