//! Records a scene's restart point, and goes back to it after a panic.

use std::sync::Arc;

use greenroom_protocol::{
    Answer, CallSite, Capture, CapturePurpose, ExitReason, Facts, Fault, FaultKind, Removal,
    Request, exit, fault,
    sound::SoundRequest,
    value::{Json, ValueError},
};

use super::{
    SceneInstance,
    restart_point::RestartPoint,
    state::{SCENE_VALUE_KEY, WORLD_KEY},
};
use crate::{outbox::AnyScene, scene::PanicAction, util::catch_panic};

impl SceneInstance {
    /// Makes the scene's value its restart point. It must be called before `enter` changes the
    /// value.
    pub(super) fn record_initial_value(&mut self) -> Result<(), ValueError> {
        if self.scene_type.on_panic.restarts() && self.restart_point.is_none() {
            let mut first = Capture::default();
            first.state.record(|tape| self.owners.scene.write(tape.key(SCENE_VALUE_KEY)))?;
            self.restart_point = Some(RestartPoint::new(Arc::new(first)));
        }
        Ok(())
    }

    pub(super) fn take_checkpoint(&mut self, site: CallSite) {
        let captured = match self.scene_type.on_panic.action {
            _ if self.cx.outbox.first_panic().is_some() => return,
            PanicAction::Checkpoint => {
                // The old checkpoint is set aside, or each checkpoint would hold all the earlier
                // ones.
                let old = self.restart_point.take();
                let captured = self.capture(&[], CapturePurpose::Save);
                self.restart_point = old;
                captured
            }
            _ => Err("would never use it. Set its `ON_PANIC` to `OnPanic::CHECKPOINT`.".into()),
        };
        match captured {
            Ok(capture) => self.restart_point = Some(RestartPoint::new(capture)),
            Err(why) => {
                let message = format!("cannot take a checkpoint: the scene {why}");
                self.cx.outbox.fault(fault::new(FaultKind::Misuse, message, Some(site)));
            }
        }
    }

    pub(super) fn restart(&mut self, facts: &Arc<Facts>) -> Answer {
        self.exit(&exit(ExitReason::Panicked, Some(self.scene_type.name)));
        let (mut requests, mut faults) = self.cx.outbox.take();
        let entry = self.restart_point.as_ref().map_or(Json::Null, |point| point.state.to_json());
        let from_checkpoint = entry.get(WORLD_KEY).is_some();
        requests = requests
            .into_iter()
            .filter_map(|it| filter_exit_request(it, from_checkpoint))
            .collect();
        if !from_checkpoint {
            // `enter` will start them again.
            requests.push(Request::Sound(SoundRequest::StopTied(self.cx.stack.me())));
        }

        let rebuilt = self.rebuild(&entry, from_checkpoint, facts, &mut faults);
        let panic = self.cx.outbox.first_panic().map(Box::new);
        if let Err(why) = &rebuilt {
            let (_, earlier) = self.cx.outbox.take();
            self.cx.outbox.prepend(Vec::new(), earlier);
            self.cx.outbox.fault(fault::new(FaultKind::Panic, format!("it {why}"), None));
        }
        self.cx.outbox.prepend(requests, faults);
        rebuilt.map_or(Answer::Failed, |()| Answer::Restarted { from_checkpoint, panic })
    }

    /// Replaces this instance with a new one that is made from `entry`, the restart point. A panic
    /// in dropping the old instance goes to `old_faults`, so that the outbox holds only the new
    /// one's faults. The error is worded to follow the scene's name.
    fn rebuild(
        &mut self,
        entry: &Json,
        from_checkpoint: bool,
        facts: &Arc<Facts>,
        old_faults: &mut Vec<Fault>,
    ) -> Result<(), String> {
        let scene = self.scene_type.read(&entry[SCENE_VALUE_KEY]);
        let scene =
            scene.map_err(|cause| format!("cannot restart: its first value has {cause}."))?;
        let fresh =
            Self::new(self.cx.stack.me(), scene, self.settings.clone(), self.plugins.clone());
        let mut old = std::mem::replace(self, fresh);
        self.restart_point = old.restart_point.take();
        self.cx.set_facts(facts);
        self.cx.time.set_game_time(old.cx.time.game_ticks());
        let id_counters = old.id_counters();
        old_faults
            .extend(catch_panic("dropping the scene", || drop(old)).err().map(|fault| *fault));

        if from_checkpoint {
            self.wire_and_read((entry, None))?;
            self.set_id_counters(id_counters);
            return self.run_restored();
        }
        self.set_id_counters(id_counters);
        match self.enter() {
            Answer::Done => Ok(()),
            _ => Err("cannot restart, since it panicked as it entered.".into()),
        }
    }
}

/// Decides what becomes of a request that the panicked scene's `exit` made. After going back to a
/// checkpoint, only requests for keyed data and preferences are kept: as in a load, `restored` would not undo the
/// others.
fn filter_exit_request(
    request: Request<AnyScene>,
    from_checkpoint: bool,
) -> Option<Request<AnyScene>> {
    match &request {
        Request::Store(it, _) if from_checkpoint && !it.action.is_data() => {
            let failure = it.refused("its scene has panicked, and gone back to a checkpoint.");
            Some(Request::StoreRefused(Box::new(failure)))
        }
        Request::Store(..) | Request::StoreRefused(_) => Some(request),
        Request::Edit(edit, _) if edit.remove == Removal::Sender => None,
        Request::Task(..) => None,
        _ => (!from_checkpoint || request.outlasts_loads()).then_some(request),
    }
}
