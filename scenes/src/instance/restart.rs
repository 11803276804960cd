//! What a scene goes back to after a panic, and going back to it.

use std::sync::Arc;

use greenroom_protocol::{
    Answer, CallSite, Capture, ExitReason, Facts, Fault, FaultKind, Removal, Request, RestartState,
    exit, fault,
    value::{self, Json, ValueError},
};

use super::{SceneInstance, restart_point::RestartPoint};
use crate::{cx::Cx, outbox::AnyScene, scene::PanicAction, util::catch_panic};

impl SceneInstance {
    /// Before `enter` has changed it.
    pub(super) fn keep_first_value(&mut self) -> Result<(), ValueError> {
        if self.scene_type.on_panic.restarts() && self.restart_point.is_none() {
            let mut first = Capture::default();
            first.state.record(|tape| self.owners.scene.write(tape.key("state")))?;
            self.restart_point = Some(RestartPoint::of(Arc::new(first)));
        }
        Ok(())
    }

    /// A save from before the scene chose to restart is itself what the scene goes back to.
    pub(super) fn read_kept(&mut self, entry: &Json) -> Result<(), ValueError> {
        if self.scene_type.on_panic.restarts() && self.restart_point.is_none() {
            let fallback =
                RestartState::Loaded(entry.get("fallback").unwrap_or(entry).clone().into());
            self.restart_point = Some(RestartPoint {
                fallback,
                hash: value::field_or_default(entry, "fallback_hash")?,
            });
        }
        Ok(())
    }

    pub(super) fn take_checkpoint(&mut self, site: CallSite) {
        let captured = match self.scene_type.on_panic.action {
            _ if self.cx.outbox.first_panic().is_some() => return,
            PanicAction::Checkpoint => {
                // The new one must not hold the old.
                let old = self.restart_point.take();
                let captured = self.capture(&[], true);
                self.restart_point = old;
                captured
            }
            _ => Err("would never use it. Set its `ON_PANIC` to `OnPanic::CHECKPOINT`.".into()),
        };
        match captured {
            Ok(capture) => self.restart_point = Some(RestartPoint::of(capture)),
            Err(why) => {
                let message = format!("cannot take a checkpoint: the scene {why}");
                self.cx.outbox.fault(fault::new(FaultKind::Misuse, message, Some(site)));
            }
        }
    }

    pub(super) fn restart(&mut self, facts: &Arc<Facts>) -> Answer {
        self.exit(&exit(ExitReason::Panicked, Some(self.scene_type.name)));
        let (mut requests, mut faults) = self.cx.outbox.take();
        let entry = self
            .restart_point
            .as_ref()
            .map_or(Json::Null, |restart_point| restart_point.fallback.to_json());
        let from_checkpoint = entry.get("world").is_some();
        requests =
            requests.into_iter().filter_map(|it| after_restart(it, from_checkpoint)).collect();

        let came_back = self.come_back(&entry, from_checkpoint, facts, &mut faults);
        let panic = self.cx.outbox.first_panic().map(Box::new);
        if let Err(why) = &came_back {
            let (_, earlier) = self.cx.outbox.take();
            self.cx.outbox.put_first(Vec::new(), earlier);
            self.cx.outbox.fault(fault::new(FaultKind::Panic, format!("it {why}"), None));
        }
        self.cx.outbox.put_first(requests, faults);
        came_back.map_or(Answer::Failed, |()| Answer::Restarted { from_checkpoint, panic })
    }

    /// A failure is in words that follow the scene's name. The outbox gets only the new scene's faults.
    fn come_back(
        &mut self,
        entry: &Json,
        from_checkpoint: bool,
        facts: &Arc<Facts>,
        old_faults: &mut Vec<Fault>,
    ) -> Result<(), String> {
        let scene = self.scene_type.read(&entry["state"]);
        let scene =
            scene.map_err(|cause| format!("cannot restart: its first value has {cause}."))?;
        let fresh =
            Self::new(self.cx.stack.me(), scene, self.settings.clone(), self.plugins.clone());
        let mut old = std::mem::replace(self, fresh);
        self.restart_point = old.restart_point.take();
        self.cx.learn(facts);
        self.cx.time.set_game_time(old.cx.time.game_ticks());
        let counts = Counts::of(&old.cx);
        old_faults
            .extend(catch_panic("dropping the scene", || drop(old)).err().map(|fault| *fault));

        if from_checkpoint {
            self.wire_and_read(entry)?;
            counts.put(&mut self.cx);
            return self.run_restored();
        }
        counts.put(&mut self.cx);
        match self.enter() {
            Answer::Done => Ok(()),
            _ => Err("cannot restart, since it panicked as it entered.".into()),
        }
    }
}

/// What ids derive from. They go on, since what the scene started before may still be there.
struct Counts([u64; 4]);

impl Counts {
    fn of(cx: &Cx) -> Self {
        Self([cx.stack.started, cx.saves.asked, cx.tasks.spawned, cx.audio.started])
    }

    fn put(self, cx: &mut Cx) {
        [cx.stack.started, cx.saves.asked, cx.tasks.spawned, cx.audio.started] = self.0;
    }
}

/// What is left of a request that `exit` made. As in a load, `restored` will not undo it, so after a
/// checkpoint only keyed data counts.
fn after_restart(request: Request<AnyScene>, from_checkpoint: bool) -> Option<Request<AnyScene>> {
    match &request {
        Request::Store(it, _) if from_checkpoint && !it.action.is_data() => {
            let failure = it.refused("its scene has panicked, and gone back to a checkpoint.");
            Some(Request::StoreRefused(Box::new(failure)))
        }
        Request::Store(..) | Request::StoreRefused(_) => Some(request),
        Request::Edit(edit, _) if edit.remove == Removal::Sender => None,
        Request::Task(..) => None,
        _ => (!from_checkpoint).then_some(request),
    }
}
