//! On macOS and X11, winit reports a lost focus just before a new window gets it.

use std::time::Duration;

use greenroom_protocol::InputEvent;

use crate::platform::Instant;

/// A window that has no focus after this long has really opened in the background.
const TIME_TO_GET_FOCUS: Duration = Duration::from_secs(1);

/// Holds back a loss of focus that is reported at launch, so that a game which pauses on blur does
/// not start paused.
#[derive(Default)]
pub(super) struct LaunchFocus {
    /// True once the window has had the focus, or the deadline has passed. Focus events then pass
    /// straight through.
    is_launch_over: bool,
    is_holding_blur: bool,
    deadline: Option<Instant>,
}

impl LaunchFocus {
    pub(super) fn translate(&mut self, focused: bool) -> Option<InputEvent> {
        self.is_launch_over |= focused;
        self.is_holding_blur = !self.is_launch_over;
        self.is_launch_over.then_some(InputEvent::Focus(focused))
    }

    /// Returns the loss of focus that was held back, if the window has not got the focus in time.
    pub(super) fn take_overdue(&mut self, now: Instant) -> Option<InputEvent> {
        self.is_launch_over |= now >= *self.deadline.get_or_insert(now + TIME_TO_GET_FOCUS);
        (self.is_launch_over && std::mem::take(&mut self.is_holding_blur))
            .then_some(InputEvent::Focus(false))
    }
}

#[cfg(test)]
mod tests {
    use InputEvent::Focus;

    use super::*;
    use crate::platform;

    #[test]
    fn a_blur_just_before_the_first_focus_is_dropped_and_later_ones_are_not() {
        let (mut focus, launch) = (LaunchFocus::default(), platform::now());
        assert_eq!((focus.translate(false), focus.take_overdue(launch)), (None, None));
        assert_eq!(focus.translate(true), Some(Focus(true)));
        assert_eq!(focus.take_overdue(launch + TIME_TO_GET_FOCUS), None);
        assert_eq!(focus.translate(false), Some(Focus(false)));
    }

    #[test]
    fn a_window_that_opens_in_the_background_is_told_so_once() {
        let (mut focus, launch) = (LaunchFocus::default(), platform::now());
        focus.translate(false);
        let reports = [0, 1, 2].map(|times| focus.take_overdue(launch + TIME_TO_GET_FOCUS * times));
        assert_eq!(reports, [None, Some(Focus(false)), None]);
    }
}
