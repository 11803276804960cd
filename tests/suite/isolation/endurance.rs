//! Long runs leak nothing. Each test runs in a process of its own, so that it can measure the
//! memory and the threads of that process.

use std::process::Command;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::Outcome;

const IN_OWN_PROCESS: &str = "GREENROOM_TEST_IS_ALONE";

#[derive(Serialize, Deserialize)]
struct Host {
    guests_per_frame: u32,
}

impl Scene for Host {
    const NAME: &str = "host";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, _, _: &SceneExited| ());
    }

    fn update(&mut self, cx: &mut Cx) {
        for _ in 0..self.guests_per_frame {
            cx.stack.push(Guest);
            cx.stack.pop();
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Guest;

impl Scene for Guest {
    const NAME: &str = "guest";
    const POLICY: Policy = Policy::OVERLAY;
    const ON_PANIC: OnPanic = OnPanic::RESTART;

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(1.0, 1.0), Shape::circle(2.0)));
        cx.timers.every(1.0, ());
        cx.stack.send(Host::NAME, ());
    }
}

/// The memory, threads and tokio tasks that the process holds.
#[derive(Debug)]
struct Footprint {
    kibibytes: u64,
    threads: u64,
    tasks: usize,
}

impl Footprint {
    async fn of(game: &mut Headless) -> Result<Self, Error> {
        // An actor's task ends just after its last report.
        game.with(|host: &mut Host, _| host.guests_per_frame = 0).await?;
        game.step(10).await?;
        let count = |_: &mut Host, _: &mut Cx| {
            tokio::runtime::Handle::current().metrics().num_alive_tasks()
        };
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let number = |name| {
            let line = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
            line.split_whitespace().next().unwrap().parse().unwrap()
        };
        Ok(Self {
            kibibytes: number("RssAnon:"),
            threads: number("Threads:"),
            tasks: game.with(count).await?,
        })
    }

    #[track_caller]
    fn assert_flat_since(&self, early: &Self) {
        println!("after a tenth: {early:?}, and at the end: {self:?}");
        assert!(self.kibibytes <= early.kibibytes + 256);
        assert_eq!((self.threads, self.tasks), (early.threads, early.tasks));
    }
}

/// Returns whether this process runs only this test. If not, first runs the test again in a process
/// of its own, where it must pass.
fn is_in_own_process(test: &str) -> bool {
    if std::env::var_os(IN_OWN_PROCESS).is_some() {
        return true;
    }
    let mut again = Command::new(std::env::current_exe().unwrap());
    let output = again
        .args([test, "--nocapture"])
        .env(IN_OWN_PROCESS, "1")
        .env("MALLOC_ARENA_MAX", "1")
        .output()
        .unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success() && out.contains("1 passed"), "{out}{errors}");
    println!("{out}");
    false
}

async fn start_host() -> Result<Headless, Error> {
    crate::support::game()
        .scene::<Host>()
        .scene::<Guest>()
        .headless(Host { guests_per_frame: 0 })
        .await
}

#[tokio::test]
async fn a_hundred_thousand_pushes_and_pops_leave_nothing_behind() -> Outcome {
    if !is_in_own_process("a_hundred_thousand_pushes_and_pops") {
        return Ok(());
    }
    let (mut game, mut footprints) = (start_host().await?, Vec::new());
    for frames in [100, 900] {
        game.with(|host: &mut Host, _| host.guests_per_frame = 100).await?;
        game.step(frames).await?;
        footprints.push(Footprint::of(&mut game).await?);
    }
    footprints[1].assert_flat_since(&footprints[0]);
    Ok(())
}

#[tokio::test]
async fn a_thousand_saves_and_loads_leave_nothing_behind() -> Outcome {
    if !is_in_own_process("a_thousand_saves_and_loads") {
        return Ok(());
    }
    let (mut game, mut footprints) = (start_host().await?, Vec::new());
    game.with(|_: &mut Host, cx| {
        cx.world.spawn((Transform::at(0.0, 0.0), Body::dynamic(), Collider::circle(5.0)));
        cx.stack.push(Guest)
    })
    .await?;
    for rounds in [100, 900] {
        for _ in 0..rounds {
            game.with(|_: &mut Host, cx| (cx.saves.save("slot"), cx.saves.load("slot"))).await?;
            let before =
                game.with(|_: &mut Host, cx| cx.world.spawn((Transform::at(0.0, 0.0),))).await?;
            game.step(2).await?;
            assert!(!game.with(move |_: &mut Host, cx| cx.world.is_alive(before)).await?);
        }
        footprints.push(Footprint::of(&mut game).await?);
    }
    footprints[1].assert_flat_since(&footprints[0]);
    Ok(())
}
