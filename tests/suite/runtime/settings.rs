//! A game that is set up wrongly does not start, and says why.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Blank, assert_fails, game};

#[derive(Serialize, Deserialize)]
struct Impostor;

impl Scene for Impostor {
    const NAME: &str = Blank::NAME;
}

#[tokio::test]
async fn a_bad_setting_is_named_when_the_game_starts() {
    let cases: [(Game, &[&str]); 11] = [
        (game().size(0, 540), &["size", "0 × 540"]),
        (game().size(960, u32::MAX), &["size", "4294967295"]),
        (game().workers(1_025), &["workers", "1025", "0 to 1024"]),
        (game().workers(usize::MAX), &["workers"]),
        (game().fixed_step(0.0), &["fixed step", "0"]),
        (game().fixed_step(f32::NAN), &["fixed step", "NaN"]),
        (game().max_dt(-1.0), &["max_dt", "-1"]),
        (game().max_dt(f32::INFINITY), &["max_dt", "inf"]),
        (game().max_steps(0), &["max_steps"]),
        (game().action("jump", ["hop"]), &["jump", "action"]),
        (game().scene::<Blank>().scene::<Impostor>(), &["Blank", "Impostor", "\"blank\""]),
    ];
    for (game, parts) in cases {
        let started = game.headless(Blank).await;
        assert_eq!(started.as_ref().err().map(Error::kind), Some(ErrorKind::Invalid), "{parts:?}");
        assert_fails(started, parts);
    }
}

#[tokio::test]
async fn the_first_of_several_bad_settings_is_the_one_named() {
    assert_fails(game().max_steps(0).size(0, 0).headless(Blank).await, &["max_steps"]);
}
