//! The hooks of a load, and the timeline that it abandons.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::helpers::{InLevel, Level, Points, assert_one_line, level, level_game, outcomes};
use crate::support::{Outcome, assert_fails};

/// Records the hooks that run. `hooks` is not saved, so it shows only what has run since the scene
/// was made or loaded.
#[derive(Default, Serialize, Deserialize)]
struct Stage {
    #[serde(skip)]
    hooks: Vec<String>,
    collapses: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Prop;
#[derive(Serialize, Deserialize)]
struct Cue(String);

impl Behaviour for Prop {
    fn added(&mut self, cx: &mut Cx, _: Entity) {
        cx.events.emit(Cue("prop added".into()));
    }

    fn restored(&mut self, cx: &mut Cx, _: Entity) {
        cx.events.emit(Cue("prop restored".into()));
    }
}

impl Scene for Stage {
    const NAME: &str = "stage";
    const POLICY: Policy = Policy::ALONGSIDE;

    fn wire(wire: &mut Wire<Self>) {
        wire.behaviour::<Prop>();
        wire.on(|stage, _, cue: &Cue| stage.hooks.push(cue.0.clone()));
        wire.on_entity(|stage, _, _, _: &Added| stage.hooks.push("Added".into()));
    }

    fn enter(&mut self, cx: &mut Cx) {
        self.hooks.push("enter".into());
        cx.world.spawn((Prop,));
    }

    fn restored(&mut self, cx: &mut Cx) {
        self.hooks.push(format!("restored with {} prop", cx.world.count::<Prop>()));
        cx.stack.send("level", Points(5));
        cx.saves.set_data("restored", &true);
        assert!(!self.collapses, "the stage collapses");
    }

    fn exit(&mut self, cx: &mut Cx, exit: &Exit) {
        cx.saves.set_data("exit", &format!("{:?}", exit.reason));
        cx.stack.send("level", Points(1000));
    }
}

async fn level_with_stage() -> Result<Headless, Error> {
    let mut game = level_game().scene::<Stage>().headless(Level::default()).await?;
    game.cx(|cx| cx.stack.push(Stage::default())).await?;
    Ok(game)
}

#[tokio::test]
async fn restored_runs_in_place_of_enter_and_added() -> Outcome {
    let mut game = level_with_stage().await?;
    game.save("quick").await?;
    game.load("quick").await?;
    game.step(2).await?;
    let hooks = game.with(|stage: &mut Stage, _| stage.hooks.clone()).await?;
    assert_eq!(hooks, ["restored with 1 prop", "prop restored"]);
    assert_eq!(game.data("exit")?, Some("Load".to_owned()));
    assert_eq!(game.score().await?, 5, "mail from `restored` arrives, and none from `exit`");
    Ok(())
}

#[tokio::test]
async fn a_panic_while_restoring_leaves_the_game_untouched_and_drops_every_request() -> Outcome {
    let mut game = level_with_stage().await?;
    game.cx(|cx| cx.stack.push(Stage { collapses: true, ..Stage::default() })).await?;
    game.save("quick").await?;
    game.step(5).await?;
    let before = game.state_hash().await?;
    assert_fails(game.load("quick").await, &["\"stage\"", "the stage collapses", file!()]);
    assert_eq!(game.state_hash().await?, before);

    game.cx(|cx| cx.saves.load("quick")).await?;
    assert_one_line(&outcomes(&mut game).await?, &["failed quick", "the stage collapses"]);
    assert_eq!(game.stack(), ["level", "stage", "stage"]);
    assert_eq!(game.score().await?, 0);
    assert!(!game.has_data("restored") && !game.has_data("exit"));
    Ok(())
}

fn start_everything(cx: &mut Cx) {
    cx.timers.after(0.1, Points(1));
    cx.timers.call_every_frame(|cx| cx.events.emit(Points(10)));
    cx.stack.send("level", Points(100));
    cx.stack.broadcast(Points(1000));
}

#[tokio::test]
async fn nothing_arrives_from_the_timeline_that_a_load_abandons() -> Outcome {
    let mut game = level().await?;
    game.save("quick").await?;
    game.cx(start_everything).await?;
    game.cx(|cx| cx.saves.save("other")).await?;
    game.load("quick").await?;
    game.step(20).await?;
    assert_eq!((game.score().await?, outcomes(&mut game).await?), (0, vec![]));
    assert!(game.has_save("other"));

    game.cx(start_everything).await?;
    game.cx(|cx| [cx.saves.export("other"), cx.saves.load("quick"), cx.saves.delete("other")])
        .await?;
    game.step(20).await?;
    assert_eq!(outcomes(&mut game).await?, ["loaded quick"]);
    assert_eq!(game.score().await?, 0);
    Ok(())
}
