//! How far a transition has come, and what it draws.

use glam::Vec2;
use greenroom_protocol::{
    Rect, Ticks, TransitionPlan, TransitionStyle,
    draw::{Figure, Item, Paint},
};

/// A transition's clock.
pub(crate) struct Progress {
    pub(crate) transition: TransitionPlan,
    length: Ticks,
    pub(crate) elapsed: Ticks,
}

impl Progress {
    pub(crate) fn new(transition: TransitionPlan) -> Self {
        Self { transition, length: Ticks::from_secs(transition.seconds), elapsed: Ticks::ZERO }
    }

    fn swap_time(&self) -> Ticks {
        match self.transition.style {
            TransitionStyle::CrossFade | TransitionStyle::Slide => Ticks::ZERO,
            _ => Ticks(self.length.0 / 2),
        }
    }

    pub(crate) fn swap_is_due(&self) -> bool {
        self.elapsed >= self.swap_time()
    }

    /// Time spent waiting for loads is not carried into the reveal.
    pub(crate) fn wait_at_swap(&mut self) {
        self.elapsed = self.swap_time();
    }

    pub(crate) fn is_over(&self) -> bool {
        self.elapsed >= self.length
    }

    /// From 0 to 1.
    pub(crate) fn share(&self) -> f32 {
        self.elapsed.share_of(self.length)
    }

    /// What hides the screen, for the styles that hide it.
    pub(crate) fn cover(&self, screen: Vec2) -> Option<Item> {
        let TransitionPlan { style, color, toward, .. } = self.transition;
        // From -1, before the cover closes, through 0 to 1, when it has opened again.
        let stage = if self.length == Ticks::ZERO { 0.0 } else { self.share() * 2.0 - 1.0 };
        let (open, center) = (stage.abs(), screen / 2.0);
        let whole = Rect::around(center, screen * 2.0);
        match style {
            TransitionStyle::Fade => {
                Some(Item::filling(whole, color.alpha(color.a * (1.0 - open))))
            }
            TransitionStyle::Wipe | TransitionStyle::Iris if open == 0.0 => {
                Some(Item::filling(whole, color))
            }
            TransitionStyle::Wipe => {
                let along = toward.vector();
                let size = screen * (2.0 - along.abs());
                Some(Item::filling(Rect::around(center + along * screen * stage, size), color))
            }
            TransitionStyle::Iris => {
                let (hole, rim) = (center.length() * open, center.length() + 2.0);
                let figure = Figure::Rect {
                    size: Vec2::splat(rim * 2.0),
                    radius: rim,
                    paint: Paint::stroke(rim - hole),
                };
                Some(Item { figure, ..Item::filling(whole, color) })
            }
            TransitionStyle::Cut | TransitionStyle::CrossFade | TransitionStyle::Slide => None,
        }
        .filter(|_| open < 1.0)
    }
}
