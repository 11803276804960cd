//! Widgets. Each `view` declares them anew as a list of nodes (`view`, `widget`), which is laid out
//! (`layout`) and kept to receive input (`interaction`). Painting (`paint`) only reads the result.

mod containers;
mod controls;
mod editor;
mod handler;
mod identity;
mod interaction;
mod laid_out_view;
mod layout;
mod node;
mod paint;
mod slider;
mod state;
mod style;
mod touch_controls;
mod view;
mod widget;
mod widget_input;

pub use greenroom_protocol::{Skin, Theme};
pub(crate) use handler::Action;
pub(crate) use interaction::Ui;
pub(crate) use laid_out_view::LaidOutView;
pub use node::Anchor;
pub(crate) use paint::paint_widgets;
pub(crate) use state::Scrolling;
pub(crate) use view::Declared;
pub use view::View;
pub use widget::Widget;
