//! Entity names: finding an entity by its name, and naming it in a fault.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::World;

/// A name for [`World::find`]. Faults about the entity show it too.
///
/// ```
#[doc = in_a_hook!()]
/// let gate = cx.world.spawn((Name::new("gate"), Transform::at(80.0, 40.0)));
/// assert_eq!(cx.world.find("gate"), Some(gate));
/// # });
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name(String);

impl Name {
    /// Makes a name. Several entities may have the same one.
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }

    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl World {
    /// The oldest live entity with this [`Name`].
    pub fn find(&self, name: &str) -> Option<Entity> {
        let named = self.iter::<&Name>().filter(|(_, own)| own.0 == name);
        named.map(|(entity, _)| entity).min_by_key(|&entity| self.spawn_order(entity))
    }

    /// Reports that one of the entity's components holds a value that cannot be used. `problem`
    /// continues a sentence that starts with the entity, as in "has no body".
    pub(crate) fn report(&self, entity: Entity, problem: &str) {
        self.outbox.bad_component(entity, format!("{} {problem}", self.describe(entity)));
    }

    /// How a fault's message refers to the entity: by its id, and by its name if it has one.
    pub(crate) fn describe(&self, entity: Entity) -> String {
        let name = self.get::<Name>(entity).map(|name| format!(" (\"{}\")", name.0));
        format!("entity {entity:?}{}", name.unwrap_or_default())
    }
}
