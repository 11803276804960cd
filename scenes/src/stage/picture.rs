//! Putting a scene's picture together: backdrop, entities, UI.

use std::sync::Arc;

use greenroom_protocol::{
    Facts, Rect, Report,
    draw::{Item, Picture},
};

use super::turn::{Turn, phase};
use crate::{any_scene::AnyScene, draw, ui::Declared};

impl Turn<'_> {
    pub(super) fn draw(&mut self, facts: &Facts, report: &mut Report<AnyScene>) {
        phase!(self, "view");
        let mut declared = Declared::default();
        self.cx.outbox.set_facts_read(false);
        self.call("`view`", |cast, cx| declared = cast.scene.declare(cx));
        report.picture_reads_facts = self.cx.outbox.facts_read();
        if facts.debug_overlay {
            declared.extras.extend(self.cx.physics.outlines());
        }

        let screen = self.cx.camera.screen();
        // Past the edges, so that no soft rim shows at any window size.
        let everywhere = Rect::around(screen.center(), screen.size() * 2.0);
        let backdrop = declared.backdrop.map(|color| Item::filling(everywhere, color));
        let painted =
            draw::paint(self.cx, &declared.extras, |_| true).into_iter().map(|it| it.item);
        let items = backdrop.into_iter().chain(painted).filter(|item| item.color.a > 0.0).collect();
        let mut picture = Picture { items, regions: Vec::new() };
        self.ui.show(declared, self.cx, &mut picture);
        report.effects = self.cx.effects.checked(&self.cx.outbox);
        if let Some(clip) = report.effects[0].clip {
            picture
                .regions
                .retain_mut(|it| it.rect.intersection(clip).map(|rect| it.rect = rect).is_some());
        }
        report.picture = Some(Arc::new(picture));
    }
}
