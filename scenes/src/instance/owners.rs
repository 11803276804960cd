use std::any::Any;

use crate::scene::{Owner, PluginObject, SceneObject};

/// The values that handlers belong to.
pub(super) struct HandlerOwners {
    pub(super) scene: Box<dyn SceneObject>,
    pub(super) plugins: Vec<Box<dyn PluginObject>>,
}

impl HandlerOwners {
    pub(super) fn value(&mut self, owner: Owner) -> &mut dyn Any {
        match owner {
            Owner::Scene => &mut *self.scene,
            Owner::Plugin(index) => self.plugins[index].value(),
        }
    }
}
