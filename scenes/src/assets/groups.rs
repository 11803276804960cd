//! Groups of assets and tasks that a scene waits for as one.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_protocol::{JobId, asset::AssetKey};
use serde::{Deserialize, Serialize};

/// Emitted on a scene when all of a [load group](crate::api::Cx::load_group) has ended, after the
/// events of its assets and tasks.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|level, _, group: &GroupLoaded| {
///         if !group.failed {
///             level.message = format!("Enter the {}", group.name);
///         }
///     });
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.load_group("crypt", |cx| {
///         cx.assets.texture("crypt/tiles.png");
///         cx.assets.shader("crypt/water.wgsl");
///     });
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "Enter the crypt");
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GroupLoaded {
    /// The group's name.
    pub name: String,
    /// Whether an asset failed, or a task panicked, was cancelled or was left out of a save.
    pub failed: bool,
}

/// The groups that have not ended, by name.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Groups(pub(crate) BTreeMap<String, Group>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Group {
    pub(crate) assets: BTreeSet<AssetKey>,
    /// The tasks whose results have not come.
    pub(crate) tasks: BTreeSet<JobId>,
    pub(crate) tasks_done: u32,
}

impl Groups {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a group may end with no task's result to bring the scene a frame.
    pub(super) fn needs_a_frame(&self) -> bool {
        self.0.values().any(|group| group.tasks.is_empty())
    }

    pub(crate) fn note_result(&mut self, task: JobId) {
        self.0.values_mut().for_each(|it| it.tasks_done += u32::from(it.tasks.remove(&task)));
    }
}
