//! Checks random time effects against a model that keeps them in a plain list.

use greenroom::prelude::*;
use proptest::{collection::vec, option, prelude::*, sample::select};

use super::harness::*;
use crate::support::{Outcome, block_on, seeded};

const ENTITIES: usize = 3;

/// Times are hundredths of a second, and factors are powers of two, so every product is exact.
#[derive(Clone, Copy, Debug)]
struct Effect {
    factor: f32,
    key: Option<&'static str>,
    left: Option<u8>,
    except: Option<usize>,
    only: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Start(Effect),
    Release(usize),
    ScaleScene(f32),
    ScaleEntity(usize, f32),
    Respawn(usize),
    PauseGame(bool),
    Frame(u8),
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let factor = || select(&[0.0_f32, 0.25, 0.5, 0.5, 2.0, 2.0][..]);
    let entity = || option::weighted(0.3, 0..ENTITIES);
    let key = option::of(select(&["a", "b"][..]));
    let effect = (factor(), key, option::weighted(0.8, 1..30_u8), entity(), entity())
        .prop_map(|(factor, key, left, except, only)| Effect { factor, key, left, except, only });
    let action = prop_oneof![
        5 => effect.prop_map(Action::Start),
        3 => (0..12_usize).prop_map(Action::Release),
        1 => factor().prop_map(Action::ScaleScene),
        1 => (0..ENTITIES, factor()).prop_map(|(entity, scale)| Action::ScaleEntity(entity, scale)),
        1 => (0..ENTITIES).prop_map(Action::Respawn),
        1 => proptest::bool::weighted(0.3).prop_map(Action::PauseGame),
        6 => (0..15_u8).prop_map(Action::Frame),
    ];
    vec(action, 1..50)
}

struct Model {
    /// Every effect that was started, in order. An effect that has ended is `None`.
    effects: Vec<Option<Effect>>,
    scene_scale: f32,
    own_scales: [f32; ENTITIES],
    paused: bool,
}

impl Model {
    fn apply(&mut self, action: Action) {
        match action {
            Action::Start(effect) => self.effects.push(Some(effect)),
            Action::Release(index) => _ = self.effects.get_mut(index).map(Option::take),
            Action::ScaleScene(scale) => self.scene_scale = scale,
            Action::ScaleEntity(entity, scale) => self.own_scales[entity] = scale,
            Action::PauseGame(paused) => self.paused = paused,
            Action::Respawn(entity) => {
                self.own_scales[entity] = 1.0;
                self.end_where(|effect| {
                    effect.except.take_if(|spared| *spared == entity);
                    effect.only == Some(entity)
                });
            }
            Action::Frame(_) if self.paused => {}
            Action::Frame(length) => self.end_where(|effect| {
                effect.left = effect.left.map(|left| left.saturating_sub(length.min(10)));
                effect.left == Some(0)
            }),
        }
    }

    fn end_where(&mut self, ends: impl Fn(&mut Effect) -> bool) {
        self.effects.iter_mut().for_each(|effect| _ = effect.take_if(&ends));
    }

    fn scale(&self, entity: Option<usize>) -> f32 {
        let mut scale = self.scene_scale * entity.map_or(1.0, |entity| self.own_scales[entity]);
        let mut taken = Vec::new();
        for effect in self.effects.iter().rev().flatten() {
            let wins = effect.key.is_none() || !taken.contains(&(effect.only, effect.key));
            taken.push((effect.only, effect.key));
            let reaches = effect.only.is_none() || effect.only == entity;
            if wins && reaches && (entity.is_none() || effect.except != entity) {
                scale *= effect.factor;
            }
        }
        scale
    }
}

#[derive(Clone)]
struct Ids {
    entities: [Entity; ENTITIES],
    effects: Vec<EffectId>,
}

fn spawn(cx: &mut Cx) -> Entity {
    cx.world.spawn((Stopwatch::default(),))
}

fn perform(cx: &mut Cx, action: Action, mut ids: Ids) -> Ids {
    match action {
        Action::Start(Effect { factor, key, left, except, only }) => {
            let mut new = cx.time.effect();
            new = key.into_iter().fold(new, |new, key| new.key(key));
            new = left.into_iter().fold(new, |new, left| new.lasting(f32::from(left) / 100.0));
            new = except.into_iter().fold(new, |new, index| new.except(ids.entities[index]));
            new = only.into_iter().fold(new, |new, index| new.only(ids.entities[index]));
            ids.effects.push(new.scale_by(factor));
        }
        Action::Release(index) => _ = ids.effects.get(index).map(|&id| cx.time.release(id)),
        Action::ScaleScene(scale) => cx.time.set_scale(scale),
        Action::ScaleEntity(index, scale) => cx.world.set_time_scale(ids.entities[index], scale),
        Action::PauseGame(paused) => cx.game.set_paused(paused),
        Action::Respawn(index) => {
            cx.world.destroy(ids.entities[index]);
            ids.entities[index] = spawn(cx);
        }
        Action::Frame(_) => {}
    }
    ids
}

async fn check_against_model(actions: Vec<Action>) -> Outcome {
    let mut game = Harness::new().await?;
    let entities = game.cx(|cx| std::array::from_fn(|_| spawn(cx))).await?;
    let mut ids = Ids { entities, effects: Vec::new() };
    let mut model =
        Model { effects: Vec::new(), scene_scale: 1.0, own_scales: [1.0; ENTITIES], paused: false };
    for action in actions {
        model.apply(action);
        ids = game.cx(move |cx| perform(cx, action, ids)).await?;
        if let Action::Frame(length) = action {
            game.run_frame(f32::from(length) / 100.0).await?;
            for (index, &entity) in ids.entities.iter().enumerate().filter(|_| !model.paused) {
                let dt = f32::from(length.min(10)) / 100.0 * model.scale(Some(index));
                assert_close(game.get::<Stopwatch>(entity).await?.frame, dt.into());
            }
        }
        let Ids { entities, effects } = ids.clone();
        let read_state = move |cx: &mut Cx| {
            let active: Vec<_> = effects.iter().map(|&id| cx.time.is_running(id)).collect();
            (cx.time.effective_scale(), entities.map(|id| cx.effective_scale(id)), active)
        };
        let scales = std::array::from_fn(|index| Some(model.scale(Some(index))));
        let active = model.effects.iter().map(Option::is_some).collect();
        assert_eq!(game.cx(read_state).await?, (model.scale(None), scales, active));
    }
    Ok(())
}

#[test]
fn any_mix_of_effects_gives_the_scales_of_a_plain_list() {
    seeded(150).run(&actions(), |actions| Ok(block_on(check_against_model(actions))?)).unwrap();
}
