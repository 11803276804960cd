//! The game's history, and what is known so far of the frame that will be added to it next.

use std::{collections::BTreeSet, sync::Arc};

use greenroom_protocol::{CallSite, Ticks, asset::AssetKey, store::Stored};

use super::{
    history::{History, Route},
    snapshot::GameSnapshot,
};
use crate::{config::Config, executor::SceneRef, timeline::Timeline};

/// While scenes are late or in the background, they all rest after this many frames, for a snapshot.
const MOST_FRAMES_WITHOUT_SNAPSHOT: usize = 30;

/// How much the inspector keeps, of a game that has no history of its own.
const SECONDS_KEPT_TO_INSPECT: u32 = 60;

#[derive(Clone)]
pub(crate) struct Past {
    /// None unless the game keeps one.
    pub(super) history: Option<Box<History<GameSnapshot>>>,
    /// The rewind that waits for the end of the frame, or for a late scene.
    pub(super) request: Option<RewindRequest>,
    /// Whether the game has changed, since the end of the history's last frame, only through the
    /// input of the frame that is running.
    pub(super) is_repeatable: bool,
    /// Whether the game has been changed from outside since the last frame ended.
    pub(super) is_edited: bool,
    /// Whether frames of the history are being played again.
    pub(super) is_replaying: bool,
    /// Whether the game has not had a whole frame since it last went back.
    pub(super) has_just_rewound: bool,
    /// The keyed data as the frame after a rewind found it.
    pub(super) stored_before: Option<Arc<Stored>>,
    /// The assets that scenes outside the history have asked for, which no rewind takes away.
    pub(super) lasting_assets: BTreeSet<AssetKey>,
    pub(super) has_warned: bool,
}

#[derive(Clone, Copy)]
pub(super) struct RewindRequest {
    pub(super) time: Ticks,
    pub(super) sender: SceneRef,
    pub(super) site: CallSite,
}

impl Past {
    pub(super) fn new(config: &Config) -> Self {
        Self {
            history: config.history.length.map(|length| Box::new(History::new(length))),
            request: None,
            is_repeatable: false,
            is_edited: true,
            is_replaying: false,
            has_just_rewound: false,
            stored_before: None,
            lasting_assets: BTreeSet::new(),
            has_warned: false,
        }
    }

    pub(crate) fn has_history(&self) -> bool {
        self.history.is_some()
    }

    pub(super) fn keep_history(&mut self) {
        if self.history.is_none() {
            self.history = Some(Box::new(History::new(Ticks::SECOND * SECONDS_KEPT_TO_INSPECT)));
            self.note_edit();
        }
    }

    pub(super) fn note_edit(&mut self) {
        (self.is_repeatable, self.is_edited) = (false, true);
    }

    pub(super) fn note_assets(&mut self, sender: SceneRef, keys: &[AssetKey]) {
        if !sender.is_rewound {
            self.lasting_assets.extend(keys.iter().cloned());
        }
    }

    pub(super) fn clear(&mut self) {
        self.history.iter_mut().for_each(|history| history.clear());
        (self.request, self.has_just_rewound) = (None, false);
        self.note_edit();
    }

    /// Of several rewinds in one frame, the longest counts.
    pub(super) fn ask(&mut self, request: RewindRequest) {
        self.request = self.request.filter(|it| it.time > request.time).or(Some(request));
    }

    /// The way back by `time`, or why the game cannot go there exactly. None if nothing is kept.
    pub(super) fn route_back(
        &self,
        time: Ticks,
        present: &Timeline,
    ) -> Option<Result<Route, String>> {
        self.history.as_ref()?.route_back(time, |it| it.timeline.check_restorable(present))
    }

    /// The way to the present that plays `at_least` frames, or as many as can be played.
    pub(super) fn route_to_present(
        &self,
        at_least: usize,
        present: &Timeline,
    ) -> Option<Result<Route, String>> {
        let history = self.history.as_ref().filter(|_| self.is_repeatable)?;
        history.route_to_last(at_least, |it| it.timeline.check_restorable(present))
    }

    /// Whether slow scenes should skip the next frame, so that a snapshot can be taken after it.
    pub(crate) fn needs_all_scenes(&self) -> bool {
        let history = self.history.as_ref().filter(|_| !self.is_repeatable);
        history.is_some_and(|it| it.frames_since_snapshot() >= MOST_FRAMES_WITHOUT_SNAPSHOT)
    }

    /// If the history is over its cap, the time from which it would fit.
    pub(crate) fn start_that_fits(&self, config: &Config) -> Option<Ticks> {
        self.history.as_ref()?.start_that_fits(config.history.most_bytes)
    }
}
