//! The delta time of the scene, and of each entity whose time runs at another speed.

use hecs::Entity;

/// How many seconds the present frame or step lasts, for the scene and for each entity.
#[derive(Clone, Default)]
pub(crate) struct DeltaTimes {
    pub(crate) scene: f32,
    /// The delta time of each entity that has its own time scale, or that a time effect targets or
    /// exempts. It is indexed by slot, so that the loop of an `each` makes no call. It is empty if
    /// there is no such entity.
    overrides: Vec<Option<f32>>,
    /// The slots of `overrides` that are set, so that clearing them does not visit the rest.
    overridden_slots: Vec<usize>,
}

/// A borrowed copy of [`DeltaTimes`], which a loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct DeltaTimesView<'a> {
    scene: f32,
    overrides: &'a [Option<f32>],
}

impl DeltaTimes {
    #[inline]
    pub(crate) fn of(&self, entity: Entity) -> f32 {
        self.view().of(entity)
    }

    #[inline]
    pub(super) fn view(&self) -> DeltaTimesView<'_> {
        DeltaTimesView { scene: self.scene, overrides: &self.overrides }
    }

    #[inline]
    pub(super) fn set(&mut self, scene: f32, overrides: impl Iterator<Item = (Entity, f32)>) {
        self.scene = scene;
        self.overridden_slots.drain(..).for_each(|slot| self.overrides[slot] = None);
        for (entity, seconds) in overrides {
            let slot = entity.id() as usize;
            self.overrides.resize(self.overrides.len().max(slot + 1), None);
            self.overrides[slot] = Some(seconds);
            self.overridden_slots.push(slot);
        }
        if self.overridden_slots.is_empty() {
            self.overrides.clear();
        }
    }

    /// Clears a new entity's slot, so that it does not inherit the delta time of the slot's last
    /// entity.
    #[inline]
    pub(super) fn reset(&mut self, entity: Entity) {
        if let Some(seconds) = self.overrides.get_mut(entity.id() as usize) {
            *seconds = None;
        }
    }
}

impl DeltaTimesView<'_> {
    #[inline]
    pub(super) fn of(self, entity: Entity) -> f32 {
        // Testing this first keeps the usual case to one test that does not depend on the row.
        if branches::likely(self.overrides.is_empty()) {
            return self.scene;
        }
        self.overrides.get(entity.id() as usize).copied().flatten().unwrap_or(self.scene)
    }
}
