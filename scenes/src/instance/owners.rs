use std::any::Any;

use crate::scene::{DynPlugin, DynScene, Owner};

/// The values of the scene and of its plugins. A handler is given the value of whichever wired it.
pub(super) struct HandlerOwners {
    pub(super) scene: Box<dyn DynScene>,
    pub(super) plugins: Vec<Box<dyn DynPlugin>>,
}

impl HandlerOwners {
    pub(super) fn value(&mut self, owner: Owner) -> &mut dyn Any {
        match owner {
            Owner::Scene => &mut *self.scene,
            Owner::Plugin(index) => self.plugins[index].value(),
        }
    }
}
