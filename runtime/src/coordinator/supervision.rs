//! What follows a scene's panic, as its `ON_PANIC` says.

use greenroom_protocol::{Answer, ExitReason, Fault, Message, SceneId, announcement, exit};
use greenroom_scenes::SceneType;

use super::{Coordinator, Job, requests::Pending};

impl Coordinator {
    /// Restarts or stops those that have panicked. Returns what their hooks asked for, or None if
    /// there was nothing to do.
    pub(super) async fn supervise(&mut self) -> Option<Vec<Pending>> {
        std::mem::take(&mut self.has_panics).then_some(())?;
        let (mut requests, mut place) = (Vec::new(), 0);
        while let Some(scene) = self.scenes.get(place) {
            let count = self.scenes.len();
            if scene.panic.is_some() && scene.away.is_none() {
                requests.extend(self.restart_or_stop(place).await);
            }
            place += usize::from(self.scenes.len() == count);
        }
        Some(requests)
    }

    async fn restart_or_stop(&mut self, place: usize) -> Vec<Pending> {
        let scene = &mut self.scenes[place];
        let (id, of) = (scene.id, scene.of);
        if !scene.restarts.spend(of.on_panic, self.clock.game_time) {
            let panic = scene.panic.take();
            let requests = self.stop(place, exit(ExitReason::Panicked, None)).await;
            panic.into_iter().for_each(|panic| self.announce_failure(id, of, *panic));
            return requests;
        }
        self.jobs.extend(scene.has_spawned_tasks.then_some(Job::AbortTasks(id, None)));
        scene.task_results.clear();
        // If it should be paused, it is told so again.
        (scene.paused, self.roster_changed) = (false, true);
        let outcome = self.ask(place, Message::Restart).await;
        outcome.answers.iter().for_each(|(_, answer)| self.end_restart(id, answer));
        outcome.requests
    }

    pub(super) fn end_restart(&mut self, id: SceneId, answer: &Answer) {
        let Some(place) = self.place_of(id) else { return };
        let Some(panic) = self.scenes[place].panic.take() else { return };
        if let Answer::Restarted { from_checkpoint, panic: again } = answer {
            self.has_panics |= self.scenes[place].note_panic(again.as_deref());
            return self.announce(announcement::restarted(id, *from_checkpoint, *panic));
        }
        let scene = self.remove(place);
        self.announce(announcement::exited(id, scene.name));
        self.announce_failure(id, scene.of, *panic);
    }

    /// A save that was asked for with the scene in the game must not replace a good one without it.
    pub(super) fn announce_failure(&mut self, id: SceneId, of: SceneType, fault: Fault) {
        if of.saved {
            self.refuse_waiting_saves(of.name);
        }
        self.announce(announcement::failed(id, fault));
    }
}
