//! Behaviours: components that have hooks and listeners of their own.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::harness::*;
use crate::support::{Outcome, assert_fails, game};

#[derive(Serialize, Deserialize)]
struct Wind(i32);

/// Lowers `spring` by one in each update, and destroys its entity at zero.
#[derive(Clone, Serialize, Deserialize)]
struct Toy {
    spring: i32,
}

impl Behaviour for Toy {
    fn wire(wire: &mut BehaviourWire<Self>) {
        wire.on(|toy, _, _, Wind(turns)| toy.spring += turns);
        wire.on_scene(|toy, _, _, Wind(turns)| toy.spring += 10 * turns);
    }

    fn added(&mut self, cx: &mut Cx, _: Entity) {
        cx.events.emit(note(format!("added with {}", self.spring)));
    }

    fn update(&mut self, cx: &mut Cx, me: Entity) {
        self.spring -= 1;
        if self.spring == 0 {
            cx.world.destroy(me);
        }
    }

    fn destroyed(&mut self, cx: &mut Cx, _: Entity) {
        cx.events.emit(note(format!("destroyed with {}", self.spring)));
    }
}

/// Destroys another entity, and removes itself from its own entity.
#[derive(Clone, Serialize, Deserialize)]
struct Trap(Entity);

impl Behaviour for Trap {
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        cx.world.destroy(self.0);
        cx.world.remove::<Self>(me);
    }
}

/// Counts its updates. In each one it adds or removes a component of the entity `moves`, which
/// moves that entity to another archetype table.
#[derive(Clone, Serialize, Deserialize)]
struct Shuffler {
    moves: Entity,
    updates: u32,
}

impl Behaviour for Shuffler {
    fn update(&mut self, cx: &mut Cx, _: Entity) {
        self.updates += 1;
        if cx.world.remove::<Wind>(self.moves).is_none() {
            cx.world.insert(self.moves, Wind(0));
        }
    }
}

/// Logs the dt that its `added` hook sees.
#[derive(Clone, Serialize, Deserialize)]
struct Heir;

impl Behaviour for Heir {
    fn added(&mut self, cx: &mut Cx, me: Entity) {
        cx.events.emit(note(format!("slot {} has {:.2}", me.id(), cx.time.dt())));
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Toys;

impl Plugin for Toys {
    fn wire(wire: &mut Wire<Self>) {
        wire.behaviour::<Toy>();
        wire.behaviour::<Trap>();
        wire.behaviour::<Heir>();
        wire.behaviour::<Shuffler>();
    }
}

async fn game_with_toys() -> Result<Harness, Error> {
    Harness::start(game().plugin(Toys)).await
}

#[tokio::test]
async fn a_behaviour_keeps_its_state_from_added_to_destroyed() -> Outcome {
    let mut game = game_with_toys().await?;
    game.spawn("toy", (Toy { spring: 2 },)).await?;
    assert_eq!(game.take_log(), ["added with 2"]);
    assert_eq!(game.run_tenths(3).await?, ["", "destroyed with 0", ""]);
    Ok(())
}

#[tokio::test]
async fn a_behaviour_given_later_is_added_once() -> Outcome {
    let mut game = game_with_toys().await?;
    let old = game.spawn("old", ()).await?;
    game.cx(move |cx| {
        let new = cx.world.spawn(());
        cx.world.insert(new, Toy { spring: 1 });
        cx.world.insert(old, Toy { spring: 2 });
    })
    .await?;
    game.cx(move |cx| cx.world.insert(old, Toy { spring: 3 })).await?;
    assert_eq!(game.take_log(), ["added with 1", "added with 2"]);
    Ok(())
}

#[tokio::test]
async fn a_tuple_is_inserted_as_its_components_would_be() -> Outcome {
    let mut game = game_with_toys().await?;
    let old = game.spawn("old", ()).await?;
    for spring in [2, 3] {
        game.cx(move |cx| cx.world.insert_all(old, (Wind(spring), Toy { spring }))).await?;
    }
    assert_eq!(game.take_log(), ["added with 2"]);
    assert_eq!(game.cx(move |cx| cx.world.get::<Wind>(old).map(|it| it.0)).await?, Some(3));
    assert_fails(
        game.cx(move |cx| cx.world.insert_all(old, (Wind(1), Wind(2)))).await,
        &["Wind", "twice"],
    );
    Ok(())
}

#[tokio::test]
async fn a_behaviour_hears_its_own_entity_its_scene_and_mail() -> Outcome {
    let mut game = game_with_toys().await?;
    let one = game.spawn("one", (Toy { spring: 0 },)).await?;
    let two = game.spawn("two", (Toy { spring: 0 },)).await?;
    game.cx(move |cx| {
        cx.events.emit_on(one, Wind(1));
        cx.events.emit(Wind(2));
        cx.stack.push(Menu);
    })
    .await?;
    game.with(|_: &mut Menu, cx| cx.stack.send("lab", Wind(30))).await?;
    game.step(1).await?;
    assert_eq!(
        (game.get::<Toy>(one).await?.spring, game.get::<Toy>(two).await?.spring),
        (321, 320)
    );
    Ok(())
}

#[tokio::test]
async fn a_behaviour_can_remove_itself_and_stop_a_later_entitys_update() -> Outcome {
    let mut game = game_with_toys().await?;
    let mouse = game.spawn("mouse", (Toy { spring: 5 },)).await?;
    let trap = game.spawn("trap", (Trap(mouse),)).await?;
    game.cx(move |cx| cx.world.set_parent(mouse, trap)).await?;
    assert_eq!(game.run_frame(0.1).await?, ["added with 5", "destroyed with 5"]);
    game.cx(move |cx| assert!(cx.world.is_alive(trap) && !cx.world.has::<Trap>(trap))).await
}

#[tokio::test]
async fn behaviours_keep_their_own_state_while_hooks_move_them_between_tables() -> Outcome {
    let mut game = game_with_toys().await?;
    let all: Vec<_> = game.cx(|cx| (0..7).map(|_| cx.world.spawn(())).collect()).await?;
    // Some shufflers move their own entity, some one that has already been updated, and some one
    // that has not.
    let moved = [0, 4, 0, 3, 6, 1, 2].map(|index| all[index]);
    for ((&entity, moves), updates) in all.iter().zip(moved).zip((0..).step_by(100)) {
        game.cx(move |cx| cx.world.insert(entity, Shuffler { moves, updates })).await?;
    }
    game.step(5).await?;
    for ((&entity, moves), updates) in all.iter().zip(moved).zip((5..).step_by(100)) {
        let shuffler = game.get::<Shuffler>(entity).await?;
        assert_eq!((shuffler.moves, shuffler.updates), (moves, updates));
    }
    Ok(())
}

#[tokio::test]
async fn one_born_in_a_slot_that_was_freed_in_this_frame_has_the_scenes_dt() -> Outcome {
    let mut game = game_with_toys().await?;
    let old = game.spawn("old", ()).await?;
    game.cx(move |cx| {
        cx.world.set_time_scale(old, 3.0);
        cx.timers.call_after(0.01, move |cx| cx.world.destroy(old));
        cx.timers.call_after(0.02, |cx| cx.world.spawn((Heir,)));
    })
    .await?;
    assert_eq!(game.run_frame(0.1).await?, [format!("slot {} has 0.10", old.id())]);
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Shop;

impl Scene for Shop {
    const NAME: &str = "shop";

    fn wire(wire: &mut Wire<Self>) {
        wire.behaviour::<Toy>();
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Toy { spring: 5 },));
    }
}

#[tokio::test]
async fn one_spawned_in_enter_is_updated_once_in_the_first_frame_however_often_wired() -> Outcome {
    let mut game = game().plugin(Toys).headless(Shop).await?;
    let spring = |_: &mut Shop, cx: &mut Cx| cx.world.iter::<&Toy>().next().unwrap().1.spring;
    assert_eq!(game.with(spring).await?, 5);
    game.step(1).await?;
    assert_eq!(game.with(spring).await?, 4);
    Ok(())
}
