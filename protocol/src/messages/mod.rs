//! What the coordinator, the scenes, the window and the store send each other.

pub mod announcement;
pub mod asset;
mod capture;
mod document;
mod facts;
mod input;
mod message;
pub mod online;
pub mod players;
mod preferences;
mod report;
mod request;
pub mod sound;
pub mod store;
pub mod task;
mod ui;

pub use capture::{Capture, CapturePurpose, ExactPhysics, RestartState, Restored, SavedScene};
pub use document::SaveDocument;
pub use facts::{Facts, SceneInfo, Settings, SharedValue, SharedValues, Window, scene_info};
pub use input::{Edges, InputEvent, InputState, PadEvent, TouchEvent, TouchPhase};
pub use message::{Envelope, Exit, ExitReason, InstanceCall, Message, Tick, Visit, exit};
pub use preferences::{BindingTable, PreferenceChange, Preferences, us_key_name};
pub use report::{Answer, Notices, Report};
pub use request::{
    Edit, GameRequest, NewScene, Removal, Request, Role, SceneRequest, SharedUpdate,
};
pub use ui::{LONGEST_TYPED_TEXT, TextEdit, UiEvent};
