//! Waiting for several assets and tasks as one.

use std::collections::BTreeSet;

use greenroom_protocol::JobId;

use crate::{assets::GroupLoaded, cx::Cx};

impl Cx {
    /// Makes one group of the assets that `load` asks for and the tasks that it spawns, and returns
    /// what it returns. [`GroupLoaded`] comes when they have all ended. A name that is in use is
    /// added to.
    pub fn load_group<R>(&mut self, name: &str, load: impl FnOnce(&mut Self) -> R) -> R {
        let older: BTreeSet<JobId> = self.tasks.running().collect();
        let outer = self.assets.collected.replace(BTreeSet::new());
        let result = load(self);
        let assets = std::mem::replace(&mut self.assets.collected, outer).unwrap_or_default();
        self.assets.collected.iter_mut().for_each(|outer| outer.extend(assets.clone()));
        let group = self.assets.state.groups.0.entry(name.into()).or_default();
        group.assets.extend(assets);
        group.tasks.extend(self.tasks.running().filter(|task| !older.contains(task)));
        result
    }

    /// The fraction of a group's assets and tasks that have ended. It is 1 if there is no such group.
    pub fn group_progress(&self, name: &str) -> f32 {
        let Some(group) = self.assets.state.groups.0.get(name) else { return 1.0 };
        let left = group.assets.intersection(&self.assets.state.pending).count()
            + group.tasks.iter().filter(|&&task| self.tasks.is_running(task)).count();
        let all = group.assets.len() + group.tasks.len() + group.tasks_done as usize;
        1.0 - left as f32 / all.max(1) as f32
    }
}

pub(crate) fn finish_load_groups(cx: &mut Cx) {
    let names = cx.assets.state.groups.0.keys();
    for name in Vec::from_iter(names.filter(|name| cx.group_progress(name) == 1.0).cloned()) {
        let group = cx.assets.state.groups.0.remove(&name).unwrap_or_default();
        let failed =
            !group.tasks.is_empty() || group.assets.iter().any(|key| cx.assets.has_failed(key));
        cx.events.emit(GroupLoaded { name, failed });
    }
}
