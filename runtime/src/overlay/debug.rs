//! The frame times and log lines that the debug overlay collects.
//!
//! It shows wall-clock times, so it stays outside the stack, the state hash and the game's input.

use std::{collections::VecDeque, sync::Arc};

use greenroom_protocol::{Envelope, Facts, Message, Settings, Ticks, draw::Picture, ids};
use greenroom_scenes::{Plugins, ReadyScene, SceneInstance};

use super::debug_panel::{DebugPanel, SceneLine};
use crate::{
    platform::{self, Instant},
    timeline::SceneStatus,
};

const FRAMES_SHOWN: usize = 90;
const LINES_SHOWN: usize = 6;
const FAULTS_SHOWN: usize = 3;

#[derive(Default)]
pub(crate) struct DebugOverlay {
    frame_times: VecDeque<f32>,
    frame_began: Option<Instant>,
    picture: Arc<Picture>,
}

/// The last few log lines and faults.
#[derive(Default)]
pub(crate) struct OverlayLog {
    lines: VecDeque<String>,
    faults: VecDeque<String>,
    /// The ping and the rollbacks of an online match.
    pub(crate) connection: Option<String>,
}

impl OverlayLog {
    pub(crate) fn add_line(&mut self, line: String) {
        keep_last(&mut self.lines, line, LINES_SHOWN);
    }

    pub(crate) fn add_fault(&mut self, fault: String) {
        keep_last(&mut self.faults, fault, FAULTS_SHOWN);
    }
}

impl DebugOverlay {
    pub(crate) fn begin_frame(&mut self, real_dt: Ticks) {
        keep_last(&mut self.frame_times, real_dt.secs_f32(), FRAMES_SHOWN);
        self.frame_began = Some(platform::now());
    }

    pub(crate) fn picture(&self) -> Arc<Picture> {
        self.picture.clone()
    }

    /// The panel has no state and no hooks, so it is drawn on the spot and needs no actor.
    pub(crate) fn draw(
        &mut self,
        frame: u64,
        scenes: &[SceneStatus],
        log: &OverlayLog,
        facts: Arc<Facts>,
        settings: &Arc<Settings>,
    ) {
        let panel = DebugPanel {
            frame,
            frame_times: self.frame_times.iter().copied().collect(),
            work: self.frame_began.map(|began| platform::now() - began).unwrap_or_default(),
            scenes: scenes.iter().rev().map(SceneLine::of).collect(),
            faults: log.faults.iter().cloned().collect(),
            lines: log.connection.iter().chain(&log.lines).cloned().collect(),
        };
        let mut panel = SceneInstance::new(
            ids::ROOT,
            ReadyScene::new(panel),
            settings.clone(),
            Plugins::default(),
        );
        let report =
            panel.handle(Envelope { facts, game_time: Ticks::ZERO, message: Message::Redraw });
        let picture = report.picture.map(Arc::unwrap_or_clone).unwrap_or_default();
        self.picture = Arc::new(Picture { hit_regions: Vec::new(), ..picture });
    }
}

fn keep_last<T>(list: &mut VecDeque<T>, newest: T, most: usize) {
    if list.len() == most {
        list.pop_front();
    }
    list.push_back(newest);
}
