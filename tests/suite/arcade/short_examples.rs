//! Each short example does what its header says.
#![expect(dead_code, reason = "the examples' `main` functions")]

#[path = "../../../examples/examples/background.rs"]
mod background;
#[path = "../../../examples/examples/behaviours.rs"]
mod behaviours;
#[path = "../../../examples/examples/dialogue.rs"]
mod dialogue;
#[path = "../../../examples/examples/form.rs"]
mod form;
#[path = "../../../examples/examples/hitstop.rs"]
mod hitstop;
#[path = "../../../examples/examples/inventory.rs"]
mod inventory;
#[path = "../../../examples/examples/loading.rs"]
mod loading;
#[path = "../../../examples/examples/mail.rs"]
mod mail;
#[path = "../../../examples/examples/plugin.rs"]
mod plugin;
#[path = "../../../examples/examples/scripts.rs"]
mod scripts;
#[path = "../../../examples/examples/shield.rs"]
mod shield;
#[path = "../../../examples/examples/slow_scene.rs"]
mod slow_scene;
#[path = "../../../examples/examples/split_screen.rs"]
mod split_screen;
#[path = "../../../examples/examples/task.rs"]
mod task;
#[path = "../../../examples/examples/transitions.rs"]
mod transitions;
#[path = "../../../examples/examples/translation.rs"]
mod translation;

use greenroom::prelude::*;

use super::shows;
use crate::support::{Outcome, assert_near, game};

#[tokio::test]
async fn hitstop_holds_the_ball_for_a_quarter_of_a_second() -> Outcome {
    let mut game = game().headless(hitstop::Bounce).await?;
    let mut frozen_frames = 0;
    for _ in 0..120 {
        game.step(1).await?;
        frozen_frames += u8::from(shows(&game, "Frozen"));
    }
    assert_near(frozen_frames, 15, 1.0);
    assert!(shows(&game, "Running"));
    Ok(())
}

#[tokio::test]
async fn the_script_counts_down_and_waits_for_the_climb() -> Outcome {
    let mut game = game().headless(scripts::Launch).await?;
    game.step(30).await?;
    for words in ["3", "2", "1", "Lift-off", "Lift-off", "In orbit"] {
        assert_eq!(game.texts(), [words]);
        game.step(60).await?;
    }
    assert_near(game.drawn()[0].bounds.center().y, 80.0, 0.01);
    Ok(())
}

#[tokio::test]
async fn each_behaviour_spins_at_its_own_speed_and_hears_its_own_clicks() -> Outcome {
    let mut game = game().headless(behaviours::Spinners).await?;
    game.click_at(vec2(480.0, 270.0)).await?;
    game.step(59).await?;
    assert_eq!(game.drawn().len(), 3);
    for (spinner, radians) in game.drawn().iter().zip([0.5, -1.0, 2.0]) {
        assert_near(spinner.rotation, radians, 0.001);
    }
    Ok(())
}

#[tokio::test]
async fn the_forest_burns_in_the_background_with_the_overlay_open() -> Outcome {
    let mut game = game().headless(background::Forest::default()).await?;
    game.step(3).await?;
    assert!(shows(&game, "running, background"));
    assert!(game.texts().iter().any(|it| it.ends_with(" trees burning") && !it.starts_with('0')));
    Ok(())
}

#[tokio::test]
async fn mail_fills_the_purse_in_the_next_frame() -> Outcome {
    let mut game = game().headless(mail::Mine).await?;
    game.tap(Key::Space).await?;
    assert!(shows(&game, "0 coins"));
    game.step(1).await?;
    assert!(shows(&game, "5 coins"));
    Ok(())
}

#[tokio::test]
async fn the_plugin_fades_and_removes_entities_of_a_scene_that_never_wired_it() -> Outcome {
    let mut game = game().plugin(plugin::Lifespans).headless(plugin::Candles).await?;
    game.step(30).await?;
    for candles in [3, 2, 1] {
        assert_eq!(game.drawn().len(), candles);
        assert_near(game.drawn()[0].color.a, 0.5, 0.01);
        game.step(60).await?;
    }
    assert!(game.drawn().is_empty());
    Ok(())
}

#[tokio::test]
async fn each_transition_leads_to_the_next_card() -> Outcome {
    let mut game = game().headless(transitions::Card(1)).await?;
    for (number, label) in (2..).zip(["Fade", "Wipe", "Iris", "Cross-fade", "Slide"]) {
        game.click(label).await?;
        assert!(game.is_in_transition());
        game.step(60).await?;
        assert!(!game.is_in_transition() && shows(&game, &format!("Card {number}")));
    }
    Ok(())
}

#[tokio::test]
async fn the_loading_screen_gives_way_when_its_files_have_come() -> Outcome {
    let mut game = loading::game().headless(loading::Loading::default()).await?;
    assert_eq!(game.texts(), ["Loading 0%"]);
    game.step(60).await?;
    assert_eq!(game.texts(), ["Mill Pond", "Old Quarry", "Summit"]);
    Ok(())
}

#[tokio::test]
async fn the_task_counts_primes_while_frames_go_on() -> Outcome {
    let mut game = game().patience(600.0).headless(task::Primes::default()).await?;
    game.click("Count").await?;
    assert!(shows(&game, "Counting…"));
    game.step(1).await?;
    assert!(shows(&game, "17984 primes below 200000"));
    Ok(())
}

#[tokio::test]
async fn each_half_of_the_split_screen_follows_its_own_player() -> Outcome {
    let mut game = game().headless(split_screen::Race).await?;
    game.press(Key::D);
    game.step(60).await?;
    assert_eq!(game.texts(), ["A and D: 30 m", "← and →: 0 m"]);
    let runners = game.drawn().into_iter().filter(|it| it.color == Color::GOLD);
    assert_eq!(runners.map(|it| it.bounds.center().x.round()).collect::<Vec<_>>(), [240.0, 720.0]);
    Ok(())
}

#[tokio::test]
async fn the_slow_shoal_spreads_out_and_mails_how_crowded_it_is() -> Outcome {
    let mut game = game().headless(slow_scene::Pond).await?;
    let before = game.drawn();
    game.step(2).await?;
    let count: u32 = game.texts()[0].split(' ').next().unwrap().parse().unwrap();
    assert!((1900..=2000).contains(&count), "{count}");
    assert_ne!(game.drawn()[1].bounds, before[1].bounds);
    Ok(())
}

fn with_the_examples_assets() -> Game {
    game().asset_dir("../examples/assets")
}

#[tokio::test]
async fn the_inventory_names_its_icons_and_swaps_them() -> Outcome {
    let mut game = with_the_examples_assets().headless(inventory::Bag(vec![Some(1), None])).await?;
    assert_eq!(game.texts(), ["Brass key"]);
    for key in [Key::Enter, Key::Right, Key::Enter] {
        game.tap(key).await?;
    }
    assert_eq!(game.with(|bag: &mut inventory::Bag, _| bag.0.clone()).await?, [None, Some(1)]);
    Ok(())
}

#[tokio::test]
async fn the_dialogue_takes_an_answer_once_its_line_is_written() -> Outcome {
    let mut game = with_the_examples_assets().headless(dialogue::Talk::default()).await?;
    game.step(16).await?;
    game.tap(Key::Enter).await?;
    assert_eq!(game.texts(), ["Hoo, Fox", "Yes", "No"]);
    game.step(60).await?;
    game.click("No").await?;
    game.step(60).await?;
    assert_eq!(game.texts(), ["Then the door stays shut.", "Wait!"]);
    Ok(())
}

#[tokio::test]
async fn the_form_takes_a_name_a_class_and_a_world() -> Outcome {
    let mut game = with_the_examples_assets().headless(form::NewHero::default()).await?;
    game.type_text("Åsa");
    for key in [Key::Enter, Key::Left, Key::Down, Key::Down, Key::Enter] {
        game.tap(key).await?;
    }
    assert!(shows(&game, "Wizard Åsa, in world 1"));
    Ok(())
}

#[tokio::test]
async fn the_translation_has_each_languages_plurals_and_every_letter() -> Outcome {
    let mut game = game().headless(translation::Purse::default()).await?;
    for key in [Key::Enter, Key::Enter, Key::Down, Key::Right] {
        game.tap(key).await?;
    }
    assert_eq!(game.texts()[0], "Masz \u{2068}2\u{2069} monety");
    game.tap(Key::Right).await?;
    assert_eq!((game.texts().remove(0), game.take_warnings()), ("لديك عملتان".into(), vec![]));
    Ok(())
}

#[tokio::test]
async fn the_manuals_steps_find_the_shields_bug() -> Outcome {
    use crate::inspector::{edit, shown_frame, value_of};

    let mut game = game().history(60.0).headless(shield::Course).await?;
    game.step(210).await?;
    assert!(shows(&game, "Lives: 2"));
    game.tap(Key::F4).await?;
    game.click("Pause").await?;
    game.click_at(vec2(462.0, 310.0)).await?;
    game.click("shielded").await?;
    game.click("Last change").await?;
    let ended = shown_frame(&game);
    assert!((150..160).contains(&ended) && shows(&game, "Lives: 3"), "{ended}");
    game.click("Step back").await?;
    assert_eq!(value_of(&game, "shielded"), "true");

    game.click("Timers").await?;
    assert!(shows(&game, "1 ShieldEnded") && shows(&game, "2 ShieldEnded"));
    edit(&mut game, "paused", "true").await?;
    game.click("Play").await?;
    game.step(70).await?;
    assert!(shows(&game, "Lives: 3"));
    Ok(())
}
