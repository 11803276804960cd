//! What the debug overlay collects.
//!
//! It shows wall-clock times, so it stays outside the stack, the state hash and the game's input.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use greenroom_protocol::{Envelope, Message, SceneInfo, Settings, Ticks, draw::Picture, ids};
use greenroom_scenes::{Plugins, ReadyScene, Stage};

use super::debug_panel::{DebugPanel, SceneLine};

const FRAMES_SHOWN: usize = 90;
const LINES_SHOWN: usize = 6;
const FAULTS_SHOWN: usize = 3;

/// One scene, as the overlay and the report show it.
pub(crate) struct SceneStatus {
    pub(crate) info: SceneInfo,
    pub(crate) gets_input: bool,
    pub(crate) is_background: bool,
    pub(crate) entities: usize,
    pub(crate) elapsed: Ticks,
    pub(crate) tick_time: Duration,
}

#[derive(Default)]
pub(crate) struct DebugOverlay {
    frame_times: VecDeque<f32>,
    frame_began: Option<Instant>,
    lines: VecDeque<String>,
    faults: VecDeque<String>,
    picture: Arc<Picture>,
}

impl DebugOverlay {
    #[expect(clippy::disallowed_methods, reason = "the time is shown, and never reaches a scene")]
    pub(crate) fn begin_frame(&mut self, real_dt: Ticks) {
        keep_last(&mut self.frame_times, real_dt.secs_f32(), FRAMES_SHOWN);
        self.frame_began = Some(Instant::now());
    }

    pub(crate) fn log(&mut self, line: String) {
        keep_last(&mut self.lines, line, LINES_SHOWN);
    }

    pub(crate) fn show_fault(&mut self, fault: String) {
        keep_last(&mut self.faults, fault, FAULTS_SHOWN);
    }

    pub(crate) fn picture(&self) -> Arc<Picture> {
        self.picture.clone()
    }

    /// The panel has no state and no hooks, so it is drawn on the spot and needs no actor.
    pub(crate) fn draw(
        &mut self,
        frame: u64,
        scenes: Vec<SceneStatus>,
        envelope: Envelope,
        settings: &Arc<Settings>,
    ) {
        let panel = DebugPanel {
            frame,
            frame_times: self.frame_times.iter().copied().collect(),
            work: self.frame_began.map(|began| began.elapsed()).unwrap_or_default(),
            scenes: scenes.iter().rev().map(SceneLine::of).collect(),
            faults: self.faults.iter().cloned().collect(),
            lines: self.lines.iter().cloned().collect(),
        };
        let mut stage =
            Stage::new(ids::ROOT, ReadyScene::of(panel), settings.clone(), Plugins::default());
        let report = stage.handle(Envelope { message: Message::Redraw, ..envelope });
        let picture = report.picture.map(Arc::unwrap_or_clone).unwrap_or_default();
        self.picture = Arc::new(Picture { regions: Vec::new(), ..picture });
    }
}

fn keep_last<T>(list: &mut VecDeque<T>, newest: T, most: usize) {
    if list.len() == most {
        list.pop_front();
    }
    list.push_back(newest);
}
