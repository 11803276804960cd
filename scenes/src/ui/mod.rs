//! Panels, text and buttons: declared anew by each `view`, laid out, drawn and operated.

mod interaction;
mod layout;
mod node;
mod paint;
mod theme;
mod view;
mod widget;

pub(crate) use interaction::Ui;
pub use node::Anchor;
pub(crate) use view::Declared;
pub use view::View;
pub use widget::Widget;
