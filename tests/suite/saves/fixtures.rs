//! Files of each format version, which every later build must open. They are never made again.
//! Later builds add state, so these tests check values and behaviour, and no hash.

use greenroom::{MemoryStorage, Storage, prelude::*};

use super::{
    helpers::{assert_one_line, scene_value, yard_after, yard_game},
    yard::{Crate, Ledger, Purse, Yard},
};
use crate::support::{Outcome, assert_near};

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/format-1");

async fn yard_with(file: &str) -> Result<Headless, Error> {
    let storage = MemoryStorage::new();
    storage.save(file, &std::fs::read(format!("{FORMAT_1}/{file}")).unwrap()).unwrap();
    yard_after(yard_game().storage(storage), 0).await
}

/// The number of entries in the ledger, and the amount in the purse.
async fn accounts(game: &mut Headless) -> Result<(u32, u32), Error> {
    game.with(|ledger: &mut Ledger, cx| (ledger.entries, cx.shared.get::<Purse>().unwrap().0)).await
}

async fn flag(game: &mut Headless) -> Result<Vec2, Error> {
    let place = |cx: &Cx| cx.world.world_transform(cx.world.find("flag")?);
    game.with(move |_: &mut Yard, cx| place(cx).unwrap().pos).await
}

async fn assert_finished(game: &mut Headless, steps_walked: u32) -> Outcome {
    let finished = Yard { dropped: 4, landed: 4, receipts: 4, flag_is_up: true, steps_walked };
    assert_eq!(scene_value::<Yard>(game).await?, finished);
    assert_eq!((accounts(game).await?, flag(game).await?), ((4, 10), vec2(815.0, 100.0)));
    let heights = |_: &mut Yard, cx: &mut Cx| {
        Vec::from_iter(cx.world.iter::<(&Crate, &Transform)>().map(|(_, (_, at))| at.pos.y))
    };
    game.with(heights).await?.into_iter().for_each(|y| assert_near(y, 290.0, 2.0));
    Ok(())
}

#[tokio::test]
async fn a_save_of_format_1_loads_and_plays_to_its_end() -> Outcome {
    let mut game = yard_with("quick.json").await?;
    assert_eq!(game.saves()[0].label, "in the yard");
    game.load("quick").await?;
    assert_eq!(game.stack(), ["yard", "rest"]);
    let saved = Yard { dropped: 2, landed: 2, receipts: 1, flag_is_up: false, steps_walked: 5 };
    assert_eq!(scene_value::<Yard>(&mut game).await?, saved);
    assert_eq!(accounts(&mut game).await?, (1, 1));
    assert_near(flag(&mut game).await?.y, 220.0, 8.0);

    game.step(2).await?;
    assert_eq!(accounts(&mut game).await?, (2, 3), "the letter in flight arrives");
    game.click("Go on").await?;
    game.step(150).await?;
    assert_finished(&mut game, 5).await
}

#[tokio::test]
async fn data_of_format_1_is_read() -> Outcome {
    assert_eq!(yard_with("best.data").await?.data("best")?, Some((4, f32::INFINITY)));
    Ok(())
}

#[tokio::test]
async fn a_replay_of_format_1_plays_to_its_end() -> Outcome {
    let mut game = yard_after(yard_game().replay(format!("{FORMAT_1}/yard.replay")), 0).await?;
    let mut warnings = game.take_warnings();
    // A later build may have another rapier, and then rebuilds physics from the components.
    warnings.retain(|warning| !warning.contains("is from another version"));
    assert_one_line(&warnings, &["unchecked"]);
    game.finish_replay().await?;
    assert_eq!((game.frames(), game.stack()), (180, vec!["yard"]));
    assert_eq!(game.data("best")?, Some((4, f32::INFINITY)));
    // Five steps are in the save that it loads twice, and three follow the second load.
    assert_finished(&mut game, 8).await
}
