//! A scene goes past a `Limit`: the excess is dropped, with one fault that names the scene.

use std::{io, sync::Mutex};

use greenroom::{MemoryStorage, Storage, prelude::*};

use super::{Gate, assert_one_fault, step_until};
use crate::{
    probes::*,
    support::{Log, Outcome, assert_fails, game},
};

async fn game_with_limit(limit: Limit, most: usize) -> Result<ProbeGame, Error> {
    ProbeGame::stacked(game().collect_faults().limit(limit, most), &["hud", "music"]).await
}

#[track_caller]
fn assert_hud_exceeded(game: &mut ProbeGame, limit: Limit) {
    assert_one_fault(game, "hud", FaultKind::Limit, &format!("`Limit::{limit:?}`"));
}

#[tokio::test]
async fn each_quota_is_as_the_manual_says() -> Outcome {
    // Each has the limit, its value in the manual, how many calls into the scene it takes to reach
    // it without going past another limit, and an action that uses up one unit of it.
    let floods: [(Limit, &str, usize, SceneFn); 8] = [
        (Limit::Mail, "10,000", 1, |cx| cx.stack.send("level", ())),
        (Limit::Requests, "1,000", 1, |cx| cx.game.log("")),
        (Limit::Sounds, "1,000", 1, |cx| _ = cx.audio.beep(440.0, 0.01)),
        (Limit::Saves, "16", 1, |cx| _ = cx.saves.save("slot")),
        (Limit::Tasks, "10,000", 10, |cx| _ = cx.tasks.spawn(std::future::pending::<()>())),
        (Limit::Timers, "200,000", 2, |cx| _ = cx.timers.after(60.0, ())),
        (Limit::Events, "1,000,000", 1, |cx| cx.events.emit(())),
        (Limit::Scenes, "16,384", 17, |cx| {
            _ = cx.stack.with_policy(Policy::OVERLAY).push(crate::support::Blank)
        }),
    ];
    for (limit, documented, rounds, action) in floods {
        assert!(
            include_str!("../../../docs/faults.md")
                .contains(&format!("| `{limit:?}` | {documented} |"))
        );
        let most: usize = documented.replace(',', "").parse().unwrap();
        let allowed = if limit == Limit::Scenes { most - 2 } else { most };
        let game = game().collect_faults().patience(0.0001).stall_limits(60.0, 60.0);
        let mut game = ProbeGame::stacked(game, &["hud"]).await?;
        for round in 0..rounds {
            let count = allowed / rounds + usize::from(round < allowed % rounds);
            game.with(move |_: &mut Hud, cx| (0..count).for_each(|_| action(cx))).await?;
            assert_eq!(game.take_faults().len(), 0, "{limit:?}");
        }
        let more = if rounds == 1 { most + 1 } else { 1 };
        game.with(move |_: &mut Hud, cx| (0..more).for_each(|_| action(cx))).await?;
        assert_hud_exceeded(&mut game, limit);
    }
    Ok(())
}

#[tokio::test]
async fn a_flood_of_mail_on_every_frame_is_one_fault_and_costs_nobody_else_a_letter() -> Outcome {
    let mut game = game_with_limit(Limit::Mail, 3).await?;
    game.always("hud", Hook::Update, |cx| {
        (1..100).for_each(|it| cx.stack.send("level", Letter(it)))
    });
    game.always("music", Hook::Update, |cx| cx.stack.send("level", Letter(0)));
    game.step(3).await?;
    assert_eq!(game.take_calls("level", Hook::Mail).concat(), "12301230");
    assert_hud_exceeded(&mut game, Limit::Mail);
    Ok(())
}

#[tokio::test]
async fn mail_for_a_late_scene_or_a_held_one_is_bounded_for_each_sender() -> Outcome {
    for is_held in [false, true] {
        let mut game = game_with_limit(Limit::Mail, 3).await?;
        let transition = if is_held { Transition::fade(0.3) } else { Transition::CUT };
        game.in_level(move |cx| cx.stack.with(transition).push(Weather)).await?;
        game.stall("weather", 0.15);
        for _ in 0..4 {
            game.once("hud", Hook::Update, |cx| cx.stack.send("weather", Letter(1)));
            game.step_with("hud", |cx| cx.stack.broadcast(Letter(2))).await?;
        }
        game.step_with("music", |cx| cx.stack.send("weather", Letter(0))).await?;
        game.step(30).await?;
        let letters = game.take_calls("weather", Hook::Mail).concat();
        assert_eq!(letters, "1210");
        assert_hud_exceeded(&mut game, Limit::Mail);
    }
    Ok(())
}

#[tokio::test]
async fn requests_that_wait_for_a_transition_or_a_late_scene_are_bounded() -> Outcome {
    let mut game = game_with_limit(Limit::Requests, 3).await?;
    game.in_level(|cx| cx.stack.with(Transition::fade(0.3)).stop("music")).await?;
    for _ in 0..10 {
        game.step_with("hud", |cx| cx.stack.push(Banner)).await?;
    }
    game.step(10).await?;
    assert_eq!(game.stack().len(), 2 + 3);
    assert_hud_exceeded(&mut game, Limit::Requests);

    let mut game = game_with_limit(Limit::Requests, 3).await?;
    game.in_level(|cx| cx.stack.push(Weather)).await?;
    game.stall("weather", 1.0);
    for scale in 1..10_u8 {
        game.step_with("hud", move |cx| cx.stack.set_time_scale("weather", scale.into())).await?;
    }
    assert_eq!(game.with(|_: &mut Weather, cx| cx.time.scale()).await?, 3.0);
    assert_hud_exceeded(&mut game, Limit::Requests);
    Ok(())
}

#[tokio::test]
async fn a_timer_or_a_task_past_the_quota_is_not_running() -> Outcome {
    let mut game = game_with_limit(Limit::Timers, 2).await?;
    let running = game.with(|_: &mut Hud, cx| {
        let script = |_| async {};
        let all = [cx.timers.every(1.0, ()), cx.timers.after(1.0, ()), cx.timers.script(script)];
        all.map(|timer| cx.timers.is_running(timer))
    });
    assert_eq!(running.await?, [true, true, false]);
    assert_hud_exceeded(&mut game, Limit::Timers);

    let mut game = game_with_limit(Limit::Requests, 2).await?;
    let running = game.with(|_: &mut Hud, cx| {
        [(); 3].map(|()| cx.tasks.spawn(async {})).map(|task| cx.tasks.is_running(task))
    });
    assert_eq!(running.await?, [true, true, false]);
    Ok(())
}

#[tokio::test]
async fn chains_of_handlers_and_of_hooks_end_where_the_game_says() -> Outcome {
    let mut game = game_with_limit(Limit::EventChain, 5).await?;
    game.always("hud", Hook::Mail, |cx| cx.events.emit(Letter(0)));
    game.step_with("hud", |cx| cx.events.emit(Letter(0))).await?;
    assert_eq!(game.take_calls("hud", Hook::Mail).len(), 5);
    assert_hud_exceeded(&mut game, Limit::EventChain);

    let mut game = game_with_limit(Limit::StackChain, 5).await?;
    game.always("hud", Hook::Enter, |cx| cx.stack.change(Hud));
    game.step_with("hud", |cx| cx.stack.change(Hud)).await?;
    assert_eq!(game.take_calls("hud", Hook::Exit).len(), 5);
    assert_hud_exceeded(&mut game, Limit::StackChain);
    Ok(())
}

#[tokio::test]
async fn hooks_that_each_start_two_scenes_end_even_if_no_chain_is_too_long() -> Outcome {
    let mut game = game_with_limit(Limit::Requests, 5).await?;
    game.always("hud", Hook::Enter, |cx| {
        if cx.stack.scenes().len() < 90 {
            (0..2).for_each(|_| _ = cx.stack.push(Hud));
        }
        cx.stack.close();
    });
    game.step_with("level", |cx| cx.stack.push(Hud)).await?;
    assert_hud_exceeded(&mut game, Limit::StackChain);
    Ok(())
}

/// Writes nothing until its gate opens.
struct SlowDisk {
    files: MemoryStorage,
    block: Mutex<Box<dyn Fn() + Send>>,
    written: Log,
}

impl Storage for SlowDisk {
    fn load(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.files.load(key)
    }

    fn save(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        self.block.lock().unwrap()();
        self.written.add(key);
        self.files.save(key, bytes)
    }

    fn delete(&self, key: &str) -> io::Result<()> {
        self.files.delete(key)
    }

    fn list(&self) -> io::Result<Vec<String>> {
        self.files.list()
    }
}

#[tokio::test]
async fn a_slow_disk_bounds_one_scenes_saves_and_gets_only_the_newest_data() -> Outcome {
    let (gate, files, written) = (Gate::default(), MemoryStorage::new(), Log::default());
    let block = Mutex::new(Box::new(gate.blocker()) as Box<_>);
    let disk = SlowDisk { files: files.clone(), block, written: written.clone() };
    let slow = game().collect_faults().real_time().stall_limits(60.0, 60.0).limit(Limit::Saves, 2);
    let mut probes = ProbeGame::stacked(slow.storage(disk), &["hud"]).await?;
    for score in 0..10 {
        probes
            .step_with("hud", move |cx| (cx.saves.save("auto"), cx.saves.set_data("score", &score)))
            .await?;
    }
    assert_hud_exceeded(&mut probes, Limit::Saves);
    probes.step_with("level", |cx| cx.saves.save("mine")).await?;
    drop(gate);
    step_until(&mut probes, |game| game.has_save("mine")).await?;
    let written = written.take();
    let count = |key| written.iter().filter(|it| *it == key).count();
    assert_eq!((count("auto.json"), count("score.data")), (2, 1));
    assert_eq!(game().storage(files).headless(Level).await?.data("score")?, Some(9));
    Ok(())
}

#[tokio::test]
async fn a_limit_of_nothing_is_refused() {
    assert_fails(game().limit(Limit::Scenes, 0).headless(Level).await, &["`Limit::Scenes` is 0"]);
}
