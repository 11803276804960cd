//! Writing down everything that a scene's next frame depends on.

use greenroom_protocol::{
    Capture, Packet,
    value::{Tape, ValueError},
};

use super::Stage;

impl Stage {
    pub(super) fn capture(&self, inbox: &[Packet]) -> Result<Box<Capture>, ValueError> {
        let (cx, mut state) = (&self.cx, Tape::default());
        state.record(|tape| {
            self.cast.scene.write(tape.key("state"))?;
            tape.key("plugins").record(|tape| {
                self.cast
                    .plugins
                    .iter()
                    .try_for_each(|plugin| plugin.write(tape.key(&plugin.name())))
            })?;
            cx.world.write(tape.key("world"))?;
            cx.timers.table.write(tape.key("timers"))?;
            tape.key("inbox")
                .list(|tape| inbox.iter().try_for_each(|letter| letter.write(tape)))?;
            tape.field("time", &cx.time.state)?;
            tape.field("physics", &cx.physics.state)?;
            tape.field("camera", &cx.camera.state)?;
            tape.field("rng", &cx.rng.state)?;
            tape.field("unstepped_input", &cx.input.unstepped)?;
            tape.field("ui", &self.ui.state)?;
            tape.field("hovered", &self.hovered)?;
            tape.field("scenes_started", &cx.stack.started)?;
            tape.field("listeners_added", &cx.events.next_id)
        })?;
        Ok(Box::new(Capture { state }))
    }
}
