//! What is saved when a quit, a load or the end of a replay interrupts other work.

use greenroom::{DataWritten, MemoryStorage, Storage, prelude::*};

use crate::{
    probes::*,
    support::{Blank, Outcome, game},
};

const FADE: Transition = Transition::fade(0.3);

#[derive(serde::Serialize, serde::Deserialize)]
struct Autosave;

impl Scene for Autosave {
    const NAME: &str = "autosave";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, cx, _: &Quitting| {
            cx.saves.save("auto");
            cx.stack.close();
            cx.saves.set_data("left", &true)
        });
    }
}

async fn fading_to_a_title_with_a_hud(game: Game) -> Result<ProbeGame, Error> {
    let mut game = ProbeGame::stacked(game, &[]).await?;
    game.save("before").await?;
    game.once("title", Hook::Enter, |cx| (cx.stack.launch(Hud), cx.saves.set_data("seen", &1)));
    game.in_level(|cx| cx.stack.with(FADE).go(Title)).await?;
    Ok(game)
}

#[tokio::test]
async fn what_a_held_scene_launches_is_there_at_the_swap() -> Outcome {
    let mut game = fading_to_a_title_with_a_hud(game()).await?;
    game.step(9).await?;
    assert_eq!((game.stack(), game.is_in_transition()), (vec!["title", "hud"], true));
    Ok(())
}

#[tokio::test]
async fn quitting_in_a_transition_saves_the_stack_that_it_led_to_and_all_later_data() -> Outcome {
    let store = MemoryStorage::new();
    let autosaving = || game().storage(store.clone()).global(Autosave);
    fading_to_a_title_with_a_hud(autosaving()).await?.quit().await?;
    let mut next = ProbeGame::stacked(autosaving(), &[]).await?;
    next.load("auto").await?;
    assert_eq!((next.stack(), next.data("left")?), (vec!["title", "hud"], Some(true)));
    Ok(())
}

#[tokio::test]
async fn a_load_keeps_the_data_of_the_scenes_that_it_ends_and_tells_nobody() -> Outcome {
    let mut game = fading_to_a_title_with_a_hud(game()).await?;
    game.once("level", Hook::Exit, |cx| cx.saves.set_data("gone", &2));
    game.load("before").await?;
    game.in_level(|cx| cx.events.listen(|cx, _: &DataWritten| cx.game.quit())).await?;
    game.step(2).await?;
    assert_eq!((game.data("seen")?, game.data("gone")?), (Some(1), Some(2)));
    assert!(!game.has_quit());
    Ok(())
}

#[tokio::test]
async fn the_end_of_a_replay_writes_nothing_over_the_players_saves() -> Outcome {
    let (folder, store) = (tempfile::tempdir().unwrap(), MemoryStorage::new());
    let file = folder.path().join("replay");
    let autosaving = || game().scene::<Blank>().global(Autosave);
    let mut recorded = autosaving().record(&file).headless(Blank).await?;
    recorded.step(3).await?;
    recorded.quit().await?;
    let mut replayed = autosaving().storage(store.clone()).replay(&file).headless(Blank).await?;
    replayed.finish_replay().await?;
    replayed.quit().await?;
    assert!(store.list().unwrap().is_empty());
    Ok(())
}
