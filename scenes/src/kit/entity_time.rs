//! An entity's effective time scale, which depends on both the world and the scene's time.

use hecs::Entity;

use crate::cx::Cx;

impl Cx {
    /// What real time is multiplied by for this entity: the game's scale, the scene's, the effects
    /// that reach it and its own scale. 0 while it is paused, and None once it is dead.
    pub fn effective_scale(&self, entity: Entity) -> Option<f32> {
        let own = self.world.time_scale(entity)?;
        Some(if self.world.is_paused(entity) { 0.0 } else { self.time.entity_scale(entity, own) })
    }
}
