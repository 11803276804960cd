//! What a match cannot allow.

use greenroom::{Link, prelude::*};
use serde::{Deserialize, Serialize};

use super::harness::{Arena, Party, game};
use crate::support::{Outcome, assert_fails};

type Call = fn(&mut Cx);

const CALLS: [(Call, &str); 13] = [
    (|cx| _ = cx.tasks.spawn(async {}), "run a task"),
    (|cx| _ = cx.saves.save("slot"), "use saves"),
    (|cx| _ = cx.saves.load("slot"), "use saves"),
    (|cx| _ = cx.saves.data::<u32>("best"), "read the store"),
    (|cx| _ = cx.saves.has("slot"), "read the store"),
    (|cx| _ = cx.input.player(1).is_down(Key::A), "read A"),
    (|cx| _ = cx.input.touches(), "read touches"),
    (|cx| _ = cx.timers.call_after(1.0, |_| {}), "roll a closure or a script back"),
    (|cx| _ = cx.timers.script(async |_| {}), "roll a closure or a script back"),
    (|cx| _ = cx.events.listen(|_, _: &()| {}), "roll a closure or a script back"),
    (|cx| cx.game.set_fullscreen(true), "change a player's settings"),
    (|cx| cx.game.rewind(1.0), "be rewound"),
    (|cx| cx.online.join("elsewhere"), "start another match"),
];
const FIRST_CALLS_LINE: usize = 12;

/// It makes one of the calls in each frame.
#[derive(Serialize, Deserialize)]
struct Cheat(usize);

impl Scene for Cheat {
    const NAME: &str = "cheat";

    fn update(&mut self, cx: &mut Cx) {
        CALLS.get(self.0).inspect(|(call, _)| call(cx));
        self.0 += 1;
    }
}

#[tokio::test]
async fn each_is_a_fault_that_names_its_line_and_the_match_goes_on() -> Outcome {
    let link = Link::new(0).delay(0.05);
    let games = [1, 1].map(|it| (game(&link).scene::<Cheat>().collect_faults(), it));
    let mut party = Party::start(Cheat(0), games).await?;
    party.step(20).await?;
    party.settle().await?;
    for game in &mut party.0 {
        let faults = game.take_faults();
        assert_eq!(faults.len(), CALLS.len(), "{faults:#?}");
        for ((fault, (_, what)), line) in faults.iter().zip(CALLS).zip(FIRST_CALLS_LINE..) {
            assert!(fault.message.starts_with(&format!("a match cannot {what}")), "{fault}");
            assert!(
                fault.location.as_ref().unwrap().ends_with(&format!("refusals.rs:{line}")),
                "{fault}"
            );
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_change_from_a_test_is_a_fault_and_is_undone() -> Outcome {
    let mut party = Party::in_arena(&Link::new(0), &[1, 1]).await?;
    let changed = party.0[0].with(|arena: &mut Arena, _| arena.frames = 1_000).await;
    assert_fails(changed, &["a match cannot be changed on one machine", "cx.players.command"]);
    party.settle().await?;
    assert_eq!(party.arena(0).await?.frames, party.progress(0).frame);
    Ok(())
}

#[tokio::test]
async fn the_inspector_cannot_hold_a_match_up() -> Outcome {
    let mut party = Party::in_arena(&Link::new(0), &[1, 1]).await?;
    party.0[0].tap(Key::F4).await?;
    party.0[0].click("Pause").await?;
    assert!(party.0[0].texts().iter().any(|it| it.contains("a match is being played")));
    party.settle().await
}
