//! The lists of entities that are kept on tapes, in place of nulls in a save's tree.

use std::collections::BTreeMap;

use greenroom_protocol::value::{Json, Reader};

/// Each list, by the address of the null that stands for it.
#[derive(Default)]
pub(super) struct EntityLists<'a>(BTreeMap<*const Json, Reader<'a>>);

impl<'a> EntityLists<'a> {
    /// `list_of` gives the list of the scene at an index, unless that is in the tree.
    pub(super) fn of(save: &Json, list_of: impl Fn(usize) -> Option<Reader<'a>>) -> Self {
        let scenes = save["state"]["scenes"].as_array().into_iter().flatten().enumerate();
        let list = |(index, scene): (usize, &Json)| {
            Some((std::ptr::from_ref(scene.get("world")?.get("entities")?), list_of(index)?))
        };
        Self(scenes.filter_map(list).collect())
    }

    /// If this part of the tree stands for a list, a reader of that list's items.
    pub(super) fn items_at(&self, json: &Json) -> Option<Reader<'a>> {
        self.0.get(&std::ptr::from_ref(json)).filter(|_| json.is_null())?.items()
    }
}
