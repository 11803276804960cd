//! What the debug overlay looks like.

use std::time::Duration;

use greenroom_protocol::{Color, Theme};
use greenroom_scenes::api::{Anchor, Cx, Scene, View};
use serde::{Deserialize, Serialize};

use crate::timeline::SceneStatus;

const SCENES_SHOWN: usize = 10;
const MOST_CHARACTERS: usize = 240;
const LINE_WIDTH: f32 = 380.0;
const SIZE: f32 = 12.0;
const GRAPH_HEIGHT: f32 = 28.0;
/// The frame time that fills the graph.
const GRAPH_SECONDS: f32 = 1.0 / 20.0;
const DIM: Color = Color::hex(0x9aa3c7);

#[derive(Serialize, Deserialize)]
pub(super) struct DebugPanel {
    pub(super) frame: u64,
    pub(super) frame_times: Vec<f32>,
    /// How long the scenes took in this frame, drawing aside.
    pub(super) work: Duration,
    /// The scenes, from the top down.
    pub(super) scenes: Vec<SceneLine>,
    pub(super) faults: Vec<String>,
    pub(super) lines: Vec<String>,
}

/// A scene's name, state, tick time and entity count.
#[derive(Serialize, Deserialize)]
pub(super) struct SceneLine([String; 4]);

impl SceneLine {
    pub(super) fn of(scene: &SceneStatus) -> Self {
        let SceneStatus { info, .. } = scene;
        let marks = [
            (true, if info.paused { "paused" } else { "running" }),
            (info.late, "LATE"),
            (scene.is_background, "background"),
            (info.global, "global"),
            (!info.visible, "hidden"),
            (scene.gets_input, "input"),
        ];
        let state: Vec<_> =
            marks.iter().filter(|(applies, _)| *applies).map(|(_, it)| *it).collect();
        let tick =
            if info.paused { "-".into() } else { milliseconds(scene.tick_time.as_secs_f32()) };
        Self([info.name.into(), state.join(", "), tick, scene.entities.to_string()])
    }
}

impl Scene for DebugPanel {
    const NAME: &str = "debug";

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        *view.theme() = Theme::default();
        let panel = view.panel(Anchor::TopLeft, |view| {
            self.timing(view);
            self.stack(view);
            for (texts, color) in
                [(&self.faults, Color::hex(0xff8a80)), (&self.lines, Color::WHITE)]
            {
                for text in texts {
                    view.text(shortened(text)).wrap(LINE_WIDTH).size(SIZE).color(color);
                }
            }
            let pause = if cx.game.is_paused() { "GAME PAUSED   F2 resume" } else { "F2 pause" };
            view.text(format!("{pause}   F3 step   F1 close")).size(SIZE).color(DIM);
        });
        panel.padding(10.0).gap(6.0).rounded(8.0).background(Color::BLACK.alpha(0.82));
    }
}

impl DebugPanel {
    fn timing(&self, view: &mut View<Self>) {
        let mean = self.frame_times.iter().sum::<f32>() / self.frame_times.len().max(1) as f32;
        let worst = self.frame_times.iter().copied().fold(0.0, f32::max);
        let [mean, worst, work] = [mean, worst, self.work.as_secs_f32()].map(milliseconds);
        let frame = self.frame;
        view.text(format!("frame {frame}   mean {mean}   worst {worst}   scenes {work}"))
            .size(SIZE);
        let graph = view.row(|view| {
            for &time in &self.frame_times {
                let height = ((time / GRAPH_SECONDS).min(1.0) * GRAPH_HEIGHT / 2.0).ceil() * 2.0;
                let color = if time > 1.0 / 45.0 { Color::ORANGE } else { Color::hex(0x6ee7a0) };
                let bar = view.row(|_| {}).width(3.0).height(height).background(color);
                bar.offset(0.0, (GRAPH_HEIGHT - height) / 2.0);
            }
        });
        graph.gap(1.0).height(GRAPH_HEIGHT);
    }

    fn stack(&self, view: &mut View<Self>) {
        let table = view.row(|view| {
            for (column, heading) in ["scene", "state", "tick", "entities"].into_iter().enumerate()
            {
                let cells = view.column(|view| {
                    view.text(heading).size(SIZE).color(DIM);
                    for SceneLine(cells) in self.scenes.iter().take(SCENES_SHOWN) {
                        view.text(&cells[column]).size(SIZE);
                    }
                });
                cells.gap(1.0);
            }
        });
        table.gap(16.0);
        if self.scenes.len() > SCENES_SHOWN {
            view.text(format!("and {} below", self.scenes.len() - SCENES_SHOWN))
                .size(SIZE)
                .color(DIM);
        }
    }
}

fn milliseconds(seconds: f32) -> String {
    format!("{:.2} ms", seconds * 1000.0)
}

fn shortened(text: &str) -> String {
    text.chars().take(MOST_CHARACTERS).collect()
}
