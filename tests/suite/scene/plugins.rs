//! Code that is wired into every scene, and the order of a frame.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::harness::*;
use crate::support::{Log, Outcome, game};

#[derive(Clone, Serialize, Deserialize)]
struct Narrator {
    #[serde(skip)]
    log: Log,
}

impl Plugin for Narrator {
    fn wire(wire: &mut Wire<Self>) {
        for phase in [Phase::FrameEnd, Phase::BeforeDraw, Phase::AfterUpdate, Phase::FrameStart] {
            wire.at(phase, move |narrator, _| narrator.log.add(format!("{phase:?}")));
        }
    }
}

impl Behaviour for Narrator {
    fn fixed_update(&mut self, _: &mut Cx, _: Entity) {
        self.log.add("behaviour's fixed_update");
    }

    fn update(&mut self, _: &mut Cx, _: Entity) {
        self.log.add("behaviour's update");
    }
}

#[derive(Serialize, Deserialize)]
struct Busy {
    #[serde(skip)]
    log: Log,
}

impl Scene for Busy {
    const NAME: &str = "busy";

    fn wire(wire: &mut Wire<Self>) {
        wire.behaviour::<Narrator>();
        wire.on(|busy, _, Note(text)| busy.log.add(text));
        wire.on_press(Key::Space, |busy, _| busy.log.add("input"));
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Narrator { log: self.log.clone() },));
        cx.stack.send("busy", note("mail"));
        let log = self.log.clone();
        cx.timers.script(async move |s| {
            let tween =
                s.with(|cx| cx.timers.tween(0.01).then(note("tween")).call(0.0, 1.0, |_, _| ()));
            s.finished(tween.await).await;
            log.add("script");
        });
        cx.timers.after(0.01, note("timer"));
        cx.timers.timer().fixed_clock().after(0.01, note("fixed timer"));
    }

    fn fixed_update(&mut self, _: &mut Cx) {
        self.log.add("fixed_update");
    }

    fn update(&mut self, _: &mut Cx) {
        self.log.add("update");
    }

    fn view(&self, _: &Cx, _: &mut View<Self>) {
        self.log.add("view");
    }
}

#[tokio::test]
async fn a_frame_runs_in_its_stated_order() -> Outcome {
    let log = Log::default();
    let mut game =
        game().plugin(Narrator { log: log.clone() }).headless(Busy { log: log.clone() }).await?;
    log.take();
    game.tap(Key::Space).await?;
    let order = "FrameStart, mail, input, fixed_update, behaviour's fixed_update, fixed timer, \
                 update, behaviour's update, timer, tween, script, AfterUpdate, BeforeDraw, view, \
                 FrameEnd";
    assert_eq!(log.take().join(", "), order);
    Ok(())
}

#[tokio::test]
async fn a_paused_scene_runs_no_phase_even_when_mail_wakes_it() -> Outcome {
    let log = Log::default();
    let mut game = Harness::start(game().plugin(Narrator { log: log.clone() })).await?;
    game.cx(|cx| {
        cx.stack.pause("lab");
        cx.stack.send("lab", note("mail"));
    })
    .await?;
    assert_eq!(game.run_frame(0.1).await?, ["mail"]);
    assert_eq!(log.take(), NOTHING);
    Ok(())
}

#[derive(Clone, Serialize, Deserialize)]
struct Census {
    births: u32,
    #[serde(skip)]
    log: Log,
}

impl Plugin for Census {
    fn wire(wire: &mut Wire<Self>) {
        wire.on_entity(|census, _, _, _: &Added| census.births += 1);
        wire.on_press(Key::Space, |census, cx| {
            census.log.add(format!("{} {}", cx.stack.name(), census.births));
        });
    }
}

#[tokio::test]
async fn each_scene_has_its_own_copy_of_a_plugin() -> Outcome {
    let log = Log::default();
    let mut game = Harness::start(game().plugin(Census { births: 10, log: log.clone() })).await?;
    game.spawn("one", ()).await?;
    game.cx(|cx| cx.stack.launch(Menu)).await?;
    game.tap(Key::Space).await?;
    let mut lines = log.take();
    lines.sort();
    assert_eq!(lines, ["lab 11", "menu 10"]);
    Ok(())
}

/// Moves every entity in three phases, by a different amount in each, so that a position shows
/// which phases have run.
#[derive(Clone, Serialize, Deserialize)]
struct Nudge;

impl Plugin for Nudge {
    fn wire(wire: &mut Wire<Self>) {
        for (phase, by) in
            [(Phase::AfterUpdate, 1.0), (Phase::BeforeDraw, 10.0), (Phase::FrameEnd, 100.0)]
        {
            wire.at(phase, move |_, cx| {
                cx.world.each::<&mut Transform>().for_each(|(_, at)| at.pos.x += by);
            });
        }
    }
}

#[tokio::test]
async fn the_camera_moves_between_the_updates_and_the_drawing() -> Outcome {
    let mut game = Harness::start(game().plugin(Nudge)).await?;
    let hero = game.spawn("hero", (Transform::default(), square())).await?;
    game.cx(move |cx| cx.camera.follow(hero)).await?;
    game.step(1).await?;
    assert_at(game.bounds()[0].center(), CENTER + vec2(10.0, 0.0));
    assert_eq!(game.cx(|cx| cx.camera.position().x).await?, 1.0);
    assert_eq!(game.get::<Transform>(hero).await?.pos.x, 111.0);
    Ok(())
}
