//! Widgets: declared anew by each `view`, laid out, drawn and operated.

mod content;
mod controls;
mod identity;
mod interaction;
mod layout;
mod node;
mod paint;
mod slider;
mod state;
mod view;
mod widget;

pub use greenroom_protocol::Theme;
pub(crate) use interaction::Ui;
pub use node::Anchor;
pub(crate) use view::Declared;
pub use view::View;
pub use widget::Widget;
