use std::collections::BTreeMap;

use hecs::Entity;

/// How many seconds the present frame or step lasts, for the scene and for each entity.
#[derive(Default)]
pub(crate) struct Rates {
    pub(crate) scene: f32,
    /// The entities that a scale, an effect or an exception sets apart.
    pub(crate) odd: BTreeMap<Entity, f32>,
}

impl Rates {
    #[inline]
    pub(crate) fn of(&self, entity: Entity) -> f32 {
        if self.odd.is_empty() { self.scene } else { self.look_up(entity) }
    }

    fn look_up(&self, entity: Entity) -> f32 {
        self.odd.get(&entity).copied().unwrap_or(self.scene)
    }
}
