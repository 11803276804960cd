//! The time effects that are running, indexed so that starting, ending or asking about one does not
//! visit the others.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use greenroom_protocol::Ticks;
use hecs::Entity;
use serde::{Deserialize, Serialize, Serializer};

use super::product::{RunningProduct, product};

/// Up to this many of the scene's factors are multiplied in turn, which is quicker than using their
/// running product, and gives just what `a * b` does.
const FEW: usize = 8;

/// A time effect, for releasing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EffectId(u64);

crate::util::impl_ignored!(EffectId);

const OLDEST: EffectId = EffectId(0);
const NEWEST: EffectId = EffectId(u64::MAX);

/// The entity that an effect is on, or None for the scene.
type Target = Option<Entity>;

#[derive(Default, Deserialize)]
#[serde(from = "Saved")]
pub(super) struct Effects {
    running: BTreeMap<EffectId, (Target, Effect)>,
    /// The effects that have a key.
    keyed: BTreeSet<(Target, String, EffectId)>,
    /// The factors that count: of the newest effect on each key, and of every effect without one.
    winners: BTreeMap<(Target, EffectId), f32>,
    /// Of the winners on the scene.
    scene_product: RunningProduct,
    /// Each live entity that an effect makes an exception for, with that effect.
    spared: BTreeSet<(Entity, EffectId)>,
    next_id: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Effect {
    pub(super) id: EffectId,
    pub(super) factor: f32,
    pub(super) key: Option<String>,
    pub(super) left: Option<Ticks>,
    /// As it was given, so some may have died since.
    pub(super) except: Vec<Entity>,
}

impl Effects {
    /// The product of the winners, for the scene or for one entity.
    pub(super) fn factor(&self, entity: Target) -> f32 {
        if self.is_empty() {
            return 1.0;
        }
        let multiply = |start, target| {
            let winners = self.winners.range(effects_of(target));
            let spares = |id| entity.is_some_and(|entity| self.spared.contains(&(entity, id)));
            winners.filter(|((_, id), _)| !spares(*id)).map(|(_, &it)| it).fold(start, product)
        };
        let scene = if self.scene_product.factors() <= FEW {
            multiply(1.0, None)
        } else {
            let exceptions = entity.into_iter().flat_map(|it| self.spared.range(effects_of(it)));
            let factors = exceptions.filter_map(|&(_, id)| self.winners.get(&(None, id)).copied());
            factors.fold(self.scene_product, RunningProduct::without).value()
        };
        if entity.is_some() { multiply(scene, entity) } else { scene }
    }

    /// Every entity that an effect names, some more than once.
    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        let targets = self.winners.keys().filter_map(|&(target, _)| target);
        targets.chain(self.spared.iter().map(|&(entity, _)| entity))
    }

    pub(super) fn contains(&self, id: EffectId) -> bool {
        self.running.contains_key(&id)
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    pub(super) fn new_id(&mut self) -> EffectId {
        let id = EffectId(self.next_id);
        self.next_id = id.0.wrapping_add(1);
        id
    }

    pub(super) fn start(&mut self, target: Target, effect: Effect) {
        let (id, key) = (effect.id, effect.key.clone());
        // An edited save can use an id twice.
        self.release(id);
        self.spared.extend(effect.except.iter().map(|&entity| (entity, id)));
        self.running.insert(id, (target, effect));
        let rival = key.as_ref().and_then(|key| self.newest(target, key));
        if rival < Some(id) {
            rival.into_iter().for_each(|masked| _ = self.remove_winner(target, masked));
            self.add_winner(id);
        }
        self.keyed.extend(key.map(|key| (target, key, id)));
    }

    pub(super) fn release(&mut self, id: EffectId) {
        let Some((target, effect)) = self.running.remove(&id) else { return };
        effect.except.iter().for_each(|&entity| _ = self.spared.remove(&(entity, id)));
        let had_won = self.remove_winner(target, id);
        if let Some(key) = effect.key {
            self.keyed.remove(&(target, key.clone(), id));
            if let Some(unmasked) = self.newest(target, &key).filter(|_| had_won) {
                self.add_winner(unmasked);
            }
        }
    }

    /// Masked effects age too.
    pub(super) fn age(&mut self, real: Ticks) {
        let mut ended = Vec::new();
        for (_, effect) in self.running.values_mut() {
            effect.left = effect.left.map(|left| left - real);
            ended.extend(effect.left.filter(|&left| left <= Ticks::ZERO).map(|_| effect.id));
        }
        ended.into_iter().for_each(|id| self.release(id));
    }

    pub(super) fn forget(&mut self, entity: Entity) {
        if self.is_empty() {
            return;
        }
        // A masked effect wins once the one above it is released, so this reaches them all.
        while let Some((&(_, id), _)) = self.winners.range(effects_of(Some(entity))).next() {
            self.release(id);
        }
        self.spared.extract_if(effects_of(entity), |_| true).for_each(drop);
    }

    fn newest(&self, target: Target, key: &str) -> Option<EffectId> {
        let (its_target, its_key, id) =
            self.keyed.range(..=(target, key.to_owned(), NEWEST)).next_back()?;
        (*its_target == target && its_key == key).then_some(*id)
    }

    fn add_winner(&mut self, id: EffectId) {
        let (target, Effect { factor, .. }) = self.running[&id];
        self.winners.insert((target, id), factor);
        if target.is_none() {
            self.scene_product = self.scene_product.with(factor);
        }
    }

    /// False if it was not one.
    fn remove_winner(&mut self, target: Target, id: EffectId) -> bool {
        let Some(factor) = self.winners.remove(&(target, id)) else { return false };
        if target.is_none() {
            self.scene_product = self.scene_product.without(factor);
        }
        true
    }
}

/// The part of an index that is about this target or entity.
fn effects_of<T: Copy>(it: T) -> RangeInclusive<(T, EffectId)> {
    (it, OLDEST)..=(it, NEWEST)
}

/// The effects without their indexes. Each list runs from the oldest to the newest.
#[derive(Default, Serialize, Deserialize)]
struct Saved {
    scene: Vec<Effect>,
    entities: BTreeMap<Entity, Vec<Effect>>,
    next_id: u64,
}

impl Serialize for Effects {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut saved = Saved { next_id: self.next_id, ..Saved::default() };
        for (&id, (target, effect)) in &self.running {
            let mut effect = effect.clone();
            effect.except.retain(|&entity| self.spared.contains(&(entity, id)));
            match *target {
                Some(entity) => saved.entities.entry(entity).or_default().push(effect),
                None => saved.scene.push(effect),
            }
        }
        saved.serialize(serializer)
    }
}

impl From<Saved> for Effects {
    fn from(Saved { scene, entities, next_id }: Saved) -> Self {
        let mut effects = Self { next_id, ..Self::default() };
        scene.into_iter().for_each(|effect| effects.start(None, effect));
        for (entity, own) in entities {
            own.into_iter().for_each(|effect| effects.start(Some(entity), effect));
        }
        effects
    }
}
