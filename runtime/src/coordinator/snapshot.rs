//! The whole game's state, and its hash.

use greenroom_protocol::{
    Answer, Message,
    value::{Tape, ValueError},
};
use greenroom_scenes::contain;

use super::Coordinator;
use crate::Error;

impl Coordinator {
    /// A hash of everything that the next frame depends on, the debug overlay aside.
    pub(crate) async fn state_hash(&mut self) -> Result<u64, Error> {
        let inboxes = self.scenes.iter().map(|scene| Message::Capture(scene.inbox.clone()));
        let captures = self.ask_all(inboxes.enumerate().collect()).await.answers;
        let mut scenes = Vec::new();
        for (place, answer) in captures {
            let scene = &self.scenes[place];
            let cause = match answer {
                Answer::Captured(Ok(capture)) => {
                    let entry = (scene.id, scene.name, scene.policy, scene.role, scene.opener);
                    scenes.push((entry, scene.paused_by_hand, capture.state.digest()));
                    continue;
                }
                Answer::Captured(Err(error)) => error.to_string(),
                _ => "it panicked".into(),
            };
            return Err(unwritable(&format!("scene \"{}\"", scene.name), &cause));
        }
        let mut tape = Tape::default();
        let written = contain("it", || {
            tape.list(|tape| tape.write(&scenes).and_then(|()| self.write_game(tape)))
        });
        let written = written.map_err(|fault| ValueError::new(fault.message)).flatten();
        written.map_err(|error| unwritable("the shared state", &error.to_string()))?;
        Ok(tape.digest())
    }

    fn write_game(&self, tape: &mut Tape) -> Result<(), ValueError> {
        let mut shared: Vec<_> = self.facts.shared.values().map(|it| (it.name(), it)).collect();
        shared.sort_by(|a, b| a.0.cmp(&b.0));
        tape.record(|tape| {
            tape.field("seed", &self.settings.seed)?;
            tape.field("clock", &self.clock)?;
            tape.field("time_scale", &self.facts.time_scale)?;
            tape.field("paused", &self.facts.paused)?;
            tape.field("pause_on_blur", &self.facts.pause_on_blur)?;
            tape.field("pointer_locked", &self.facts.pointer_locked)?;
            tape.field("held", &self.devices.held)?;
            tape.field("ui", &self.ui)?;
            tape.key("shared")
                .record(|tape| shared.iter().try_for_each(|(name, it)| it.write(tape.key(name))))
        })
    }
}

fn unwritable(what: &str, cause: &str) -> Error {
    Error::invalid(format!("cannot write down {what}: {cause}. Fix that type's `Serialize`."))
}
