//! The state hashes of fixed runs, which every platform and both executors must give.
//!
//! A change of one is a change of what a game does or of how it is hashed. If that is meant, raise
//! the engine's version too, so that older replays play unchecked.

use std::collections::BTreeMap;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::Run;
use crate::{
    arcade::GAMES,
    support::{Outcome, game},
};

const FAULTY: u64 = 0xa229_c780_2c82_c784;

#[test]
fn each_arcade_game_has_its_golden_hash() {
    let golden: BTreeMap<&str, String> =
        serde_json::from_str(include_str!("../../golden/hashes.json")).unwrap();
    for workers in [0, 3] {
        let found = GAMES.into_iter().chain(["crypt"]).map(|name| {
            let flags = "--headless --seed 7 --frames 600 --script keys.txt --report report.json";
            let run = Run::scripted(
                &format!("{name} {flags} --workers {workers}"),
                include_str!("../../golden/keys.txt"),
            );
            (name, run.json("report.json")["hash"].as_str().unwrap().to_owned())
        });
        assert_eq!(BTreeMap::from_iter(found), golden, "on {workers} workers");
    }
}

/// Has a fault of each kind that needs no clock, restarts, and keeps all that it hears.
#[derive(Default, Serialize, Deserialize)]
struct Faulty {
    frames: u32,
    heard: Vec<Fault>,
    not_a_number: f32,
}

impl Scene for Faulty {
    const NAME: &str = "faulty";
    const ON_PANIC: OnPanic = OnPanic::RESTART;

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|faulty, _, fault: &Fault| faulty.heard.push(fault.clone()));
    }

    fn update(&mut self, cx: &mut Cx) {
        self.frames += 1;
        self.not_a_number = (-cx.time.dt()).sqrt();
        match self.frames {
            10 => cx.time.set_scale(-1.0),
            20 => drop(cx.assets.texture("missing.png")),
            30 => (0..20).for_each(|_| cx.stack.broadcast(())),
            200 => panic!("it broke"),
            _ => {}
        }
    }
}

#[tokio::test]
async fn a_game_with_faults_has_its_golden_hash() -> Outcome {
    for workers in [0, 3] {
        let game = game().collect_faults().limit(Limit::Mail, 10);
        let mut game = game.seed(7).workers(workers).headless(Faulty::default()).await?;
        game.press(Key::Right);
        game.press(Key::Left);
        game.press(Key::Up);
        game.step(300).await?;
        let hash = game.state_hash().await?;
        assert_eq!(hash, FAULTY, "on {workers} workers: {hash:#018x}");
    }
    Ok(())
}
