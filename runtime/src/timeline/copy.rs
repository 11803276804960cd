//! A timeline as a snapshot holds it, and what joins a restored timeline to the present.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, MutexGuard},
};

use greenroom_protocol::{JobId, Request, SceneId, asset::AssetKey, fault, sound::SoundRequest};

use super::{
    Timeline,
    deferred_queue::Blocker,
    entry::SceneEntry,
    request::PendingRequest,
    request_copy::{RequestFactory, factory_of},
};
use crate::executor::{ActorId, SceneRef};
use crate::sync::lock;

/// Which scenes a snapshot holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    All,
    /// Those whose `REWOUND` is true. The others have an entry, which keeps their effect on the
    /// stack and on input while frames are played again, and which is sent no message.
    Rewound,
}

impl Scope {
    pub(crate) fn holds(self, scene: &SceneEntry) -> bool {
        self == Self::All || scene.scene_type.rewound
    }
}

/// Each entry in its scope has its scene's snapshot.
pub(crate) struct TimelineCopy {
    /// It has no deferred requests. The lock lets threads share it, and is never contended.
    timeline: Mutex<Timeline>,
    requests: Vec<RequestCopy>,
    pub(crate) scope: Scope,
}

struct RequestCopy {
    blocker: Blocker,
    sender: SceneRef,
    make: RequestFactory,
    waited_for_swap: bool,
    wait_order: Option<u64>,
}

/// What is outside the game and was set going by a timeline.
pub(crate) struct OutsideWork {
    tasks: BTreeSet<(SceneId, JobId)>,
    loading: BTreeSet<AssetKey>,
    sound: Arc<greenroom_protocol::sound::SoundState>,
}

/// How [`OutsideWork`] has to change to fit another timeline.
pub(crate) struct WorkChanges {
    pub(crate) tasks_to_abort: Vec<(SceneId, JobId)>,
    pub(crate) assets_to_load: Vec<AssetKey>,
    pub(crate) sounds: Vec<SoundRequest>,
    /// Whether a scene was given a task's result.
    pub(crate) has_results: bool,
}

impl TimelineCopy {
    pub(crate) fn timeline(&self) -> MutexGuard<'_, Timeline> {
        lock(&self.timeline)
    }

    /// Makes a timeline whose entries still name the actors that they had then.
    pub(crate) fn to_timeline(&self) -> Result<Timeline, String> {
        let mut timeline = self.timeline().copy_without_requests();
        for &RequestCopy { blocker, sender, ref make, waited_for_swap, wait_order } in
            &self.requests
        {
            let request =
                make().map_err(|why| format!("a scene that waits to start has {why}."))?;
            let pending = PendingRequest { sender, request, waited_for_swap, wait_order };
            timeline.deferred.queue.push((blocker, pending));
        }
        timeline.state.has_changed = true;
        Ok(timeline)
    }

    /// Fails if it could not be restored exactly, because it holds code that has run since, or a
    /// task that has been stopped. The error is whole sentences.
    pub(crate) fn check_restorable(&self, present: &Timeline) -> Result<(), String> {
        for scene in self.timeline().scenes().filter(|it| self.scope.holds(it)) {
            scene.snapshot().map_or(Ok(()), |it| it.check_closures())?;
            if let Some(site) =
                scene.tasks.first_stopped(present.scene(scene.id).map(|it| &it.tasks))
            {
                return Err(format!(
                    "a task at {} in scene \"{}\" was running then, and has been stopped since.",
                    fault::format_location(site),
                    scene.name()
                ));
            }
        }
        Ok(())
    }

    /// Fails if it holds code that has run since. Tasks do not matter to one who only looks.
    pub(crate) fn check_closures(&self) -> Result<(), String> {
        let timeline = self.timeline();
        let scenes = timeline.scenes().filter(|it| self.scope.holds(it));
        scenes.filter_map(SceneEntry::snapshot).try_for_each(|it| it.check_closures())
    }

    pub(crate) fn has_closures(&self) -> bool {
        let timeline = self.timeline();
        let mut scenes = timeline.scenes().filter(|it| self.scope.holds(it));
        scenes.any(|it| it.snapshot().is_some_and(|it| it.has_closures()))
    }
}

/// Every scene, whether in the stack or waiting for a swap.
impl Timeline {
    pub(crate) fn scenes(&self) -> impl Iterator<Item = &SceneEntry> {
        self.stack.iter().chain(self.incoming())
    }

    pub(crate) fn scene(&self, id: SceneId) -> Option<&SceneEntry> {
        let listed = self.stack.index_of(id).map(|index| &self.stack[index]);
        listed.or(self.incoming().filter(|it| it.id == id))
    }

    pub(crate) fn update_scene(&mut self, id: SceneId, edit: impl FnOnce(&mut SceneEntry)) {
        match self.stack.index_of(id) {
            Some(index) => self.stack.update(index, edit),
            None => self.incoming_mut().filter(|it| it.id == id).map_or((), edit),
        }
    }

    pub(crate) fn set_actor(&mut self, id: SceneId, actor: ActorId) {
        self.update_scene(id, |scene| scene.actor = actor);
    }

    fn update_scenes(&mut self, mut edit: impl FnMut(&mut SceneEntry)) {
        (0..self.stack.len()).for_each(|index| self.stack.update(index, &mut edit));
        self.incoming_mut().map(edit);
    }
}

/// Copying.
impl Timeline {
    /// Each scene in `scope` must have its snapshot. The error is a whole sentence.
    pub(crate) fn copy(&mut self, scope: Scope) -> Result<TimelineCopy, String> {
        let mut requests = Vec::new();
        for (blocker, pending) in &mut self.deferred.queue {
            let make = factory_of(&mut pending.request)
                .map_err(|why| format!("a scene that waits to start cannot be written: {why}."))?;
            let PendingRequest { sender, waited_for_swap, wait_order, .. } = *pending;
            requests.push(RequestCopy {
                blocker: *blocker,
                sender,
                make,
                waited_for_swap,
                wait_order,
            });
        }
        let mut timeline = self.copy_without_requests();
        timeline.update_scenes(|scene| {
            if scope.holds(scene) {
                scene.forget_picture();
            }
        });
        Ok(TimelineCopy { timeline: Mutex::new(timeline), requests, scope })
    }

    fn copy_without_requests(&self) -> Self {
        Self {
            settings: self.settings.clone(),
            state: self.state.clone(),
            stack: self.stack.clone(),
            transition: self.transition.clone(),
            deferred: self.deferred.copy_without_requests(),
            store_queue: self.store_queue.clone(),
            ui: self.ui.clone(),
            announcements: self.announcements.clone(),
            failed_starts: self.failed_starts.clone(),
            facts: self.facts.clone(),
        }
    }
}

/// Joining a restored timeline to the present.
impl Timeline {
    pub(crate) fn outside_work(&self) -> OutsideWork {
        let tasks = self.scenes().flat_map(|it| it.tasks.running().map(|task| (it.id, task)));
        let loading = self.state.assets.iter().filter(|(_, result)| result.is_none());
        OutsideWork {
            tasks: tasks.collect(),
            loading: loading.map(|(key, _)| key.clone()).collect(),
            sound: self.state.sound.clone(),
        }
    }

    /// Gives each scene the results of its tasks that have finished since this timeline's time, and
    /// returns what else has to be done about the work that is under way.
    pub(crate) fn take_over_work(&mut self, under_way: &OutsideWork) -> WorkChanges {
        let mut has_results = false;
        self.update_scenes(|scene| has_results |= scene.tasks.catch_up());
        let wanted = self.outside_work();
        WorkChanges {
            tasks_to_abort: under_way.tasks.difference(&wanted.tasks).copied().collect(),
            assets_to_load: wanted.loading.difference(&under_way.loading).cloned().collect(),
            sounds: self.state.requests_to_change_loops(&under_way.sound),
            has_results,
        }
    }

    /// Keeps these assets of `present`, which the scenes that are not rewound go on using.
    pub(crate) fn keep_assets(&mut self, present: &Self, keys: &BTreeSet<AssetKey>) {
        keys.iter().for_each(|key| self.state.copy_asset(&present.state, key));
    }

    /// Takes out the saves, loads and deletions that wait for a transition, and whose scenes are not
    /// rewound. Each must happen once, wherever the game goes.
    pub(crate) fn take_lasting_requests(&mut self) -> Vec<PendingRequest> {
        let is_lasting =
            |it: &PendingRequest| !it.sender.is_rewound && matches!(it.request, Request::Store(..));
        let blockers = [Blocker::Swap, Blocker::TransitionEnd].into_iter();
        blockers.flat_map(|it| self.deferred.extract(it, is_lasting)).collect()
    }

    /// Replaces the scenes that are not rewound with those of `present`. One that was running then
    /// keeps its place, and a newer one goes on top. Returns the actor of one that was still waiting
    /// for a swap, and so has no place.
    pub(crate) fn keep_unrewound_scenes(&mut self, present: &Self) -> Option<ActorId> {
        let is_kept = |scene: &&SceneEntry| !scene.scene_type.rewound;
        let own = Vec::from_iter(self.scenes().filter(is_kept).map(SceneEntry::id));
        let kept = Vec::from_iter(present.scenes().filter(is_kept).map(SceneEntry::id));
        let entry = |id| {
            let mut scene = present.stack[present.stack.index_of(id)?].clone();
            // The versions of the facts have gone back too.
            scene.invalidate_picture();
            Some(scene)
        };
        let mut incoming = present.incoming().filter(is_kept);
        for &id in &own {
            match (self.stack.index_of(id), entry(id)) {
                (Some(index), Some(scene)) => {
                    self.stack.remove(index);
                    self.stack.insert(index, scene);
                }
                (Some(index), None) => drop(self.remove_scene(index)),
                (None, _) => {
                    let swap = self.transition.as_mut().and_then(|it| it.pending_swap_mut());
                    let same = incoming.take_if(|it| it.id == id).cloned();
                    swap.into_iter().zip([same]).for_each(|(swap, same)| swap.incoming = same);
                }
            }
        }
        for scene in kept.iter().filter_map(|&id| entry(id)) {
            if self.stack.index_of(scene.id).is_some() {
                continue;
            }
            let index = if scene.is_global() { self.stack.len() } else { self.stack.stacked_len() };
            self.transition
                .iter_mut()
                .filter(|_| !scene.is_global())
                .for_each(|it| it.scene_pushed(index));
            self.stack.insert(index, scene);
        }

        if present.ui.pressed_scene().is_some_and(|it| kept.contains(&it)) {
            self.ui = present.ui.clone();
        }
        let is_tied_to = |scenes: &[SceneId], scene: Option<SceneId>| {
            scene.is_some_and(|it| scenes.contains(&it))
        };
        let mut sound = (*self.state.sound).clone();
        sound.loops.retain(|_, voice| !is_tied_to(&own, voice.scene));
        let loops = present.state.sound.loops.iter().filter(|it| is_tied_to(&kept, it.1.scene));
        sound.loops.extend(loops.map(|(&id, voice)| (id, voice.clone())));
        (self.state.sound, self.state.has_changed) = (Arc::new(sound), true);
        incoming.map(SceneEntry::actor)
    }
}
