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

/// A scene with at most this many active factors has them multiplied one by one. That is quicker
/// than using their [`RunningProduct`], and gives exactly what `a * b` does.
const MAX_DIRECT_FACTORS: usize = 8;

/// The id of a time effect, to pass to [`Time::release`](super::Time::release).
///
/// ```
#[doc = in_a_hook!()]
/// let aiming: EffectId = cx.time.scale_by(0.2);
/// assert!(cx.time.is_running(aiming));
///
/// // When the player lets go:
/// cx.time.release(aiming);
/// assert!(!cx.time.is_running(aiming));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EffectId(u64);

crate::util::impl_ignored!(EffectId);

const OLDEST: EffectId = EffectId(0);
const NEWEST: EffectId = EffectId(u64::MAX);

/// The entity that an effect is on, or None for the scene.
type Target = Option<Entity>;

#[derive(Clone, Default, Deserialize)]
#[serde(from = "SavedEffects")]
pub(super) struct Effects {
    running: BTreeMap<EffectId, (Target, Effect)>,
    /// The effects that have a key. Among those with the same target and key, the newest masks the
    /// rest.
    keyed: BTreeSet<(Target, String, EffectId)>,
    /// The factors of the effects that are not masked: the newest on each key, and every effect
    /// without a key.
    active_factors: BTreeMap<(Target, EffectId), f32>,
    /// The product of the active factors whose target is the scene.
    scene_product: RunningProduct,
    /// Each live entity that an effect makes an exception for, with that effect.
    exemptions: BTreeSet<(Entity, EffectId)>,
    next_id: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Effect {
    pub(super) id: EffectId,
    pub(super) factor: f32,
    pub(super) key: Option<String>,
    /// The real time until the effect ends, or `None` if it lasts until it is released.
    #[serde(rename = "left")]
    pub(super) remaining: Option<Ticks>,
    /// The entities that the effect does not apply to, as the game gave them. Some may have died
    /// since.
    pub(super) except: Vec<Entity>,
}

impl Effects {
    /// The product of the active factors that apply to the scene, or to one entity.
    pub(super) fn factor(&self, entity: Target) -> f32 {
        if self.is_empty() {
            return 1.0;
        }
        let multiply = |start, target| {
            let active_factors = self.active_factors.range(effects_of(target));
            let exempts = |id| entity.is_some_and(|entity| self.exemptions.contains(&(entity, id)));
            active_factors
                .filter(|((_, id), _)| !exempts(*id))
                .map(|(_, &it)| it)
                .fold(start, product)
        };
        let scene = if self.scene_product.factors() <= MAX_DIRECT_FACTORS {
            multiply(1.0, None)
        } else {
            let exceptions =
                entity.into_iter().flat_map(|it| self.exemptions.range(effects_of(it)));
            let factors =
                exceptions.filter_map(|&(_, id)| self.active_factors.get(&(None, id)).copied());
            factors.fold(self.scene_product, RunningProduct::without).value()
        };
        if entity.is_some() { multiply(scene, entity) } else { scene }
    }

    /// Every entity that an effect names, some more than once.
    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        let targets = self.active_factors.keys().filter_map(|&(target, _)| target);
        targets.chain(self.exemptions.iter().map(|&(entity, _)| entity))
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
        self.exemptions.extend(effect.except.iter().map(|&entity| (entity, id)));
        self.running.insert(id, (target, effect));
        let newest_on_key = key.as_ref().and_then(|key| self.newest(target, key));
        if newest_on_key < Some(id) {
            newest_on_key.into_iter().for_each(|masked| _ = self.deactivate(target, masked));
            self.activate(id);
        }
        self.keyed.extend(key.map(|key| (target, key, id)));
    }

    pub(super) fn release(&mut self, id: EffectId) {
        let Some((target, effect)) = self.running.remove(&id) else { return };
        effect.except.iter().for_each(|&entity| _ = self.exemptions.remove(&(entity, id)));
        let was_active = self.deactivate(target, id);
        if let Some(key) = effect.key {
            self.keyed.remove(&(target, key.clone(), id));
            if let Some(unmasked) = self.newest(target, &key).filter(|_| was_active) {
                self.activate(unmasked);
            }
        }
    }

    /// Counts down every timed effect, masked or not, and releases those that end.
    pub(super) fn age(&mut self, real: Ticks) {
        let mut ended = Vec::new();
        for (_, effect) in self.running.values_mut() {
            effect.remaining = effect.remaining.map(|remaining| remaining - real);
            ended.extend(
                effect.remaining.filter(|&remaining| remaining <= Ticks::ZERO).map(|_| effect.id),
            );
        }
        ended.into_iter().for_each(|id| self.release(id));
    }

    /// Releases the effects on a destroyed entity, and drops its exemptions.
    pub(super) fn forget(&mut self, entity: Entity) {
        if self.is_empty() {
            return;
        }
        // A masked effect becomes active once the newer one is released, so this loop reaches them
        // all.
        while let Some((&(_, id), _)) = self.active_factors.range(effects_of(Some(entity))).next() {
            self.release(id);
        }
        self.exemptions.extract_if(effects_of(entity), |_| true).for_each(drop);
    }

    fn newest(&self, target: Target, key: &str) -> Option<EffectId> {
        let (found_target, found_key, id) =
            self.keyed.range(..=(target, key.to_owned(), NEWEST)).next_back()?;
        (*found_target == target && found_key == key).then_some(*id)
    }

    fn activate(&mut self, id: EffectId) {
        let (target, Effect { factor, .. }) = self.running[&id];
        self.active_factors.insert((target, id), factor);
        if target.is_none() {
            self.scene_product = self.scene_product.with(factor);
        }
    }

    /// Returns whether the effect was active.
    fn deactivate(&mut self, target: Target, id: EffectId) -> bool {
        let Some(factor) = self.active_factors.remove(&(target, id)) else { return false };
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

/// The saved form of [`Effects`], without the indexes. Each list runs from the oldest to the
/// newest.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Saved")]
struct SavedEffects {
    scene: Vec<Effect>,
    entities: BTreeMap<Entity, Vec<Effect>>,
    next_id: u64,
}

impl Serialize for Effects {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut saved = SavedEffects { next_id: self.next_id, ..SavedEffects::default() };
        for (&id, (target, effect)) in &self.running {
            let mut effect = effect.clone();
            effect.except.retain(|&entity| self.exemptions.contains(&(entity, id)));
            match *target {
                Some(entity) => saved.entities.entry(entity).or_default().push(effect),
                None => saved.scene.push(effect),
            }
        }
        saved.serialize(serializer)
    }
}

impl From<SavedEffects> for Effects {
    fn from(SavedEffects { scene, entities, next_id }: SavedEffects) -> Self {
        let mut effects = Self { next_id, ..Self::default() };
        scene.into_iter().for_each(|effect| effects.start(None, effect));
        for (entity, own) in entities {
            own.into_iter().for_each(|effect| effects.start(Some(entity), effect));
        }
        effects
    }
}
