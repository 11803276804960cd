//! A game that goes another way on one machine.

use std::path::PathBuf;

use greenroom::{MatchEnd, prelude::*};
use serde::{Deserialize, Serialize};

use super::harness::{Lounge, Party, bad_link, game};
use crate::support::{Outcome, assert_fails, program};

/// Each `SUM` stands for a build whose code differs.
#[derive(Default, Serialize, Deserialize)]
struct Purse<const SUM: u32> {
    frames: u32,
    quits: bool,
}

#[derive(Serialize, Deserialize)]
struct Gold(u32);

impl<const SUM: u32> Scene for Purse<SUM> {
    const NAME: &str = "purse";

    fn wire(wire: &mut Wire<Self>) {
        wire.saves::<(Gold,)>();
    }

    fn update(&mut self, cx: &mut Cx) {
        self.frames += 1;
        (self.frames == 60).then(|| cx.world.spawn((Gold(SUM),)));
        (self.frames == 60 && self.quits).then(|| cx.game.quit());
    }
}

fn paying<const SUM: u32>(link: &greenroom::Link, folder: &std::path::Path) -> (Game, usize) {
    (game(link).scene::<Purse<SUM>>().crash_reports(folder), 1)
}

#[tokio::test]
async fn it_ends_at_that_frame_everywhere_and_comparing_the_replays_names_the_value() -> Outcome {
    let (link, folder) = (bad_link(8), tempfile::tempdir().unwrap());
    let games = [
        paying::<5>(&link, folder.path()),
        paying::<5>(&link, folder.path()),
        paying::<7>(&link, folder.path()),
    ];
    let mut party = Party::start(Purse::<5>::default(), games).await?;
    party.step(300).await?;
    let mut files = Vec::new();
    for game in 0..3 {
        let (reason, message) = party.ending(game).await?.unwrap();
        assert!(reason == MatchEnd::Desync && message.contains("by frame 60."), "{message}");
        files.push(PathBuf::from(
            message.split("replay is ").nth(1).unwrap().split(". Give").next().unwrap(),
        ));
    }

    let compare = |a: &PathBuf, b: &PathBuf| {
        let output = program(env!("CARGO_BIN_EXE_tested_arcade"))
            .arg("--compare")
            .args([a, b])
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let said = compare(&files[0], &files[2]);
    assert!(said.starts_with("After frame 60, in scene \"purse\", `"), "{said}");
    assert!(said.contains("Gold` is 5 in ") && said.contains(" and 7 in "), "{said}");
    assert!(compare(&files[0], &files[1]).contains("the same values"));
    let empty = folder.path().join("empty");
    std::fs::write(&empty, "").unwrap();
    assert!(compare(&files[0], &empty).contains("does not end in a desync"));

    // Each is an ordinary replay, which only the build that wrote it can repeat.
    let replay =
        |file| paying::<5>(&link, folder.path()).0.replay(file).headless(Lounge::default());
    replay(&files[0]).await?.finish_replay().await?;
    assert_fails(
        replay(&files[2]).await?.finish_replay().await,
        &["its match differs at frame 60"],
    );
    Ok(())
}

#[tokio::test]
async fn one_in_the_very_last_frame_is_found_on_both_sides() -> Outcome {
    for seed in 0..6 {
        let (link, folder) = (bad_link(seed), tempfile::tempdir().unwrap());
        let games = [paying::<5>(&link, folder.path()), paying::<7>(&link, folder.path())];
        let mut party = Party::start(Purse::<5> { frames: 0, quits: true }, games).await?;
        party.step(200).await?;
        for game in 0..2 {
            assert_eq!(party.ending(game).await?.unwrap().0, MatchEnd::Desync, "seed {seed}");
        }
    }
    Ok(())
}
