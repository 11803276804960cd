//! Putting a scene's picture together: backdrop, entities, UI.

use greenroom_protocol::{Facts, Report};

use super::dispatcher::{Dispatcher, phase_span};
use crate::{outbox::AnyScene, paint, ui::Declared};

impl Dispatcher<'_> {
    pub(super) fn draw(&mut self, facts: &Facts, report: &mut Report<AnyScene>) {
        phase_span!(self, "view");
        let mut declared = Declared::default();
        self.cx.outbox.set_facts_read(false);
        self.call("`view`", |owners, cx| declared = owners.scene.run_view(cx));
        report.picture_reads_facts = self.cx.outbox.facts_read();
        if facts.debug_overlay {
            declared.extras.extend(self.cx.physics.debug_outlines());
        }

        let mut picture = self.cx.draw_cache.begin();
        paint::paint(&self.cx.draw_context(), declared.backdrop, &declared.extras, &mut picture);
        self.ui.show(declared, self.cx, &mut picture);
        report.effects = self.cx.effects.checked(&self.cx.outbox);
        if let Some(clip) = report.effects[0].clip {
            picture
                .hit_regions
                .retain_mut(|it| it.rect.intersection(clip).map(|rect| it.rect = rect).is_some());
        }
        report.picture = Some(self.cx.draw_cache.show(picture));
    }
}
