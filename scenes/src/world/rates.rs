use hecs::Entity;

/// How many seconds the present frame or step lasts, for the scene and for each entity.
#[derive(Default)]
pub(crate) struct Rates {
    pub(crate) scene: f32,
    /// For the entities that a scale, an effect or an exception sets apart. It is indexed by slot, so
    /// that the loop of an `each` makes no call. Empty if there are none.
    odd: Vec<Option<f32>>,
    odd_slots: Vec<usize>,
}

/// The rates by value, which a loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct RatesView<'a> {
    scene: f32,
    odd: &'a [Option<f32>],
}

impl Rates {
    #[inline]
    pub(crate) fn of(&self, entity: Entity) -> f32 {
        self.view().of(entity)
    }

    #[inline]
    pub(super) fn view(&self) -> RatesView<'_> {
        RatesView { scene: self.scene, odd: &self.odd }
    }

    #[inline]
    pub(super) fn set(&mut self, scene: f32, odd: impl Iterator<Item = (Entity, f32)>) {
        self.scene = scene;
        self.odd_slots.drain(..).for_each(|slot| self.odd[slot] = None);
        for (entity, seconds) in odd {
            let slot = entity.id() as usize;
            self.odd.resize(self.odd.len().max(slot + 1), None);
            self.odd[slot] = Some(seconds);
            self.odd_slots.push(slot);
        }
        if self.odd_slots.is_empty() {
            self.odd.clear();
        }
    }

    /// For a new entity, which must not inherit the rate of the last one in its slot.
    #[inline]
    pub(super) fn reset(&mut self, entity: Entity) {
        if let Some(seconds) = self.odd.get_mut(entity.id() as usize) {
            *seconds = None;
        }
    }
}

impl RatesView<'_> {
    #[inline]
    pub(super) fn of(self, entity: Entity) -> f32 {
        self.odd.get(entity.id() as usize).copied().flatten().unwrap_or(self.scene)
    }
}
