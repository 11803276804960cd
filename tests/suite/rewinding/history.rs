//! `Game::history` and `cx.game.rewind`.

use greenroom::{Rewound, prelude::*};
use serde::{Deserialize, Serialize};

use super::world::{Answer, Yard, gold, hashes, shown_frame, yard_game};
use crate::support::{Blank, InScene, Outcome, assert_fails, game};

/// It stands outside the history. R plays backwards, and B goes back half a second.
#[derive(Default, Serialize, Deserialize)]
struct Remote {
    rewinds: Vec<f32>,
}

impl Scene for Remote {
    const NAME: &str = "remote";
    const POLICY: Policy = Policy::ALONGSIDE;
    const SAVED: bool = false;
    const REWOUND: bool = false;

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|remote, _, rewound: &Rewound| remote.rewinds.push(rewound.seconds));
        wire.on_press(Key::B, |_, cx| cx.game.rewind(0.5));
        wire.on_press(Key::G, |_, cx| cx.stack.send("yard", Answer(1)));
    }

    fn update(&mut self, cx: &mut Cx) {
        if cx.input.is_down(Key::R) {
            cx.game.rewind(cx.time.real_dt());
        }
    }
}

fn with_remote(seconds: f32) -> Game {
    yard_game().history(seconds).global(Remote::default())
}

async fn rewinds(game: &mut Headless) -> Result<Vec<f32>, Error> {
    game.step(1).await?;
    game.with(|remote: &mut Remote, _| remote.rewinds.clone()).await
}

#[tokio::test]
async fn a_held_key_goes_back_through_every_frame_and_then_stays_at_the_first() -> Outcome {
    for workers in [0, 2] {
        let mut game = with_remote(60.0).workers(workers).headless(Yard::default()).await?;
        let mut past = vec![game.state_hash().await?];
        past.extend(hashes(&mut game, 100).await?);
        game.press(Key::Right);
        game.press(Key::G);
        past.extend(hashes(&mut game, 480).await?);
        game.press(Key::Enter);
        past.extend(hashes(&mut game, 30).await?);
        assert_eq!(game.stack(), ["shop", "till"]);

        game.press(Key::R);
        past.pop();
        past.reverse();
        past.extend([past[past.len() - 1]; 3]);
        let found = hashes(&mut game, 613).await?;
        assert_eq!(found.iter().zip(&past).position(|(a, b)| a != b), None, "on {workers} workers");
        assert_eq!((game.stack(), shown_frame(&game)), (vec!["yard"], 0));
    }
    Ok(())
}

#[tokio::test]
async fn after_a_rewind_the_game_goes_on_as_it_did_and_the_scene_outside_has_counted_it() -> Outcome
{
    let mut game = with_remote(10.0).headless(Yard::default()).await?;
    let first = hashes(&mut game, 75).await?;
    game.tap(Key::B).await?;
    assert_eq!(shown_frame(&game), 45);
    assert_eq!(hashes(&mut game, 30).await?, first[45..]);
    game.tap(Key::B).await?;
    assert_eq!(rewinds(&mut game).await?, [0.5, 0.5]);
    Ok(())
}

#[tokio::test]
async fn a_key_that_stays_down_is_not_pressed_again_and_one_that_was_let_go_is_up() -> Outcome {
    let mut game = with_remote(10.0).headless(Yard::default()).await?;
    game.press(Key::Right);
    game.step(100).await?;
    game.release(Key::Right);
    game.press(Key::B);
    game.step(11).await?;
    assert_eq!(shown_frame(&game), 80);
    assert!(!game.with(|_: &mut Yard, cx| cx.input.is_down(Key::Right)).await?);
    Ok(())
}

#[tokio::test]
async fn a_rewind_stops_at_the_length_at_a_clearing_and_at_a_load() -> Outcome {
    let far_back = async |game: &mut Headless| {
        game.with(|_: &mut Yard, cx| cx.game.rewind(100.0)).await?;
        Ok::<_, Error>(shown_frame(game))
    };
    let mut game = with_remote(1.0).headless(Yard::default()).await?;
    game.step(203).await?;
    assert_eq!(far_back(&mut game).await?, 143);
    game.step(10).await?;
    game.with(|_: &mut Yard, cx| cx.game.clear_history()).await?;
    game.step(10).await?;
    game.save("slot").await?;
    assert_eq!(far_back(&mut game).await?, 153);
    game.load("slot").await?;
    game.step(10).await?;
    assert_eq!(far_back(&mut game).await?, 163);
    Ok(())
}

#[tokio::test]
async fn over_its_memory_the_history_drops_the_oldest_frames_and_a_replay_drops_the_same() -> Outcome
{
    let file = tempfile::NamedTempFile::new().unwrap();
    let small = with_remote(60.0).history_memory(200_000);
    let mut game = small.record(file.path()).headless(Yard::default()).await?;
    game.step(200).await?;
    game.press(Key::R);
    game.step(200).await?;
    let reached = shown_frame(&game);
    assert!((100..190).contains(&reached), "{reached}");
    game.quit().await?;

    let mut again = with_remote(60.0).replay(file.path()).headless(Yard::default()).await?;
    again.finish_replay().await?;
    assert_eq!(shown_frame(&again), reached);
    Ok(())
}

#[tokio::test]
async fn shared_values_go_back_and_keyed_data_and_saves_do_not() -> Outcome {
    let mut game = with_remote(10.0).headless(Yard::default()).await?;
    game.step(40).await?;
    game.tap(Key::Space).await?;
    game.with(|_: &mut Yard, cx| (cx.saves.set_data("best", &4), cx.saves.save("one"))).await?;
    game.step(5).await?;
    game.tap(Key::B).await?;
    assert_eq!(gold::<Yard>(&mut game).await?, 0);
    assert_eq!((game.data("best")?, game.has_save("one")), (Some(4), true));
    Ok(())
}

#[tokio::test]
async fn a_rewind_to_where_work_was_under_way_hears_its_end_again() -> Outcome {
    let mut game = with_remote(10.0).headless(Yard::default()).await?;
    game.step(3).await?;
    game.with(|_: &mut Yard, cx| (cx.saves.save("one"), cx.tasks.spawn(async { Answer(3) })))
        .await?;
    let first = hashes(&mut game, 30).await?;
    game.tap(Key::B).await?;
    assert_eq!(hashes(&mut game, 30).await?, first);
    assert_eq!(
        game.with(|yard: &mut Yard, _| yard.heard.clone()).await?,
        ["saved one", "answer 3"]
    );
    Ok(())
}

/// On each tenth frame it beeps, and counts that in keyed data.
#[derive(Serialize, Deserialize)]
struct Metronome(u32);

impl Scene for Metronome {
    const NAME: &str = "metronome";

    fn update(&mut self, cx: &mut Cx) {
        self.0 += 1;
        if self.0.is_multiple_of(10) {
            cx.audio.beep(440.0, 0.02);
            cx.saves.set_data("beats", &(cx.saves.data::<u32>("beats").unwrap_or(0) + 1));
        }
    }
}

#[tokio::test]
async fn playing_backwards_repeats_no_write() -> Outcome {
    let mut game = with_remote(10.0).headless(Metronome(0)).await?;
    game.step(45).await?;
    game.press(Key::R);
    game.step(45).await?;
    assert_eq!((game.with(|it: &mut Metronome, _| it.0).await?, game.data("beats")?), (0, Some(4)));
    Ok(())
}

#[cfg(feature = "sound")]
#[tokio::test]
async fn playing_backwards_repeats_no_sound_and_loops_follow_the_game() -> Outcome {
    let is_heard = async |game: &mut Headless, frames| {
        game.take_samples().await?;
        game.step(frames).await?;
        Ok::<_, Error>(game.take_samples().await?.as_flattened().iter().any(|&it| it != 0.0))
    };
    let mut game = with_remote(10.0).capture_sound().headless(Metronome(0)).await?;
    assert!(is_heard(&mut game, 45).await?);
    game.press(Key::R);
    assert!(!is_heard(&mut game, 45).await?);

    let mut game = with_remote(10.0).capture_sound().headless(Blank).await?;
    game.step(20).await?;
    game.cx(|cx| cx.audio.looping().beep(440.0, 1.0)).await?;
    game.step(20).await?;
    game.cx(|cx| cx.audio.stop_all()).await?;
    game.step(20).await?;
    game.tap(Key::B).await?;
    assert!(is_heard(&mut game, 2).await?, "the loop was playing then");
    game.tap(Key::B).await?;
    game.step(3).await?;
    assert!(!is_heard(&mut game, 2).await?, "the loop had not begun");
    Ok(())
}

#[tokio::test]
async fn a_scene_outside_the_history_stays_on_the_stack_or_stays_gone() -> Outcome {
    let mut game = yard_game().history(10.0).headless(Yard::default()).await?;
    game.step(40).await?;
    game.with(|_: &mut Yard, cx| cx.stack.go(Remote::default())).await?;
    game.step(5).await?;
    game.tap(Key::B).await?;
    assert_eq!((game.stack(), shown_frame(&game)), (vec!["yard", "remote"], 15));
    assert_eq!(rewinds(&mut game).await?, [0.5]);

    game.step(40).await?;
    game.with(|_: &mut Remote, cx| cx.stack.close()).await?;
    game.step(5).await?;
    game.with(|_: &mut Yard, cx| cx.game.rewind(0.5)).await?;
    assert_eq!((game.stack(), shown_frame(&game)), (vec!["yard"], 31));
    Ok(())
}

/// At frame 20 it starts a script that spawns an entity every five frames.
#[derive(Serialize, Deserialize)]
struct Scripted(u32);

const SCRIPT_LINE: u32 = line!() + 9;

impl Scene for Scripted {
    const NAME: &str = "scripted";

    fn update(&mut self, cx: &mut Cx) {
        self.0 += 1;
        // The line of this call is `SCRIPT_LINE`.
        if self.0 == 20 {
            cx.timers.script(async |s| {
                loop {
                    s.wait(5.0 / 60.0).await;
                    s.with(|cx| cx.world.spawn(())).await;
                }
            });
        }
    }
}

#[tokio::test]
async fn a_rewind_into_a_script_plays_again_from_before_it_or_else_names_its_line() -> Outcome {
    let mut game = with_remote(60.0).headless(Scripted(0)).await?;
    let first = hashes(&mut game, 100).await?;
    game.tap(Key::B).await?;
    assert_eq!(hashes(&mut game, 30).await?, first[70..]);

    game.step(1_300).await?;
    let place = format!("a script at {}:{SCRIPT_LINE}", file!());
    assert_fails(game.tap(Key::B).await, &["cannot rewind", &place]);
    assert_eq!(game.with(|it: &mut Scripted, _| it.0).await?, 1_401);
    Ok(())
}

#[tokio::test]
async fn a_rewind_waits_for_a_late_scene_and_skips_the_frames_that_lacked_it() -> Outcome {
    let mut game = with_remote(10.0).collect_faults().headless(Yard::default()).await?;
    game.step(20).await?;
    game.stall("yard", 0.75);
    game.step(35).await?;
    game.tap(Key::B).await?;
    assert!(game.scenes()[0].late);
    game.step(12).await?;
    assert_eq!(rewinds(&mut game).await?, [0.75]);
    Ok(())
}

#[tokio::test]
async fn without_a_history_or_with_a_bad_length_it_is_a_fault() -> Outcome {
    let mut plain = game().headless(Blank).await?;
    assert_fails(plain.cx(|cx| cx.game.rewind(1.0)).await, &["`Game::history`", file!()]);
    let mut kept = game().history(1.0).headless(Blank).await?;
    assert_fails(kept.cx(|cx| cx.game.rewind(f32::NAN)).await, &["the length of a rewind"]);
    assert_fails(game().history(-1.0).headless(Blank).await, &["the history is -1 s"]);
    Ok(())
}

#[tokio::test]
async fn keeping_a_history_changes_no_hash() -> Outcome {
    let run = async |game: Game| hashes(&mut game.headless(Yard::default()).await?, 40).await;
    assert_eq!(run(yard_game().history(5.0)).await?, run(yard_game()).await?);
    Ok(())
}

/// Each room notes itself in a save and in keyed data as it is entered, and Enter fades to the next.
#[derive(Serialize, Deserialize)]
struct Room(u32);

impl Scene for Room {
    const NAME: &str = "room";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::Enter, |room, cx| {
            cx.stack.with(Transition::fade(0.2)).go(Room(room.0 + 1))
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.saves.with_label(self.0.to_string()).save("auto");
        cx.saves.set_data("entered", &self.0);
    }

    fn exit(&mut self, cx: &mut Cx, _: &Exit) {
        cx.saves.set_data("left", &self.0);
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.text(self.0.to_string());
    }
}

#[tokio::test]
async fn playing_backwards_through_transitions_repeats_no_write_of_their_hooks() -> Outcome {
    let mut game = with_remote(10.0).scene::<Room>().headless(Room(1)).await?;
    for _ in 0..3 {
        game.step(5).await?;
        game.tap(Key::Enter).await?;
        game.step(20).await?;
    }
    game.press(Key::R);
    for _ in 0..80 {
        game.step(1).await?;
        assert_eq!((game.data("entered")?, game.data("left")?), (Some(4), Some(3)));
    }
    assert_eq!(game.texts(), ["1"]);
    assert_eq!(game.saves()[0].label, "4");
    Ok(())
}

/// It asks for its own rewinds, and notes each tenth frame in keyed data.
#[derive(Serialize, Deserialize)]
struct Solo(u32);

impl Scene for Solo {
    const NAME: &str = "solo";

    fn update(&mut self, cx: &mut Cx) {
        self.0 += 1;
        if self.0.is_multiple_of(10) {
            cx.saves.set_data("reached", &self.0);
        }
        if cx.input.is_down(Key::R) {
            cx.game.rewind(cx.time.real_dt());
        }
    }
}

#[tokio::test]
async fn a_scene_that_rewinds_itself_repeats_no_write_but_keeps_that_of_a_new_frame() -> Outcome {
    let mut game = game().history(10.0).headless(Solo(0)).await?;
    game.step(39).await?;
    game.press(Key::R);
    game.step(50).await?;
    assert_eq!((game.with(|it: &mut Solo, _| it.0).await?, game.data("reached")?), (0, Some(40)));
    Ok(())
}

#[tokio::test]
async fn a_scene_outside_the_history_gives_way_to_one_that_is_started_with_its_id() -> Outcome {
    let mut game = yard_game().history(10.0).headless(Yard::default()).await?;
    for _ in 0..2 {
        game.step(20).await?;
        game.with(|_: &mut Yard, cx| cx.stack.launch(Remote::default())).await?;
        game.tap(Key::B).await?;
        assert_eq!((game.stack(), shown_frame(&game)), (vec!["yard", "remote"], 0));
    }
    Ok(())
}

#[tokio::test]
async fn an_asset_of_a_scene_outside_the_history_arrives_while_the_key_is_held() -> Outcome {
    let game = with_remote(10.0).embed("sign.json", b"7");
    let mut game = game.headless(Yard::default()).await?;
    game.step(30).await?;
    game.press(Key::R);
    let sign = game.with(|_: &mut Remote, cx| cx.assets.json("sign.json")).await?;
    game.step(10).await?;
    assert_eq!(game.with(move |_: &mut Remote, cx| cx.assets.parse::<u32>(&sign)).await?, Some(7));
    Ok(())
}

#[tokio::test]
async fn a_save_that_waits_for_a_transition_happens_once_if_its_scene_is_not_rewound() -> Outcome {
    for is_undone_first in [true, false] {
        let mut game = with_remote(10.0).headless(Yard::default()).await?;
        game.step(40).await?;
        game.tap(Key::Enter).await?;
        game.with(|_: &mut Remote, cx| cx.saves.save("one")).await?;
        game.step(if is_undone_first { 1 } else { 32 }).await?;
        if !is_undone_first {
            game.delete_save("one").await?;
        }
        game.tap(Key::B).await?;
        game.step(30).await?;
        assert_eq!(game.has_save("one"), is_undone_first);
    }
    Ok(())
}
