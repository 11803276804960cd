//! When a transition swaps the scenes, and which requests and mail wait for the swap.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    assets::fake_source::{FakeSource, png, step_until},
    probes::*,
    support::{Outcome, assert_fails, game},
};

const FADE: Transition = Transition::fade(0.3);
const QUARTER: f32 = 0.075;

/// The opacity of the fade's cover, from 0 to 1.
fn fade_alpha(game: &Headless) -> f32 {
    game.drawn().iter().find(|it| it.text.is_none()).map_or(0.0, |it| it.color.a)
}

async fn fading_to_title(game: Game) -> Result<ProbeGame, Error> {
    let mut game = ProbeGame::stacked(game, &[]).await?;
    game.in_level(|cx| cx.stack.with(FADE).go(Title)).await?;
    Ok(game)
}

async fn finish(game: &mut ProbeGame) -> Outcome {
    step_until(game, QUARTER, |game| !game.is_in_transition()).await
}

#[tokio::test]
async fn a_fade_swaps_half_way_on_real_time_whatever_the_pause_and_the_scale() -> Outcome {
    let time_changes: [SceneFn; 3] =
        [|_| {}, |cx| cx.game.set_paused(true), |cx| cx.game.set_time_scale(0.1)];
    for change_time in time_changes {
        let mut game = fading_to_title(game()).await?;
        game.in_level(change_time).await?;
        for expected in [(0.5, "level"), (1.0, "title"), (0.5, "title"), (0.0, "title")] {
            assert!(game.is_in_transition());
            game.step_by(QUARTER).await?;
            assert_eq!((fade_alpha(&game), game.stack()[0]), expected);
        }
        assert!(!game.is_in_transition());
    }
    Ok(())
}

#[tokio::test]
async fn before_the_swap_the_new_scene_is_held_and_the_old_one_updates_without_input() -> Outcome {
    let mut game = fading_to_title(game()).await?;
    assert_eq!(game.take_hooks(), ["enter title"]);
    let activity = game.probe_frame().await?;
    assert_eq!(
        activity,
        FrameActivity { drawn: vec!["level".into()], updated: vec!["level"], got_input: vec![] }
    );
    assert_eq!(game.take_calls("title", Hook::Update), NOTHING);

    game.step(8).await?;
    assert_eq!(game.take_hooks(), ["exit level"]);
    assert_eq!(game.probe_frame().await?.got_input, ["title"]);
    Ok(())
}

#[tokio::test]
async fn a_frozen_transition_stops_the_old_scene_but_not_global_ones() -> Outcome {
    let mut game = ProbeGame::stacked(game().global(Music), &[]).await?;
    game.in_level(|cx| cx.stack.with(FADE.frozen()).go(Title)).await?;
    let activity = game.probe_frame().await?;
    assert_eq!((activity.updated, activity.got_input), (vec!["music"], vec!["music"]));
    Ok(())
}

#[tokio::test]
async fn a_held_scenes_requests_and_mail_wait_for_the_swap() -> Outcome {
    let mut game = ProbeGame::stacked(game().global(Music), &[]).await?;
    game.once("title", Hook::Enter, |cx| cx.stack.send("music", Letter(1)));
    game.in_level(|cx| {
        let title = cx.stack.with(FADE).go(Title);
        cx.stack.send(title, Letter(2));
    })
    .await?;
    let heard = |game: &ProbeGame| {
        [game.take_calls("music", Hook::Mail), game.take_calls("title", Hook::Mail)]
    };
    game.step_by(QUARTER).await?;
    assert_eq!(heard(&game), [NOTHING; 2]);
    game.step_by(QUARTER).await?;
    assert_eq!(heard(&game), [["1"], ["2"]]);
    Ok(())
}

#[tokio::test]
async fn a_held_scenes_letters_and_broadcasts_stay_in_order() -> Outcome {
    let mut game = fading_to_title(game()).await?;
    game.in_level(|cx| {
        cx.stack.send("title", Letter(1));
        cx.stack.broadcast(Letter(2));
        cx.stack.send("title", Letter(3));
    })
    .await?;
    finish(&mut game).await?;
    assert_eq!(game.take_calls("title", Hook::Mail), ["1", "2", "3"]);
    Ok(())
}

#[tokio::test]
async fn the_cover_stays_closed_until_the_loads_settle_and_then_opens_from_the_start() -> Outcome {
    let source = FakeSource::default().with("good.png", png(1, 1, [9; 3]));
    let mut game = ProbeGame::stacked(source.blocked_game().collect_faults(), &[]).await?;
    game.once("title", Hook::Enter, |cx| {
        ["good.png", "missing.png"].map(|it| cx.assets.texture(it))
    });
    game.in_level(|cx| cx.stack.with(FADE).go(Title)).await?;
    for _ in 0..10 {
        game.step_by(0.1).await?;
    }
    assert_eq!((fade_alpha(&game), game.stack()), (1.0, vec!["level"]));

    source.unblock();
    step_until(&mut game, 0.1, |game| game.stack() == ["title"]).await?;
    assert_eq!(fade_alpha(&game), 1.0);
    game.step_by(QUARTER).await?;
    assert_eq!(fade_alpha(&game), 0.5);
    assert_eq!(game.take_faults().iter().map(|it| it.kind).collect::<Vec<_>>(), [FaultKind::Asset]);
    Ok(())
}

#[tokio::test]
async fn during_a_transition_change_is_ignored_and_other_requests_run_after_it_in_order() -> Outcome
{
    let mut game = fading_to_title(game()).await?;
    game.in_level(|cx| {
        cx.stack.change(Ending);
        let hud = cx.stack.launch(Hud);
        cx.stack.send(hud, Letter(7));
        cx.saves.save("quick");
        cx.stack.push(Menu);
    })
    .await?;
    assert!(game.take_warnings().concat().contains("change during a transition"));
    assert_fails(game.save("now").await, &["transition"]);
    game.step(17).await?;
    assert_eq!((game.stack(), game.has_save("quick")), (vec!["title"], false));

    game.step(2).await?;
    assert_eq!(game.stack(), ["title", "hud", "menu"]);
    assert_eq!(game.take_calls("hud", Hook::Mail), ["7"]);
    game.load("quick").await?;
    assert_eq!(game.stack(), ["title", "hud"]);
    Ok(())
}

#[tokio::test]
async fn a_go_that_is_asked_for_on_every_frame_runs_once() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.always("level", Hook::Update, |cx| cx.stack.with(FADE).go(Title));
    game.step(60).await?;
    assert_eq!(game.take_hooks(), ["enter title", "exit level"]);
    Ok(())
}

#[tokio::test]
async fn every_style_and_length_enters_once_and_then_exits_once() -> Outcome {
    let styles = [
        Transition::fade,
        Transition::wipe,
        Transition::iris,
        Transition::cross_fade,
        Transition::slide,
    ];
    for style in styles {
        for (seconds, frames) in [(0.0, 0), (0.4, 4), (0.45, 5), (0.05, 1)] {
            let mut game = ProbeGame::level_under(&[]).await?;
            game.in_level(move |cx| cx.stack.with(style(seconds)).change(Title)).await?;
            for _ in 0..frames {
                assert!(game.is_in_transition());
                game.step_by(0.1).await?;
            }
            assert!(!game.is_in_transition());
            assert_eq!(game.take_hooks(), ["enter title", "exit level"]);
            assert_eq!(game.take_calls("level", Hook::Exit), ["Replaced Some(\"title\")"]);
            assert_eq!(game.texts(), ["title"]);
        }
    }
    Ok(())
}

#[tokio::test]
async fn every_verb_takes_a_transition() -> Outcome {
    let cases: [(SceneFn, &[&str]); 9] = [
        (|cx| _ = cx.stack.with(FADE).push(Menu), &["level", "hud", "menu"]),
        (|cx| _ = cx.stack.with(FADE).launch(Banner), &["level", "hud", "banner"]),
        (|cx| _ = cx.stack.with(FADE).replace(Menu), &["level", "menu"]),
        (|cx| _ = cx.stack.with(FADE).change(Title), &["title", "hud"]),
        (|cx| _ = cx.stack.with(FADE).go(Title), &["title"]),
        (|cx| cx.stack.with(FADE).pop(), &["level"]),
        (|cx| cx.stack.with(FADE).pop_all(), &[]),
        (|cx| cx.stack.with(FADE).close(), &["hud"]),
        (|cx| cx.stack.with(FADE).stop("hud"), &["level"]),
    ];
    for (verb, after) in cases {
        let mut game = ProbeGame::level_under(&["hud"]).await?;
        game.in_level(verb).await?;
        game.step_by(QUARTER).await?;
        assert_eq!(game.stack(), ["level", "hud"]);
        finish(&mut game).await?;
        assert_eq!(game.stack(), after);
    }
    Ok(())
}

#[tokio::test]
async fn an_answer_and_the_resume_come_with_the_swap() -> Outcome {
    let mut game = ProbeGame::level_under(&["dialog"]).await?;
    game.step_with("dialog", |cx| cx.stack.with(FADE).close_with(Letter(3))).await?;
    assert_eq!(game.take_hooks(), NOTHING);
    finish(&mut game).await?;
    assert_eq!(game.take_hooks(), ["exit dialog", "resume level"]);
    assert_eq!(game.take_calls("level", Hook::Mail), ["3"]);
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Gentle;

impl Scene for Gentle {
    const NAME: &str = "gentle";
    const TRANSITION: Transition = FADE;
}

#[tokio::test]
async fn a_scenes_default_transition_is_used_on_its_way_in_and_out_unless_overridden() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    let cases: [(SceneFn, bool); 3] = [
        (|cx| _ = cx.stack.push(Gentle), true),
        (|cx| cx.stack.pop(), true),
        (|cx| _ = cx.stack.with(Transition::CUT).push(Gentle), false),
    ];
    for (verb, takes_time) in cases {
        game.in_level(verb).await?;
        assert_eq!(game.is_in_transition(), takes_time);
        finish(&mut game).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_restart_is_always_a_cut() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.in_level(|cx| cx.stack.with(FADE).change(Level)).await?;
    assert!(!game.is_in_transition());
    assert_eq!(game.take_hooks(), ["exit level", "enter level"]);
    Ok(())
}

#[tokio::test]
async fn a_bad_duration_or_a_panic_in_enter_leaves_the_stack_as_it_was() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    assert_fails(
        game.in_level(|cx| cx.stack.with(Transition::iris(f32::NAN)).go(Title)).await,
        &["NaN"],
    );
    game.once("title", Hook::Enter, |_| panic!("no title"));
    assert_fails(game.in_level(|cx| cx.stack.with(FADE).go(Title)).await, &["no title"]);
    assert_eq!((game.stack(), game.is_in_transition()), (vec!["level"], false));
    Ok(())
}

#[tokio::test]
async fn a_quit_or_a_load_in_a_transition_still_gives_each_scene_its_exit() -> Outcome {
    let mut probes = fading_to_title(game()).await?;
    let store = greenroom::MemoryStorage::new();
    probes.quit().await?;
    assert_eq!(probes.take_hooks(), ["enter title", "exit level", "exit title"]);

    let mut probes = ProbeGame::stacked(game().storage(store.clone()), &[]).await?;
    probes.save("before").await?;
    probes.in_level(|cx| cx.stack.with(FADE).go(Title)).await?;
    probes.load("before").await?;
    assert_eq!(probes.take_hooks(), ["enter title", "exit title", "exit level"]);
    assert_eq!((probes.stack(), probes.is_in_transition()), (vec!["level"], false));

    probes.in_level(|cx| (cx.stack.with(FADE).go(Title), cx.saves.save("last")).1).await?;
    probes.quit().await?;
    assert!(greenroom::Storage::load(&store, "last.json").unwrap().is_some());
    Ok(())
}

/// Launches a HUD as it enters.
#[derive(Serialize, Deserialize)]
struct Furnished;

impl Scene for Furnished {
    const NAME: &str = "furnished";
    const POLICY: Policy = Policy::OVERLAY;

    fn enter(&mut self, cx: &mut Cx) {
        cx.stack.launch(Hud);
    }
}

#[tokio::test]
async fn queued_mail_for_a_scene_that_starts_at_the_swap_is_not_overtaken() -> Outcome {
    let mut game = ProbeGame::stacked(game(), &[]).await?;
    game.step_with("level", |cx| {
        cx.stack.with(FADE).launch(Furnished);
        cx.stack.launch(Banner);
        cx.stack.send("hud", Letter(1));
    })
    .await?;
    game.step(11).await?;
    assert!(game.is_in_transition() && game.stack().contains(&"hud"));
    game.step_with("level", |cx| cx.stack.send("hud", Letter(2))).await?;
    game.step(30).await?;
    assert_eq!(game.take_calls("hud", Hook::Mail).concat(), "12");
    Ok(())
}

#[tokio::test]
async fn a_transition_for_a_change_to_the_same_name_is_a_warning_that_names_replace() -> Outcome {
    use crate::support::{Blank, InScene, blank};

    let mut game = blank().await?;
    game.cx(|cx| cx.stack.change(Blank)).await?;
    assert_eq!(game.take_warnings(), [""; 0]);
    game.cx(|cx| cx.stack.with(Transition::fade(1.0)).change(Blank)).await?;
    assert!(!game.is_in_transition() && game.take_warnings()[0].contains("`replace`"));
    game.cx(|cx| cx.stack.with(Transition::fade(1.0)).replace(Blank)).await?;
    assert!(game.is_in_transition() && game.take_warnings().is_empty());
    Ok(())
}
