//! What feeds the coordinator its frames. The window and `Headless` share all of it.

mod between_frames;
mod crash_reports;
mod drawn;
mod headless;
mod host;
mod journal;
mod playback;
mod pointing;
mod preload;
mod recorder;
mod screenshot;
mod session;
mod verifier;

pub use drawn::Drawn;
pub use headless::Headless;
pub(crate) use host::Host;
pub(crate) use preload::Preload;
pub(crate) use screenshot::Screenshots;
pub(crate) use session::{Options, Session, Setup};
