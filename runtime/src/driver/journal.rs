//! Telling the recording and the crash reports of each step.

use greenroom_protocol::FrameInput;

use super::Session;
use crate::format::Step;

impl Session {
    pub(super) async fn record(&mut self, step: impl FnOnce() -> Step) {
        if self.recorder.is_none() && self.crash_reports.is_none() {
            return;
        }
        let step = step();
        self.recorder.iter_mut().for_each(|recorder| recorder.write(&step));
        if let Some(reports) = &mut self.crash_reports {
            reports.write(&step).await;
        }
    }

    /// Returns whether the step went on without some scene.
    pub(super) async fn end_step(&mut self) -> bool {
        let stalls = self.game.attendance.end_step();
        let has_stalls = !stalls.is_empty();
        if has_stalls {
            self.record(|| Step::Late(stalls)).await;
        }
        has_stalls
    }

    pub(super) fn wants_rest(&mut self, input: &FrameInput) -> bool {
        self.crash_reports.as_ref().is_some_and(|reports| reports.is_due())
            || self.recorder.as_mut().is_some_and(|it| it.wants_rest(self.game.frames, input))
    }

    /// Checks, reports and saves as is due. `earlier_faults` is the count before the step.
    pub(super) async fn keep_journal(&mut self, earlier_faults: u64) {
        if let Some(recorder) = &mut self.recorder {
            recorder.check_if_due(&mut self.game).await;
        }
        let Some(reports) = &mut self.crash_reports else { return };
        if self.game.faults_so_far > earlier_faults {
            reports.report(&mut self.game).await;
        }
        if reports.is_due() && self.game.is_at_rest() {
            // Nobody is away, but a scene that has rested may need to draw.
            self.gather().await.ok();
            if let Some(reports) = &mut self.crash_reports {
                reports.turn(&mut self.game).await;
            }
        }
    }
}
