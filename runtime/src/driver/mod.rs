//! What feeds the coordinator its frames. The window and `Headless` share all of it.

mod drawn;
mod headless;
mod host;
mod screenshot;
mod session;

pub use drawn::Drawn;
pub use headless::Headless;
pub(crate) use host::Host;
pub(crate) use screenshot::Screenshots;
pub(crate) use session::Session;
