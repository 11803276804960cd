//! The inspector: a panel over the game that shows and edits its state, and moves through its history.
//!
//! The panel is a scene in a small game of its own, so that nothing in it can reach the real game's
//! state. `model` is what the two share, and `Session` carries out its commands.

mod field_rows;
mod input;
mod model;
mod panel;
mod refresh;
mod view;

use std::collections::VecDeque;

use greenroom_protocol::Fault;

pub(crate) use self::{
    input::InputFilter,
    model::Command,
    panel::Panel,
    refresh::{pick, refresh},
};
use crate::coordinator::viewing::{ChangeSearch, HistoryView};

/// Without the cargo feature, the compiler leaves out all that this guards.
pub(crate) const IS_BUILT: bool = cfg!(feature = "inspector");

const MOST_FAULTS: usize = 256;

#[derive(Default)]
pub(crate) struct Inspector {
    /// None until it is first opened. It keeps its choices while it is closed.
    pub(crate) panel: Option<Box<Panel>>,
    pub(crate) is_open: bool,
    pub(crate) is_paused: bool,
    /// Whether a replay is being played to its end as fast as it can be.
    pub(crate) is_fast_forwarding: bool,
    /// Whether it was open when a replay ended or was left, so that the window stays.
    pub(crate) has_outlasted_replay: bool,
    /// Set while the game shows a frame of its past.
    pub(crate) view: Option<Box<HistoryView>>,
    /// The search that is under way, and the index of the frame that it began at.
    pub(crate) search: Option<(ChangeSearch, usize)>,
    /// The index of the frame that the last command has found a change in.
    pub(crate) found_in: Option<usize>,
    /// How many frames have passed in which the game did not run.
    pub(crate) held_frames: u64,
    pub(crate) input: InputFilter,
    /// The latest faults, each with its frame.
    pub(crate) faults: VecDeque<(u64, String)>,
}

impl Inspector {
    pub(crate) fn note_faults(&mut self, frame: u64, faults: &[Fault]) {
        self.faults.extend(faults.iter().take(MOST_FAULTS).map(|it| (frame, it.to_string())));
        self.faults.drain(..self.faults.len().saturating_sub(MOST_FAULTS));
    }

    pub(crate) fn open_panel(&self) -> Option<&Panel> {
        self.panel.as_deref().filter(|_| IS_BUILT && self.is_open)
    }
}
