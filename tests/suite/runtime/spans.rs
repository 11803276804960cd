//! What a `tracing` subscriber is told.

use std::fmt::Debug;

use greenroom::prelude::*;
use tracing::{
    Dispatch, Event, Subscriber,
    field::{Field, Visit},
    span::{Attributes, Id},
};
use tracing_subscriber::{
    Layer,
    layer::{Context, SubscriberExt},
    registry,
    registry::LookupSpan,
};

use crate::{
    probes::*,
    support::{Log, Outcome, game},
};

/// Logs each span as `outer/inner field=value`, and each event as `LEVEL field=value`.
struct Recorder(Log);

impl Recorder {
    fn record(&self, mut line: String, fields: impl FnOnce(&mut dyn Visit)) {
        fields(&mut |field: &Field, value: &dyn Debug| line += &format!(" {field}={value:?}"));
        self.0.add(line.replace('"', ""));
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Recorder {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let spans = context.span_scope(id).unwrap().from_root();
        let path: Vec<_> = spans.map(|span| span.name()).collect();
        self.record(path.join("/"), |visitor| attributes.record(visitor));
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        self.record(event.metadata().level().to_string(), |visitor| event.record(visitor));
    }
}

/// Runs `play` on a new game, and returns the lines that a [`Recorder`] logged.
async fn traced(play: impl AsyncFnOnce(&mut ProbeGame) -> Outcome) -> Result<Vec<String>, Error> {
    // While there is only one subscriber, the first thread to reach a span decides for all threads
    // whether it is enabled, and that thread may belong to another test.
    let _second = Dispatch::new(registry());
    let log = Log::default();
    let _guard = tracing::subscriber::set_default(registry().with(Recorder(log.clone())));
    play(&mut ProbeGame::start(game().workers(2).collect_faults(), Level).await?).await?;
    Ok(log.take())
}

#[track_caller]
fn assert_once(lines: &[String], start: &str) {
    let count = lines.iter().filter(|line| line.starts_with(start)).count();
    assert_eq!(count, 1, "{start:?} in {lines:#?}");
}

#[tokio::test]
async fn a_frame_has_spans_for_each_tick_its_phases_and_the_requests() -> Outcome {
    let mut ids = Vec::new();
    let lines = traced(async |game| {
        game.in_level(|cx| {
            cx.world.spawn((Transform::default(), Body::dynamic(), Collider::circle(1.0)));
            cx.timers.after(0.0, Letter(1));
            cx.stack.send("level", Letter(2));
        })
        .await?;
        game.step_with("level", |cx| cx.stack.push(Menu)).await?;
        ids.extend(game.scenes().iter().map(|scene| scene.id));
        game.quit().await
    })
    .await?;

    assert_once(&lines, "frame number=1");
    assert_once(&lines, "frame/requests count=1");
    let phases =
        ["mail", "fixed_update", "fixed_update/physics", "update", "update/timers", "view"];
    for span in phases.map(|phase| format!("tick/{phase}")) {
        assert_once(&lines, &format!("{span} scene=level id={}", ids[0]));
    }
    for span in ["enter", "pause", "exit"] {
        assert_once(&lines, &format!("{span} scene=level id={}", ids[0]));
    }
    assert_once(&lines, &format!("enter scene=menu id={}", ids[1]));
    Ok(())
}

#[tokio::test]
async fn a_paused_scene_with_nothing_new_is_sent_nothing() -> Outcome {
    let lines = traced(async |game| {
        game.step_with("level", |cx| cx.stack.push(Menu)).await?;
        game.step(10).await
    })
    .await?;
    let later = lines.iter().skip_while(|line| *line != "frame number=2");
    let count = |start| later.clone().filter(|line| line.contains(start)).count();
    assert_eq!((count("scene=level"), count("tick scene=menu")), (0, 10));
    Ok(())
}

#[tokio::test]
async fn faults_warnings_and_the_games_own_lines_are_events() -> Outcome {
    let lines = traced(async |game| {
        game.step_with("level", |cx| cx.game.log("wave 2")).await?;
        game.step_with("level", |cx| cx.stack.stop("nobody")).await?;
        game.step_with("level", |cx| cx.stack.close()).await?;
        game.step(2).await
    })
    .await?;
    assert_once(&lines, "INFO message=wave 2 scene=level");
    assert_once(&lines, "ERROR message=scene level: cannot stop scene nobody");
    assert_once(&lines, "WARN message=the stack is empty");
    Ok(())
}

#[tokio::test]
async fn rendering_has_spans() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let lines = traced(async |game| game.screenshot(folder.path().join("shot.png")).await).await?;
    assert_once(&lines, "render/batch");
    assert_once(&lines, "render/read_back");
    Ok(())
}

#[tokio::test]
async fn a_paused_scenes_picture_and_one_that_stands_still_are_batched_once() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let lines = traced(async |game| {
        game.in_level(|cx| {
            let (at, shape) = (Transform::at(9.0, 9.0), Shape::circle(9.0));
            cx.world.spawn((at, shape, Body::dynamic(), Collider::circle(9.0)));
        })
        .await?;
        for frame in 0..6 {
            match frame {
                3 => game.step_with("level", |cx| cx.stack.push(Menu)).await?,
                _ => game.step(1).await?,
            }
            game.screenshot(folder.path().join("shot.png")).await?;
        }
        Ok(())
    })
    .await?;
    let shots = lines.split(|line| line == "render").skip(1);
    let batches = shots.map(|shot| shot.iter().filter(|it| it.starts_with("render/batch")).count());
    assert_eq!(batches.collect::<Vec<_>>(), [1, 1, 1, 2, 0, 0]);
    Ok(())
}
