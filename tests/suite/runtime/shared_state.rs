//! State that outlives scenes.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    probes::*,
    support::{Outcome, assert_fails, game},
};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Word(String);

fn read(cx: &mut Cx) -> String {
    cx.shared.get::<Word>().map_or("none".into(), |word| word.0.clone())
}

fn append(cx: &mut Cx, letter: char) {
    cx.shared.update(move |word: &mut Word| word.0.push(letter));
}

#[tokio::test]
async fn two_updates_in_a_frame_apply_in_stack_order_and_are_read_in_the_next() -> Outcome {
    let mut game = ProbeGame::stacked(game().workers(4).shared(Word::default()), &["hud"]).await?;
    game.once("hud", Hook::Update, |cx| append(cx, 'b'));
    game.once("level", Hook::Update, |cx| append(cx, 'a'));
    let readers = ["level", "hud"].map(|scene| game.always(scene, Hook::Update, read));

    game.step(2).await?;
    for reader in readers {
        assert_eq!(reader.take(), ["", "ab"]);
    }
    Ok(())
}

#[tokio::test]
async fn a_scene_hands_shared_state_to_its_successor() -> Outcome {
    let mut game = ProbeGame::stacked(game().shared(Word::default()), &[]).await?;
    game.once("level", Hook::Exit, |cx| append(cx, 'b'));
    let on_update = game.always("title", Hook::Update, read);
    let on_entry = game.always("title", Hook::Enter, read);
    game.once("level", Hook::Update, |cx| append(cx, 'a'));
    game.step_with("level", |cx| cx.stack.go(Title)).await?;
    game.step(1).await?;

    assert!(on_entry.take()[0].starts_with('a'));
    assert_eq!(on_update.take(), ["ab"]);
    Ok(())
}

#[tokio::test]
async fn a_type_that_the_game_does_not_share_reads_as_none_and_cannot_be_updated() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    assert_fails(game.step_with("level", |cx| append(cx, 'a')).await, &["Word", "Game::shared"]);
    assert_eq!(game.in_level(read).await?, "none");
    Ok(())
}

#[tokio::test]
async fn an_update_that_panics_changes_nothing_and_the_next_applies() -> Outcome {
    let mut game = ProbeGame::stacked(game().shared(Word::default()), &["hud"]).await?;
    let half_done = |word: &mut Word| {
        word.0.push('a');
        panic!("out of ink");
    };
    game.once("hud", Hook::Update, |cx| append(cx, 'b'));
    let frame = game.step_with("level", move |cx| cx.shared.update(half_done)).await;
    assert_fails(frame, &["\"level\"", "out of ink"]);
    assert_eq!(game.in_level(read).await?, "b");
    Ok(())
}
