//! What the state hash covers, and what it ignores.

use std::collections::BTreeSet;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use crate::{
    probes::*,
    support::{Outcome, game},
};

#[derive(Clone, Serialize, Deserialize)]
struct Coins(u32);

async fn hash_of_a_busy_game(game: Game) -> Result<u64, Error> {
    let mut game = ProbeGame::stacked(game.shared(Coins(0)), &["hud", "music", "banner"]).await?;
    for scene in game.stack() {
        game.always(scene, Hook::Update, |cx| {
            let (x, bonus) = (cx.rng.range(0.0..60.0), cx.rng.range(0..100_u32));
            cx.world.spawn((Transform::at(x, 0.0), Body::dynamic(), Collider::circle(10.0)));
            cx.shared.update(move |coins: &mut Coins| coins.0 = coins.0.rotate_left(3) ^ bonus);
            cx.stack.broadcast(Letter(bonus));
        });
    }
    game.step(30).await?;
    game.state_hash().await
}

#[tokio::test]
async fn the_hash_is_the_same_on_one_worker_and_on_four() -> Outcome {
    let alone = hash_of_a_busy_game(game().workers(1)).await?;
    assert_eq!(hash_of_a_busy_game(game().workers(4)).await?, alone);
    assert_ne!(hash_of_a_busy_game(game().seed(1)).await?, alone);
    Ok(())
}

#[tokio::test]
async fn every_kind_of_state_changes_the_hash() -> Outcome {
    let changes: &[(&str, SceneFn)] = &[
        ("nothing", |_| {}),
        ("an entity", |cx| _ = cx.world.spawn((Coins(1),))),
        ("a component's value", |cx| _ = cx.world.spawn((Coins(2),))),
        ("a random number", |cx| _ = cx.rng.chance(0.5)),
        ("a timer", |cx| _ = cx.timers.after(1.0, Letter(1))),
        ("a timer's event", |cx| _ = cx.timers.after(1.0, Letter(2))),
        ("the scene's scale", |cx| cx.time.set_scale(0.5)),
        ("a time effect", |cx| _ = cx.time.freeze_for(1.0)),
        ("the camera", |cx| cx.camera.set_zoom(2.0)),
        ("gravity", |cx| cx.physics.set_gravity(Vec2::ZERO)),
        ("mail in flight", |cx| cx.stack.send("level", Letter(1))),
        ("what the mail says", |cx| cx.stack.send("level", Letter(2))),
        ("shared state", |cx| cx.shared.update(|coins: &mut Coins| coins.0 += 1)),
        ("a scene", |cx| _ = cx.stack.push(Hud)),
        ("a policy", |cx| _ = cx.stack.with_policy(Policy::OVERLAY).push(Hud)),
        ("a global scene", |cx| _ = cx.stack.add_global(Hud)),
        ("a pause by hand", |cx| cx.stack.pause("level")),
        ("the game's pause", |cx| cx.game.set_paused(true)),
        ("the game's scale", |cx| cx.game.set_time_scale(0.5)),
        ("pause on blur", |cx| cx.game.set_pause_on_blur(true)),
    ];
    let mut hashes = BTreeSet::new();
    for &(what, change) in changes {
        let mut game = ProbeGame::start(game().shared(Coins(0)), Level).await?;
        game.in_level(change).await?;
        assert!(hashes.insert(game.state_hash().await?), "{what} leaves the hash as it was");
    }
    Ok(())
}

#[tokio::test]
async fn time_and_held_keys_change_the_hash_and_taking_it_does_not() -> Outcome {
    let mut hashes = BTreeSet::new();
    for (seconds, holds) in [(0.001, false), (0.002, false), (0.002, true)] {
        let mut game = ProbeGame::level_under(&[]).await?;
        if holds {
            game.press(Key::A);
        }
        game.step_by(seconds).await?;
        hashes.extend([game.state_hash().await?, game.state_hash().await?]);
    }
    assert_eq!(hashes.len(), 3);
    Ok(())
}

/// A scene whose pairs are serialised as a map, in the order that they are given.
#[derive(Serialize, Deserialize)]
struct Ledger(#[serde(serialize_with = "as_map")] Vec<(u8, u8)>);

fn as_map<S: Serializer>(pairs: &[(u8, u8)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

impl Scene for Ledger {
    const NAME: &str = "ledger";
}

#[tokio::test]
async fn the_hash_covers_a_scenes_map_but_not_its_order() -> Outcome {
    let hash =
        async |pairs: [_; 2]| game().headless(Ledger(pairs.into())).await?.state_hash().await;
    assert_eq!(hash([(1, 10), (2, 20)]).await?, hash([(2, 20), (1, 10)]).await?);
    assert_ne!(hash([(1, 10), (2, 20)]).await?, hash([(1, 20), (2, 10)]).await?);
    Ok(())
}

#[tokio::test]
async fn the_debug_overlay_leaves_the_hash_alone() -> Outcome {
    let mut hashes = Vec::new();
    for key in [Key::F1, Key::F12] {
        let mut game = ProbeGame::level_under(&[]).await?;
        game.tap(key).await?;
        game.step_with("level", move |cx| cx.game.log(format!("{key:?}"))).await?;
        hashes.push(game.state_hash().await?);
    }
    assert_eq!(hashes[0], hashes[1]);
    Ok(())
}
