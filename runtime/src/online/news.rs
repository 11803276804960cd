//! What the network tells the session.

use greenroom_protocol::online::{MatchEnd, MatchEvent};

use crate::{format::MatchSetup, input::PackedInput};

#[derive(Default)]
pub(crate) struct News {
    pub(crate) events: Vec<MatchEvent>,
    pub(crate) warnings: Vec<String>,
    /// Everyone has joined, and the match is to be opened.
    pub(crate) setup: Option<MatchSetup>,
    /// Every player's input for some frames, which count from 1. An entry replaces any earlier one
    /// for its frame.
    pub(crate) inputs: Vec<(u32, Vec<PackedInput>)>,
    /// The input of this frame, and of all before it, is final.
    pub(crate) confirmed: u32,
    pub(crate) ending: Option<Ending>,
}

pub(crate) struct Ending {
    pub(crate) reason: MatchEnd,
    pub(crate) message: String,
    /// The first checked frame whose hash differs on another machine.
    pub(crate) desync: Option<u32>,
}

impl Ending {
    pub(crate) fn new(reason: MatchEnd, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), desync: None }
    }

    pub(crate) fn left() -> Self {
        Self::new(MatchEnd::Left, "this machine has left the match.")
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self::new(MatchEnd::Failed, message)
    }
}
