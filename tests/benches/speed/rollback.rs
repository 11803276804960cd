//! A frame of an online match that first goes back eight frames and plays them again, beside nine
//! plain frames of the same scene.

use greenroom::{Link, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    harness::{self, BlockingGame},
    job::{Baseline, Goal, Job},
    layout::pile::FALLING_FRAMES,
    method,
    snapshots::Yard,
};

const DEPTH: u32 = 8;
/// The pile has landed, and hardly any of it sleeps.
const MEASURED_FRAMES: u32 = 60;

pub(crate) const JOB: Job = Job {
    baselines: &[Baseline::in_process("plain frames", plain_frames, Goal::Within(1.5))],
    ..Job::new("rollback", 1_000, rollback)
};

/// It hosts a yard with this many entities or, with none, joins it.
#[derive(Serialize, Deserialize)]
struct Lobby(Option<usize>);

impl Scene for Lobby {
    const NAME: &str = "lobby";

    fn enter(&mut self, cx: &mut Cx) {
        match self.0 {
            Some(entities) => cx.online.input_delay(0).host(Yard(entities), "host"),
            None => cx.online.input_delay(0).join("host"),
        }
    }
}

/// With no workers, as a match has none, so that neither side pays for a change of thread.
fn game() -> Game {
    harness::game().workers(0).scene::<Yard>()
}

fn rollback(entities: usize) -> f64 {
    let link = Link::new(0).delay((DEPTH as f32 + 0.5) / 60.0);
    let [mut host, mut guest] =
        [Some(entities), None].map(|it| BlockingGame::start(game().link(&link), Lobby(it)));
    let mut samples = Vec::new();
    let progress = |game: &mut BlockingGame| {
        game.call(async |it| Ok(it.match_progress().cloned().unwrap_or_default()))
    };
    for turn in 0.. {
        let before = progress(&mut host);
        if before.frame >= FALLING_FRAMES + MEASURED_FRAMES + DEPTH / 2 {
            break;
        }
        // The guest's pointer never rests, so each of its inputs has been predicted wrongly.
        guest.call(async |game| {
            game.point_at(Vec2::splat(turn as f32));
            Ok(())
        });
        guest.step(1);
        let depth = before.frame - before.confirmed;
        // The host starts first, and has to lose its lead.
        let seconds = method::seconds(|| host.step(u32::from(depth <= DEPTH || turn % 2 == 0)));
        let has_gone_back = progress(&mut host).rollbacks > before.rollbacks;
        // The two sides adjust their pace, which moves the depth by a frame either way.
        let is_deep = depth.abs_diff(DEPTH) <= 1;
        if before.frame >= FALLING_FRAMES + DEPTH / 2 && is_deep && has_gone_back {
            samples.push(seconds * f64::from(DEPTH + 1) / f64::from(depth + 1));
        }
    }
    assert!(samples.len() >= 30, "only {} frames went back by about {DEPTH}", samples.len());
    samples.iter().sum::<f64>() / samples.len() as f64
}

fn plain_frames(entities: usize) -> f64 {
    let mut game = BlockingGame::start(game(), Yard(entities));
    game.step(FALLING_FRAMES);
    method::seconds(|| game.step(MEASURED_FRAMES)) / f64::from(MEASURED_FRAMES)
        * f64::from(DEPTH + 1)
}
